import json

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

from tests.world import signed_in

AXE = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
    "preload": False,  # It would inline our stylesheets, which the CSP rightly reports.
}
# As one string, which Playwright hands over far quicker than a tree of objects.
RUN_AXE = "options => axe.run(options).then(({violations}) => JSON.stringify({violations}))"
# Every journey runs without these. test_browser_support.py reads the scripts for more.
AS_OLD_AS_SAFARI_15 = """
delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit;
delete SubmitEvent.prototype.submitter; delete Array.prototype.at; delete Array.prototype.findLast;
delete Crypto.prototype.randomUUID; delete window.BroadcastChannel; delete window.structuredClone;
"""
MASTHEAD_HEIGHT = "document.querySelector('.masthead .top')?.offsetHeight ?? 0"
LOOKS = [({"width": 375, "height": 740}, "dark"), ({"width": 1280, "height": 800}, "light")]


class Visitor:
    """One person's browser. It collects whatever would spoil a page for them."""

    def __init__(self, browser, server):
        self.page = browser.new_context(base_url=server.url).new_page()
        self.url = server.url
        self.page.set_default_timeout(15_000)
        self.page.context.add_init_script(AS_OLD_AS_SAFARI_15)
        self.faults = []
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "request",
            lambda request: request.url.startswith(server.url) or self.faults.append(request.url),
        )

    def sign_in(self, email, password):
        self.page.goto("/accounts/login/")
        self.page.get_by_label("Email").fill(email)
        self.page.get_by_label("Password", exact=True).fill(password)
        self.press("Sign in")
        return self

    def become(self, who):
        """Replaces this browser's session, as its expiry or a sign-in in another tab would."""
        self.page.context.clear_cookies(name="sessionid")
        if who:
            session = signed_in(who).cookies["sessionid"].value
            self.page.context.add_cookies(
                [{"name": "sessionid", "value": session, "url": self.url}]
            )

    def tap_twice(self, button, *, gap):
        """On the same spot, whatever has come to be there after `gap` milliseconds."""
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.click(*spot)
        self.page.wait_for_timeout(gap)
        self.page.mouse.click(*spot)

    def press(self, name):
        self.page.evaluate("delete sessionStorage.tap")  # However quick, it is no double tap.
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).first.click()

    def follow(self, *names):
        for name in names:
            with self.page.expect_navigation():
                self.page.get_by_role("link", name=name, exact=True).first.click()

    def check_look(self):
        """WCAG 2.2 AA by axe and no sideways scrolling: a dark phone, then a light desktop."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        for viewport, scheme in LOOKS:
            self.page.set_viewport_size(viewport)
            self.page.emulate_media(color_scheme=scheme)
            # Scripts hear of a new scheme only with the next frame.
            self.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
            result = AxeResults(json.loads(self.page.evaluate(RUN_AXE, AXE)))
            assert result.violations_count == 0, f"{self.page.url}\n{result.generate_report()}"
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= viewport["width"], self.page.url
            assert self.page.evaluate(MASTHEAD_HEIGHT) < 60, self.page.url  # One row.
        assert self.faults == []
