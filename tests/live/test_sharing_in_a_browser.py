import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from math import ceil
from threading import Thread

from playwright.sync_api import expect

from tests.factories import make_project
from tests.live.browsing import Visitor

LONGEST_NAME = "عبد الرحمن 欧阳晓明 प्रज्ञा Wolfeschlegelstein " * 4
INSIDE_ITS_BORDER = """() => {
  const [sheet, footer] = [".sheet", ".sheet footer"].map(
    (part) => document.querySelector(part).getBoundingClientRect());
  return footer.bottom < sheet.top + sheet.width * (210 / 297 - 0.05);
}"""


@contextmanager
def another_site(folder, html):
    folder.mkdir()
    (folder / "index.html").write_text(f"<!DOCTYPE html><title>Sponsor</title><body>{html}")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://localhost:{site.server_port}/"
        site.shutdown()


def test_certificates_signed_results_and_the_widget(serve, browser, tmp_path):
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    token = dict([server.checker["auth"]["organizer"].split(": ")])
    people = "/api/v1/events/finished/people"
    judge = organizer.page.request.get(f"{people}?role=judge").json()["results"][0]["id"]
    organizer.page.request.patch(f"{people}/{judge}", data={"name": LONGEST_NAME}, headers=token)
    organizer.page.goto("/admin/event/finished/")
    organizer.follow("Awards", "Share")
    organizer.press(re.compile("(Issue|Update) certificates"))
    organizer.check_look()
    organizer.follow("Judge")
    organizer.page.get_by_role("link", name="欧阳晓明").last.click()
    organizer.check_look()
    link = organizer.page.get_by_role("link", name="/certificates/").inner_text()

    public = Visitor(browser, server)
    public.page.goto(link)
    expect(public.page.get_by_text("it still stands")).to_be_visible()
    public.check_look()
    assert public.page.evaluate(INSIDE_ITS_BORDER)
    for paper in ["A4", "Letter"]:
        pdf = public.page.pdf(format=paper, prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
    with public.page.expect_download() as download:
        public.page.get_by_role("link", name="Download the signed record").click()
    organizer.page.get_by_label("Reason").fill("Did not take part")
    organizer.press("Revoke it")
    public.follow("Check another")
    public.check_look()
    public.page.get_by_label("Or a signed record").set_input_files(download.value.path())
    public.press("Check it")
    expect(public.page.get_by_text("It is not valid")).to_be_visible()
    public.check_look()

    organizer.follow("Signed results")
    organizer.check_look()
    with organizer.page.expect_download() as bundle:
        organizer.page.get_by_role("link", name="Download the auditor's bundle").click()
    organizer.follow("Check the signature")
    organizer.check_look()
    key = organizer.page.locator(".hash").last.inner_text()
    assert "follows from" in server.manage("verify_results", bundle.value.path(), "--key", key)

    organizer.page.goto("/admin/event/finished/widget/")
    gallery = organizer.page.get_by_label("if your site allows no scripts").input_value()
    organizer.page.get_by_label("Show").select_option("results")
    organizer.press("Apply")
    organizer.check_look()
    results = organizer.page.get_by_label("Paste this line").input_value()
    for query in ["show=gallery", "show=results"]:
        public.page.goto(f"/events/finished/widget/?{query}")
        public.check_look()

    other_page = f'<iframe src="{server.url}/events/finished/results/"></iframe>'
    with another_site(tmp_path / "site", results + gallery + other_page) as site:
        page = browser.new_page()
        page.goto(site)
        results, gallery, refused = (page.locator("iframe").nth(n) for n in range(3))
        expect(results.content_frame.get_by_role("table")).to_be_visible()
        height = results.content_frame.locator("body").bounding_box()["height"]
        expect(results).to_have_js_property("clientHeight", ceil(height))
        with page.context.expect_page() as opened:
            gallery.content_frame.locator("h2 a").first.click()
        expect(opened.value).to_have_url(re.compile("/events/finished/projects/.+"))
        assert refused.content_frame.locator(".masthead").count() == 0


def test_the_widgets_next_page_begins_in_view(visit, world, tmp_path):
    for number in range(30):
        make_project(world.land, f"extra-{number}")
    visitor = visit(None, "/")
    page, widget = visitor.page, f"{visitor.url}/events/hack/widget/"
    line = f'<script src="{visitor.url}/static/widget/embed.js" data-widget="{widget}"></script>'
    with another_site(tmp_path / "site", f'{line}<p style="height: 200vh">') as site:
        page.set_viewport_size({"width": 375, "height": 740})
        page.goto(site)
        frame = page.locator("iframe").content_frame
        page.wait_for_function("document.querySelector('iframe').clientHeight > 740")
        frame.get_by_role("link", name="Next").click()
        expect(frame.get_by_text("Page 2")).to_be_attached()
        expect(frame.get_by_role("heading", level=1)).to_be_in_viewport()
