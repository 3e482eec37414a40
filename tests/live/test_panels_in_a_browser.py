"""A grant round and a science fair, each from an empty site to its letters or certificates."""

import re

import pytest
from playwright.sync_api import expect

from tests.live.browsing import Visitor
from tests.live.test_applying_in_a_browser import as_pdf
from tests.live.test_entering_in_a_browser import in_days, sign_up
from tests.live.test_importing_in_a_browser import send

# What each asks for, and the mark that it gets. Of 3,000, the four that are level share 1,000.
REQUESTS = {
    "Tide pools": (1000, 5),
    "Bee bank": (1000, 5),
    **dict.fromkeys(["Choir", "Darkroom", "Eel pass", "Forge"], (500, 3)),
    "Gazebo": (2000, 1),
}
REVIEWERS = ["Ines", "Jo", "Kai", "Lev", "Mira", "Nils"]
# By division, best first. Each is marked a fifth of the scale below the one before.
EXHIBITS = {
    "Junior": ["Mould", "Magnets", "Moths", "Mud"],
    "Senior": ["Sonar", "Seeds", "Soap", "Smog"],
}
MOST_POINTS = [10, 20, 25, 20, 25]


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def organizer(server, browser):
    return Visitor(browser, server).sign_in(*server.create_admin())


def create(organizer, name, starting_point, closing):
    organizer.follow("Create an event")
    organizer.page.get_by_label("Name:", exact=True).press_sequentially(name)
    organizer.page.get_by_label(starting_point).check()
    organizer.page.get_by_label("Submissions close").fill(closing)
    organizer.check_look()
    organizer.press("Save")
    organizer.press("Make it public")


def bring_in(organizer, slug, *rows):
    organizer.page.goto(f"/admin/event/{slug}/imports/")
    send(organizer, "list.csv", "\n".join(rows))
    organizer.press("Import all of it")
    expect(organizer.page.get_by_text("The file is imported.")).to_be_visible()


def apply(applicant):
    page = applicant.page
    page.goto("/events/grants/")
    applicant.follow("Take part")
    sign_up(applicant, "Ada")
    applicant.press("Register")
    page.get_by_label("Title").fill("Tide pools")
    page.get_by_label("Amount requested").fill("1000")
    with page.expect_navigation():
        page.get_by_label("Proposal").set_input_files(as_pdf("Tide pools.pdf"))
    applicant.press("Submit")
    expect(page.get_by_role("heading", name="Version 1 is submitted")).to_be_visible()


def review(organizer, reviewer):
    """The panel's marks come as a sheet. One reviewer then signs in, and reads a proposal."""
    rows = [
        f"{name},{name.lower()}@panel.test,{title},{mark},{mark},{min(5, mark + n % 2)},2"
        for n, name in enumerate(REVIEWERS)
        for title, (_amount, mark) in REQUESTS.items()
    ]
    headings = "Judge,Judge email,Project,Merit,Feasibility,Value for money,Confidence"
    bring_in(organizer, "grants", headings, *rows)
    organizer.follow("Set up", "People", "Ines")
    reviewer.page.goto(organizer.page.locator("a.hash").inner_text())
    sign_up(reviewer, "Ines", domain="panel.test")
    reviewer.press("Accept")
    reviewer.page.goto("/events/grants/judge/")
    reviewer.follow("Tide pools")
    expect(reviewer.page.get_by_title("Proposal")).to_be_visible()


def meet(organizer, reviewer):
    organizer.follow("Judging")
    organizer.press("Close now")
    organizer.follow("Panel meeting")
    organizer.press("Open the meeting")
    reviewer.page.goto("/events/grants/judge/")
    reviewer.follow("See the list")
    expect(reviewer.page.locator(".agenda summary").last).to_contain_text("Gazebo")


def draw(organizer):
    """Returns the titles of those who are funded."""
    page = organizer.page
    organizer.follow("Awards", "Decide the funding")
    expect(page.get_by_text("The scores leave 4 requests in doubt.")).to_be_visible()
    organizer.check_look()
    amount = page.get_by_label("Amount for Bee bank")
    amount.fill("1200.5")
    expect(page.locator(".balance p:visible")).to_have_text("Over the budget by 200.50 EUR")
    amount.fill("900")
    expect(page.locator(".balance p:visible")).to_have_text("Left to give: 100 EUR")
    amount.fill("1000")
    organizer.follow("Put them in a lottery")
    organizer.press("Save these decisions")
    organizer.press("Draw the lottery")
    organizer.check_look()
    organizer.press("Draw it")
    expect(page.locator(".big")).to_contain_text("3,000 /")
    organizer.check_look()
    verdicts = {
        title: page.get_by_label(f"Decision on {title}").input_value() for title in REQUESTS
    }
    assert sorted(verdicts.values()) == ["decline", *["fund"] * 4, "waitlist", "waitlist"]
    return sorted(title for title, verdict in verdicts.items() if verdict == "fund")


def test_a_grant_round(server, browser, organizer):
    page = organizer.page
    applicant, reviewer, public = (Visitor(browser, server) for _ in range(3))
    create(organizer, "Grants", "Grant or review panel", in_days(2))
    organizer.follow("Prizes", "Add a budget")
    page.get_by_label("Total").fill("3000")
    page.get_by_label("Currency").fill("EUR")
    organizer.check_look()
    organizer.press("Save")

    apply(applicant)
    others = [f"{title},{amount}" for title, (amount, _mark) in REQUESTS.items()][1:]
    bring_in(organizer, "grants", "Project title,Amount requested", *others)
    organizer.follow("Set up")
    page.get_by_label("Submissions close").fill(in_days(0))
    organizer.press("Save")
    organizer.press("Save")
    review(organizer, reviewer)
    meet(organizer, reviewer)
    funded = draw(organizer)
    organizer.follow("Back to Awards")
    organizer.check_look()
    organizer.press("Publish the results")
    organizer.press("Publish")

    organizer.follow("Tell every team")
    page.locator("[name=audience]").select_option("winners")
    page.get_by_label("Subject").fill("Your application")
    page.locator("[name=body]").fill("{project} gets {prize}.")
    organizer.press("Preview and send")
    organizer.press("Send it")
    applicant.page.goto("/events/grants/")
    expect(applicant.page.get_by_text(re.compile("Tide pools gets Funding.*1,000"))).to_be_visible()
    applicant.check_look()

    public.page.goto("/events/grants/results/")
    expect(public.page.locator(".winners .title")).to_have_text(funded)
    for title in REQUESTS.keys() - funded:
        expect(public.page.get_by_text(title)).to_have_count(0)
    public.check_look()


def type_in_the_sheets(organizer):
    page = organizer.page
    organizer.follow("Judging", "Floor")
    organizer.press("3. Put it on the floor")
    organizer.follow("Score sheets")
    grid = page.url
    organizer.press("Print score sheets")
    expect(page.locator(".sheet")).to_have_count(3)
    page.goto(grid)
    for judge in REVIEWERS[:3]:
        page.get_by_label("Judge").select_option(label=judge)
        titles = [(n, title) for each in EXHIBITS.values() for n, title in enumerate(each)]
        for row, (place, title) in enumerate(titles, 1):
            page.locator(f"[name='{row}.project']").fill(title)
            marks = [most * (10 - 2 * place) / 10 - 0.5 for most in MOST_POINTS]
            page.keyboard.type("".join(f"\n{mark:g}" for mark in marks))
        organizer.press("Save this sheet")


def test_a_science_fair(server, browser, organizer):
    page, public = organizer.page, Visitor(browser, server)
    create(organizer, "Fair", "Science fair", "2020-05-01T12:00")
    exhibits = [(title, division) for division, each in EXHIBITS.items() for title in each]
    rows = [
        f"{title},{division},{table},Pupil {title},{title}@example.org,Hill School"
        for table, (title, division) in enumerate(exhibits, 1)
    ]
    bring_in(
        organizer, "fair", "Project title,Division,Table,Student name,Student email,School", *rows
    )
    judges = [f"{name},{name}@panel.test,Junior; Senior" for name in REVIEWERS[:3]]
    bring_in(organizer, "fair", "Name,Email,Tracks", *judges)
    organizer.follow("Prizes", "Add levels, like medals")
    page.get_by_label("Give them in each track").check()
    organizer.check_look()
    organizer.press("Add the levels")

    type_in_the_sheets(organizer)
    organizer.follow("Judging")
    organizer.press("Rank now")
    expect(page.get_by_role("row", name="Mould").first).to_contain_text(
        re.compile(r"97\.\d+ of 100")
    )
    organizer.follow("Go on to the awards")
    organizer.check_look()
    organizer.press("Publish the results")
    organizer.press("Publish")
    public.page.goto("/events/fair/results/")
    medals = [each[level] for level in range(3) for each in EXHIBITS.values()]
    expect(public.page.locator(".winners .title")).to_have_text(medals)
    expect(public.page.get_by_text(re.compile("Mud|leading projects"))).to_have_count(0)
    public.check_look()

    organizer.follow("Manage", "Awards", "Share")
    organizer.press("Issue certificates")
    page.get_by_role("row", name="Gold").get_by_role("link", name="Pupil Sonar").click()
    public.page.goto(page.get_by_role("link", name="/certificates/").inner_text())
    expect(public.page.get_by_text(re.compile("Gold.*Senior|Senior.*Gold")).first).to_be_visible()
    public.check_look()
