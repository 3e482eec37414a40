from playwright.sync_api import expect

from tests.accounts.helpers import link_in
from tests.accounts.smtp import smtp_server
from tests.live.browsing import Visitor

# The demo's own events send no mail.
REAL_EVENT = """
from benchmarks.voting.election import new_event
print(new_event(3, mode="email", domains="uni.example").event.slug)
"""


def set_up(organizer, slug, mode):
    organizer.page.goto(f"/admin/event/{slug}/")
    organizer.follow("Judging", "Community")
    organizer.page.get_by_label(mode).check()
    organizer.page.get_by_label("Voting closes").fill("2100-01-01T12:00")
    if "link" in mode:
        organizer.check_look()
    organizer.press("Set up the vote")


def vote(voter):
    voter.page.get_by_role("button", name="Vote", exact=True).first.click()
    expect(voter.page.get_by_role("status").last).to_contain_text("2 of 3 votes left")
    expect(voter.page.get_by_role("button", name="Voted")).to_be_focused()
    order = voter.page.locator(".cards h2").all_inner_texts()
    voter.page.reload()
    expect(voter.page.get_by_role("button", name="Voted")).to_have_count(1)
    assert voter.page.locator(".cards h2").all_inner_texts() == order


def test_people_vote_in_every_mode_and_an_organizer_reviews_and_publishes(
    serve, browser, monkeypatch
):
    with smtp_server() as smtp:
        monkeypatch.setenv("EMAIL_URL", f"smtp://127.0.0.1:{smtp.port}")
        server = serve("--demo", "--workers", "1")
        organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
        participant = Visitor(browser, server).sign_in(*server.sign_in("participant"))
        guest = Visitor(browser, server)
        by_mail(guest, server.manage("shell", "-v", "0", "-c", REAL_EVENT).strip(), smtp)
        by_link(organizer, guest)
        by_code(organizer, guest)
        as_participant(organizer, participant, guest)
        by_account(participant)
        comment(organizer, participant)
        review_and_publish(organizer, guest)


def by_mail(guest, slug, smtp):
    guest.page.goto(f"/events/{slug}/vote/")
    guest.page.get_by_label("Email address").fill("sam@uni.example")
    guest.press("Mail me my ballot")
    guest.check_look()
    guest.page.goto(link_in(smtp.received.get(timeout=30)))
    guest.press("Open my ballot")
    vote(guest)


def by_link(organizer, guest):
    set_up(organizer, "in-judging", "Anyone with the link")
    organizer.check_look()
    guest.page.goto("/events/in-judging/")
    guest.follow("Vote")
    vote(guest)
    guest.check_look()
    guest.page.context.set_offline(True)
    guest.page.get_by_role("button", name="Voted").click()
    expect(guest.page.get_by_role("alert")).to_contain_text("may not be saved")
    expect(guest.page.get_by_text("Saved", exact=True)).to_be_hidden()
    guest.page.context.set_offline(False)
    guest.faults.clear()
    guest.page.get_by_text("Your ballot", exact=True).click()
    guest.page.get_by_role("button", name="Take back").click()
    expect(guest.page.get_by_role("status")).to_contain_text("3 of 3 votes left")


def by_code(organizer, guest):
    set_up(organizer, "finished", "A printed single-use code")
    organizer.follow("Codes")
    organizer.page.get_by_label("How many").fill("8")
    organizer.press("Make codes")
    organizer.check_look()
    guest.page.goto("/events/finished/vote/")
    guest.page.get_by_label("The code").fill(organizer.page.locator("code").first.inner_text())
    guest.press("Open my ballot")
    vote(guest)
    guest.follow("Is this a shared device? Leave your ballot.")
    guest.press("Leave it")
    expect(guest.page.get_by_label("The code")).to_be_empty()
    organizer.follow("Codes")
    organizer.check_look()
    organizer.press("Cancel the unused codes")
    organizer.press("Cancel the unused codes")
    expect(organizer.page.get_by_text("0 of 8 can still be used")).to_be_visible()


def as_participant(organizer, participant, guest):
    set_up(organizer, "open-call", "Participants only")
    guest.page.goto("/events/open-call/vote/")
    expect(guest.page.get_by_role("link", name="Sign in to vote")).to_be_visible()
    participant.page.goto("/events/open-call/vote/")
    expect(participant.page.get_by_text("Your own team")).to_have_count(1)
    vote(participant)


def by_account(voter):
    voter.page.goto("/events/public-vote/vote/")
    slow = []
    voter.page.route("**/vote/", lambda request: slow.append(request))
    voter.page.get_by_role("button", name="One more vote").first.click(click_count=3)
    expect(voter.page.get_by_text("Saving…")).to_be_visible()
    voter.page.unroute("**/vote/")
    expect(voter.page.get_by_role("status")).to_contain_text("0 of 9 credits left")
    expect(voter.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert len(slow) == 1
    voter.page.get_by_role("button", name="One more vote").last.click()
    expect(voter.page.get_by_role("alert")).to_contain_text("That would cost 10 credits")
    voter.faults.clear()  # Chromium reports the refusal's status.
    voter.page.get_by_text("Your ballot", exact=True).click()
    voter.check_look()


def comment(organizer, writer):
    writer.page.goto("/events/public-vote/projects/caption-booth/")
    writer.page.get_by_label("Your comment").fill("Could it do two languages at once?")
    writer.press("Comment")
    writer.check_look()
    writer.follow("Report")
    writer.page.get_by_label("What is wrong with it?").fill("It is an advertisement.")
    writer.press("Report")
    organizer.page.goto("/admin/event/public-vote/comments/?show=reported")
    organizer.check_look()
    organizer.press("Hide")
    writer.follow("Edit")
    writer.press("Delete")
    writer.press("Delete")  # Once asked.
    expect(writer.page.locator(".comments > li")).to_have_count(1)


def review_and_publish(organizer, guest):
    organizer.follow("Tally")
    organizer.follow("Look for stuffing")
    organizer.check_look()
    organizer.page.get_by_label("Reason").fill("Thirty numbered accounts in three minutes.")
    organizer.press("Void them")
    organizer.follow("Tally")
    organizer.press("Close voting now")
    organizer.press("Close voting")
    organizer.check_look()
    organizer.press("Publish")
    expect(organizer.page.get_by_text("sealed for good")).to_be_visible()
    organizer.press("Publish")
    guest.page.goto("/events/public-vote/results/")
    guest.follow("See its tally.")
    expect(guest.page.get_by_text("121 counted, and 30 voided")).to_be_visible()
    guest.check_look()
