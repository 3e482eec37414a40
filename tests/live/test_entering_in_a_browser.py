from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.factories import PASSWORD, make_picture
from tests.live.browsing import Visitor


def set_up_event(organizer):
    page = organizer.page
    organizer.check_look()
    organizer.follow("Create an event")
    page.get_by_label("Name:", exact=True).press_sequentially("Spring Hack")
    page.get_by_label("Submissions close").fill(in_days(2))
    page.get_by_label("Rules").fill("Be **kind**.")
    page.get_by_label("Accent colour").fill("#ffd400")
    page.get_by_label("Logo").set_input_files(as_upload(make_picture()))
    organizer.check_look()
    organizer.press("Save")

    organizer.follow("Prizes")
    organizer.check_look()
    organizer.follow("Add prize")
    page.get_by_label("Name").fill("Works offline")
    page.get_by_label("Who competes").select_option("opt_in")
    organizer.press("Save")
    organizer.follow("Set up", "Questions")
    organizer.follow("Add question")
    page.get_by_label("Question:").fill("What did you learn?")
    page.get_by_label("Required").check()
    organizer.check_look()
    organizer.press("Save")
    organizer.follow("Overview")
    organizer.press("Make it public")


def sign_up(person, name, domain="example.org"):
    person.follow("Create an account")
    person.page.get_by_label("Name").fill(name)
    person.page.get_by_label("Email").fill(f"{name.lower()}@{domain}")
    person.page.get_by_label("Password").fill(PASSWORD)
    person.press("Sign up")
    person.check_look()


def type_and_wait(person, label, text, status="Draft saved."):
    with person.page.expect_response(lambda response: response.request.method == "POST"):
        person.page.get_by_label(label).fill(text)
    expect(person.page.locator(".saving-state")).to_contain_text(status)


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%dT%H:%M}"


def as_upload(file):
    return {"name": file.name, "mimeType": "image/png", "buffer": file.read()}


def test_from_an_empty_installation_to_a_submitted_edited_and_locked_entry(serve, browser):
    server = serve()
    organizer = Visitor(browser, server).sign_in(*server.create_admin())
    set_up_event(organizer)

    captain, friend = Visitor(browser, server), Visitor(browser, server)
    captain.page.goto("/events/spring-hack/")
    expect(captain.page.get_by_role("timer")).to_contain_text("1 d 23:5")
    captain.check_look()
    captain.follow("Take part")
    sign_up(captain, "Captain")
    captain.press("Register")
    captain.page.get_by_label("Team name").fill("Night Owls")
    captain.press("Start the team")
    friend.page.goto(captain.page.get_by_label("Invite link").input_value())
    sign_up(friend, "Friend")
    friend.press("Join the team")
    captain.page.reload()
    expect(captain.page.get_by_text("Members: 2 of 4")).to_be_visible()
    captain.check_look()
    friend.press("Leave the team")
    friend.check_look()
    friend.follow("No, go back")

    for person in (captain, friend):
        person.follow("Work on your entry")
    type_and_wait(captain, "One-line summary", "Counts owls.")
    type_and_wait(friend, "Description", "It listens **all night**.")
    friend.page.get_by_text("Preview").click()
    expect(friend.page.locator("#preview strong")).to_have_text("all night")
    type_and_wait(
        friend, "One-line summary", "Hoots.", status="Not saved. One-line summary: A teammate"
    )

    captain.page.context.set_offline(True)
    captain.page.get_by_role("textbox", name="Title").fill("Owl Count")
    captain.page.get_by_role("button", name="Submit").click()
    expect(captain.page.locator(".saving-state")).to_contain_text("Not saved yet")
    captain.page.context.set_offline(False)
    with captain.page.expect_navigation():
        captain.page.get_by_label("Thumbnail").set_input_files(as_upload(make_picture()))
    expect(captain.page.get_by_label("Description")).to_have_value("It listens **all night**.")
    captain.press("Submit")
    expect(captain.page.get_by_text("This field is required.")).to_be_visible()
    captain.faults.clear()  # The dropped connection and the refusal were meant.
    captain.check_look()
    captain.page.get_by_label("What did you learn?").fill("Owls are quiet.")
    captain.page.get_by_label("Works offline").check()
    captain.press("Submit")
    expect(captain.page.get_by_role("heading", name="Version 1 is submitted")).to_be_visible()
    captain.check_look()

    captain.follow("Keep editing")
    expect(captain.page.locator("#unsubmitted")).to_be_hidden()
    type_and_wait(captain, "One-line summary", "Counts owls by their calls.")
    expect(captain.page.locator("#unsubmitted")).to_contain_text("Judges see version 1")
    captain.press("Submit")
    captain.page.go_back()
    expect(captain.page.get_by_label("One-line summary")).to_have_value(
        "Counts owls by their calls."
    )

    organizer.follow("Set up")
    organizer.page.get_by_label("Submissions close").fill(in_days(0))
    organizer.press("Save")
    expect(organizer.page.get_by_text("submissions close at once")).to_be_visible()
    organizer.check_look()
    organizer.follow("No, go back")
    organizer.press("Save")  # The typed deadline is still there, and so it asks again.
    organizer.press("Save")
    type_and_wait(captain, "One-line summary", "Too late.", status="Submissions have closed.")
    organizer.follow("Open the queue")
    organizer.check_look()
    organizer.follow("Entries")
    organizer.follow("Owl Count")
    expect(organizer.page.locator("ins")).to_have_text("Counts owls by their calls.")
    organizer.check_look()

    warnings = []
    friend.page.on("dialog", lambda leaving: (warnings.append(leaving.type), leaving.accept()))
    friend.page.reload()
    assert warnings == ["beforeunload"]  # Their tagline was never saved.
    expect(friend.page.get_by_text("Your entry was locked")).to_be_visible()
    public = Visitor(browser, server)
    public.page.goto("/events/spring-hack/projects/?q=OWL")
    public.check_look()
    public.follow("Owl Count")
    expect(public.page.get_by_text("Counts owls by their calls.")).to_be_visible()
    expect(public.page.get_by_text("Owls are quiet.")).to_be_hidden()
    public.check_look()
