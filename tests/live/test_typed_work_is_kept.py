import pytest
from playwright.sync_api import expect

from events.models import Role
from judging.services.reviews import save_review
from submissions.models import Draft
from tests.factories import PASSWORD

REVIEW, ENTRY = "/events/hack/judge/main/mend/", "/events/hack/entry/"
PHONE = {"width": 375, "height": 740}


def feedback(judge):
    return judge.page.get_by_label("Feedback for the team")


def mark(judge, criterion, value):
    return judge.page.get_by_role("group", name=criterion).get_by_label(value, exact=True)


def says(person, text):
    expect(person.page.locator(".saving-state")).to_contain_text(text, timeout=15_000)


def review(world):
    return world.judge.reviews.get(project=world.mend)


def cut_off(person):
    """Nothing that the page sends gets through, though the page itself still loads."""
    person.page.on("dialog", lambda leaving: leaving.accept())
    person.page.route(
        "**/*", lambda call: call.abort() if call.request.method == "POST" else call.continue_()
    )


def copies(person):
    return person.page.evaluate("Object.keys(localStorage).length")


def test_steady_typing_is_saved_as_it_goes_and_survives_a_reload(visit, world):
    judge = visit(world.judge, REVIEW)
    mark(judge, "Impact", "4").check()
    text = "No pause here is long enough."
    feedback(judge).press_sequentially(text, delay=220)
    assert review(world).marks == {"impact": 4}
    judge.page.reload()
    expect(feedback(judge)).to_have_value(text)
    expect(mark(judge, "Impact", "4")).to_be_checked()
    feedback(judge).fill("And the page is no rival to itself.")
    says(judge, "Draft saved.")
    assert (review(world).feedback, copies(judge)) == ("And the page is no rival to itself.", 0)


def test_hiding_the_page_saves_at_once(visit, world):
    judge = visit(world.judge, REVIEW)
    judge.page.clock.install(time=0)
    judge.page.clock.pause_at(10)
    feedback(judge).fill("Then the phone was locked.")
    judge.page.evaluate(
        """Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange"))"""
    )
    says(judge, "Draft saved.")
    assert review(world).feedback == "Then the phone was locked."


def test_what_is_typed_offline_is_said_to_be_unsaved_in_view_and_kept(visit, world):
    judge = visit(world.judge, REVIEW)
    judge.page.set_viewport_size(PHONE)
    cut_off(judge)
    mark(judge, "Impact", "2").check()
    feedback(judge).fill("Typed in a lift.")
    says(judge, "there is no connection")
    judge.page.evaluate("scrollTo(0, 0)")
    expect(judge.page.locator(".saving-state")).to_be_in_viewport(ratio=1)
    judge.page.reload()
    expect(feedback(judge)).to_have_value("Typed in a lift.")
    judge.page.unroute("**/*")
    says(judge, "Draft saved.")
    assert (review(world).marks, review(world).feedback) == ({"impact": 2}, "Typed in a lift.")


def test_typing_belongs_to_its_person_whoever_signs_in_next(visit, world):
    page = "/events/hack/judge/main/kite/"
    judge = visit(world.judge, page)
    judge.become(world.peer)
    feedback(judge).fill("The first judge's words.")
    says(judge, "this account cannot edit it")
    judge.page.on("dialog", lambda leaving: leaving.accept())
    judge.page.reload()
    expect(feedback(judge)).to_have_value("")
    assert world.peer.reviews.get(project=world.kite).unsent == {}
    judge.become(world.judge)
    judge.page.reload()
    expect(feedback(judge)).to_have_value("The first judge's words.")


def test_a_review_that_changed_elsewhere_shows_both_texts(visit, world):
    judge = visit(world.judge, REVIEW)
    cut_off(judge)
    feedback(judge).fill("From this laptop.")
    elsewhere = {"marks": {}, "feedback": "From the phone.", "submit": False}
    save_review(world.access(world.judge), round_id="main", project_id="mend", **elsewhere)
    for _ in range(2):
        judge.page.reload()
        expect(judge.page.locator(".typed")).to_have_text("From this laptop.")
        expect(feedback(judge)).to_have_value("From the phone.")
    judge.page.unroute("**/*")
    judge.press("Save draft")
    judge.faults.clear()
    judge.check_look()
    judge.page.get_by_role("button", name="Use this instead").click()
    says(judge, "Draft saved.")
    assert review(world).feedback == "From this laptop."


def test_a_submit_from_a_stale_tab_leads_to_both_texts_on_reload(visit, world):
    judge = visit(world.judge, REVIEW)
    elsewhere = {"marks": {}, "feedback": "From the other tab.", "submit": False}
    save_review(world.access(world.judge), round_id="main", project_id="mend", **elsewhere)
    feedback(judge).fill("From this tab.")
    judge.press("Save draft")
    expect(judge.page.get_by_role("alert")).to_contain_text("another tab")
    judge.page.reload()
    expect(feedback(judge)).to_have_value("From the other tab.")
    expect(judge.page.locator(".typed")).to_have_text("From this tab.")


def test_going_back_to_a_form_that_was_saved_does_not_bring_it_up_as_unsaved(visit, world):
    world.change_event(allow_comments=True)
    writer = visit(world.stranger, "/events/hack/projects/kite/comments/")
    writer.page.get_by_label("Your comment").fill("Said once.")
    writer.press("Comment")
    writer.page.go_back()
    expect(writer.page.get_by_label("Your comment")).to_be_empty()
    writer.page.goto("/")
    assert copies(writer) == 0


def test_an_admin_form_outlives_its_sign_in_and_then_leaves_no_copy(visit, world):
    organizer = visit(world.organizer, f"/admin/events/event/{world.event.pk}/change/")
    page = organizer.page
    page.get_by_label("Rules").fill("An hour of rules.")
    page.get_by_label("Blind judging").check()
    organizer.become(None)
    organizer.press("Save")
    page.get_by_label("Email").fill(world.organizer.user.email)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    organizer.press("Sign in")
    expect(page.get_by_text("are back in this form")).to_be_visible()
    organizer.check_look()
    organizer.press("Save")
    world.event.refresh_from_db()
    assert (world.event.rules, world.event.blind_judging) == ("An hour of rules.", True)
    assert copies(organizer) == 0


def test_a_refused_form_is_still_kept_and_can_be_discarded(visit, world):
    rubric = "/admin/event/hack/rounds/main/rubric/"
    organizer = visit(world.organizer, rubric)
    weight = organizer.page.get_by_label("Weight").first
    before = weight.input_value()
    weight.fill("7")
    organizer.press("Preview the effect")
    organizer.page.goto(rubric)
    expect(weight).to_have_value("7")
    organizer.page.get_by_role("button", name="Discard them").click()
    expect(weight).to_have_value(before)
    assert copies(organizer) == 0


def test_teammates_keep_both_texts_until_one_of_them_chooses(visit, world):
    world.open_submissions()
    friend = world.person("friend", Role.PARTICIPANT)
    world.kite.team.memberships.create(person=friend)
    first, second = visit(world.participant, ENTRY), visit(friend, ENTRY)
    first.page.get_by_label("Description").fill("Line one\nLine two")
    says(first, "Draft saved.")
    second.page.get_by_label("Description").fill("Other words")
    expect(second.page.locator(".typed")).to_have_text("Line one\nLine two")
    second.page.get_by_label("One-line summary").fill("A new tagline")
    with second.page.expect_navigation():
        second.page.keyboard.press("Enter")
    content = Draft.objects.get().content
    assert (content["description"], content["summary"]) == ("Line one\nLine two", "A new tagline")
    second.faults.clear()  # Chromium reports the conflict's status.
    second.check_look()
    held = []  # The button is pressed during a save, whose answer draws it afresh.
    second.page.route("**/entry/", lambda route: held.append(route), times=1)
    with second.page.expect_request("**/entry/"):
        second.page.get_by_label("One-line summary").fill("A newer tagline")
    second.page.get_by_role("button", name="Keep mine").click()
    with second.page.expect_navigation():
        held[0].continue_()
    assert (Draft.objects.get().content["description"], copies(second)) == ("Other words", 0)
    second.follow("Earlier texts")
    second.check_look()
    second.press("Put this back")
    expect(second.page.get_by_label("Description")).to_have_value("Line one\nLine two")


@pytest.mark.parametrize(
    "fault",
    [
        "Storage.prototype.setItem = Storage.prototype.removeItem = () => { throw new Error() }",
        "window.AbortController = window.FormData = undefined",
    ],
)
def test_a_form_whose_script_fails_still_submits(visit, world, fault):
    judge = visit(world.judge, "/")
    judge.page.add_init_script(fault)
    judge.page.goto(REVIEW)
    for criterion in ["Impact", "Execution", "Originality"]:
        mark(judge, criterion, "3").check()
    judge.press("Submit and go to next")
    assert review(world).is_submitted
