"""A whole expo, from an empty site to the ceremony, with the organizer's actions counted."""

import csv
import io
import random
from urllib.parse import parse_qs, urlsplit

import requests
from playwright.sync_api import expect

from tests.live.browsing import Visitor

PROJECTS, JUDGES, MOST_ACTIONS = 110, 35, 40
SPONSORS = [
    f"Best use of {name}"
    for name in ["Maps", "Sound", "Light", "Tides", "Moss", "Wind", "Bread", "Rope", "Ink"]
]
# A click or a chosen file is one action, and so is typing into a field.
COUNT = """
const kinds = {
  click: "a, button, summary, [type=submit], [type=checkbox], [type=radio]",
  input: "input, select, textarea",
};
const counted = new WeakSet();
for (const [type, selector] of Object.entries(kinds)) addEventListener(type, ({ target }) => {
  const used = target.closest(selector);
  if (used && !counted.has(used)) acted(used.textContent.trim() || used.name);
  if (used) counted.add(used);
}, true);
"""


def devpost_export():
    chance, file = random.Random(1), io.StringIO()
    rows = csv.writer(file)
    rows.writerow(
        [
            "Project Title",
            "Submission Url",
            "About The Project",
            "Opt-In Prizes",
            "Submitter First Name",
            "Submitter Last Name",
            "Submitter Email",
            "Table number",
        ]
    )
    for n in range(1, PROJECTS + 1):
        prizes = ", ".join(chance.sample(SPONSORS, 2))
        url = f"https://expo.devpost.example/submissions/{n}-entry"
        rows.writerow(
            [
                f"Entry {n}",
                url,
                f"It does thing {n}.",
                prizes,
                "Maker",
                f"No{n}",
                f"maker{n}@example.org",
                n,
            ]
        )
    return file.getvalue().encode()


def quality(title):
    """Entry 1 is the best by far, and the next few stand clear of the field."""
    return {"Entry 1": 5, "Entry 2": 4, "Entry 3": 4}.get(title, 1 + int(title.split()[1]) % 2)


class Judge(requests.Session):
    """A walk-in judge's phone, without a browser."""

    def __init__(self, server, link, name, round_id):
        super().__init__()
        self.trust_env, self.round_id = False, round_id
        self.api = f"{server.url}/api/v1/events/expo"
        arrival = {"token": link.split("/")[-2], "name": name}
        badge = self.post(f"{self.api}/walk-ins", json=arrival).json()["url"]
        self.headers["Authorization"] = f"Badge {parse_qs(urlsplit(badge).fragment)['badge'][0]}"

    def walk(self, *taps, **more):
        path = f"{self.api}/rounds/{self.round_id}/floor/walk"
        return self.post(path, json={"taps": taps, **more}).json()

    def score_one(self):
        directions = self.walk()
        for card in directions["route"][:1]:
            marks = {each["key"]: quality(card["title"]) for each in directions["criteria"]}
            key = f"{self.round_id}-{card['project']}"
            self.walk(
                {"key": key, "kind": "score", "project": card["project"], "marks": marks},
                resting=True,
            )


def walk_in(browser, server, link, name):
    judge = Visitor(browser, server)
    judge.page.goto(link)
    judge.page.get_by_label("Your full name").fill(name)
    judge.check_look()
    judge.press("Start judging")
    return judge


def mark(judge, value):
    for criterion in judge.page.locator("#criteria .marks").all():
        criterion.get_by_role("radio", name=str(value)).check()
    judge.page.get_by_role("button", name="Submit and go to next").click()


def set_up(organizer):
    page = organizer.page
    organizer.follow("Create an event")
    page.get_by_label("Name:", exact=True).press_sequentially("Expo")
    page.get_by_label("Submissions close").fill("2020-05-01T12:00")
    organizer.press("Save")
    organizer.press("Make it public")
    organizer.follow("Prizes")
    organizer.follow("Add prize")
    page.get_by_label("Name").fill("Grand prize")
    organizer.press("Save")
    organizer.follow("Overview")
    organizer.follow("Import a file")
    export = {"name": "devpost.csv", "mimeType": "text/csv", "buffer": devpost_export()}
    page.get_by_label("File", exact=True).set_input_files(export)
    organizer.press("Preview")
    organizer.press("Import all of it")
    expect(page.get_by_text("The file is imported.")).to_be_visible()


def hand_out_the_sponsors_links(organizer, browser, server):
    organizer.follow("Awards")
    organizer.press("Make all 9 links")
    organizer.check_look()
    links = [
        link.get_attribute("href")
        for link in organizer.page.get_by_text("The same as a link").all()
    ]
    sponsor = Visitor(browser, server)
    for link in links:
        sponsor.page.goto(link)
        sponsor.page.get_by_label("Your notes on").first.fill("A fine demo.")
        sponsor.page.get_by_label("Winner").select_option(index=3)
        sponsor.press("Save the choice and notes")
    expect(sponsor.page.get_by_text("The organizers have it")).to_be_visible()
    sponsor.check_look()
    organizer.page.go_back()
    organizer.acted("Back")


def run_the_expo(organizer, browser, server):
    page = organizer.page
    organizer.follow("Judging")
    organizer.follow("Floor")
    organizer.press("3. Put it on the floor")
    organizer.follow("Walk-in judges")
    link = page.get_by_label("The same as a link").get_attribute("href")
    phone = walk_in(browser, server, link, "Noor Haddad")
    expect(phone.page.get_by_role("heading", name="Table")).to_be_visible()
    mark(phone, quality(phone.page.locator("#heading [data-text=title]").inner_text()))
    phone.page.get_by_role("button", name="Take a break").click()
    judges = [Judge(server, link, f"Guest {n}", "main") for n in range(JUDGES - 1)]
    for judge in judges * 7:
        judge.score_one()
    expect(page.get_by_role("heading", name=f"{JUDGES} have arrived")).to_be_visible(timeout=15_000)
    organizer.check_look()


def run_the_final(organizer, browser, server):
    page = organizer.page
    organizer.follow("Judging")
    organizer.press("Rank now")
    organizer.follow("Hold a final")
    organizer.check_look()
    organizer.press("Save")
    organizer.follow("Stage")
    organizer.press("Put it on stage")
    stage = page.url
    organizer.follow("Walk-in judges")
    link = page.get_by_label("The same as a link").get_attribute("href")
    phone = walk_in(browser, server, link, "Ida Lund")
    panel = [Judge(server, link, f"Panel {n}", stage.split("/")[-4]) for n in range(3)]
    organizer.follow("Stage")
    while page.get_by_role("button", name="Next: ").count():
        organizer.press(page.get_by_role("button", name="Next: ").inner_text())
        title = page.locator(".on-stage .big").inner_text()
        for judge in panel:
            judge.score_one()
        if title == "Entry 1":
            expect(phone.page.locator("#heading")).to_have_text(
                title, use_inner_text=True, timeout=15_000
            )
            organizer.check_look()
            mark(phone, 1)
    phone.page.get_by_role("button", name="Entry 1 ✓").click()
    expect(phone.page.get_by_role("radio", name="1").first).to_be_checked()
    phone.check_look()
    with phone.page.expect_response(lambda answer: "counted" in answer.text()):
        mark(phone, 5)


def hold_the_ceremony(organizer, visitor):
    page = organizer.page
    organizer.follow("Go on to the awards")
    organizer.press("Rank by the newest scores")
    organizer.follow("Present, then publish")
    page.context.set_offline(True)
    headings = []
    while not page.get_by_role("button", name="Publish the results").is_visible():
        headings.append(page.get_by_role("heading").inner_text())
        if headings[-2:] == ["Grand prize", "Entry 1"]:
            organizer.check_look()
        while page.get_by_role("heading").inner_text() == headings[-1]:
            page.keyboard.press("PageDown")
    page.context.set_offline(False)
    assert (len(headings), headings[-2:]) == (21, ["Grand prize", "Entry 1"])
    visitor.page.goto("/events/expo/results/")
    expect(visitor.page.get_by_text("Not published yet")).to_be_visible()
    organizer.press("Publish the results")
    organizer.press("Publish")
    organizer.follow("Tell every team")
    organizer.press("Preview and send")
    expect(page.get_by_text(f"It goes to {PROJECTS} people")).to_be_visible()
    organizer.check_look()
    organizer.press("Send it")


def test_the_day_takes_the_organizer_at_most_forty_actions(serve, browser):
    server, actions = serve(), []
    organizer = Visitor(browser, server).sign_in(*server.create_admin())
    visitor = Visitor(browser, server)
    organizer.acted = actions.append
    organizer.page.expose_function("acted", lambda what: actions.append(what))
    organizer.page.add_init_script(COUNT)
    organizer.page.goto("/admin/")

    set_up(organizer)
    hand_out_the_sponsors_links(organizer, browser, server)
    visitor.page.goto("/events/expo/tables/")
    expect(visitor.page.locator(".table-list div", has_text="Entry 17")).to_contain_text("17")
    visitor.check_look()
    run_the_expo(organizer, browser, server)
    run_the_final(organizer, browser, server)
    hold_the_ceremony(organizer, visitor)

    visitor.page.reload()
    expect(visitor.page.locator(".winners .card")).to_have_count(1 + len(SPONSORS))
    expect(visitor.page.locator(".winners .title").first).to_have_text("Entry 1")
    counted = [action for action in actions if not action.startswith("Next: ")]
    assert 30 < len(counted) <= MOST_ACTIONS, counted
