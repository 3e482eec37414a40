from datetime import timedelta

from django.utils import timezone

from events.mail.models import OutgoingMail
from events.models import Role
from tests.factories import make_review
from tests.results.panel import Panel
from tests.voting.polling import open_vote
from tests.world import body, signed_in
from voting.services.comments import add_comment, moderate_comment, report_comment


def overview(world):
    return body(signed_in(world.organizer).get("/admin/event/hack/"))


def test_a_judge_who_scored_without_an_account_has_joined(world):
    world.person("absent", Role.JUDGE, user=None)
    make_review(world.round, world.person("walk-in", Role.JUDGE, user=None), world.kite, [3, 3, 3])
    assert "5 invited, 4 joined" in overview(world)


def test_a_reported_comment_shows_until_it_is_dealt_with(world):
    comment = add_comment(world.access(world.rival), project_id="kite", text="Boo").external_id
    report_comment(world.access(world.judge), project_id="kite", comment_id=comment, reason="Rude")
    assert "1 comment has been reported." in overview(world)
    moderate_comment(world.access(world.organizer), comment_id=comment, hidden=True)
    assert "been reported" not in overview(world)


def test_only_this_events_mail_that_is_held_up_shows(world):
    queue = OutgoingMail.objects
    queue.create(recipient=world.judge.email)
    queue.create(recipient=world.other_organizer.email, failures=1)
    assert "held up" not in overview(world)
    queue.create(recipient=world.judge.email, failures=1)
    queue.create(recipient=world.peer.email, due_at=timezone.now() - timedelta(hours=1))
    assert "2 mails to this event's people are held up." in overview(world)


def test_a_vote_in_a_draft_event_is_not_called_open(world):
    open_vote(world)
    world.change_event(visibility="draft")
    tally = body(signed_in(world.organizer).get("/admin/event/hack/vote/"))
    assert ("The event is not public" in tally, "Share this address" in tally) == (True, False)
    assert ("<h2>Open</h2>" in tally, "Open until" in overview(world)) == (False, False)


def test_results_that_need_a_correction_show_until_it_is_published(world):
    panel, warning = Panel(world, kite=5, buoy=4, loaf=3, mend=1), "results are out of date"
    panel.prizes("first")
    panel.rank()
    panel.publish()
    assert warning not in overview(world)
    panel.disqualify("kite")
    assert warning in overview(world)
    panel.rank()
    panel.publish(reason="Built before the event")
    assert warning not in overview(world)
