from datetime import timedelta

from django.utils import timezone

from events.models import Role
from tests.factories import make_review
from tests.world import ROUND, Api, refusal


def test_the_dashboard_tells_who_needs_a_word_and_when_it_will_be_done(world, freeze):
    now = timezone.now()
    world.round.reviews.submitted().filter(judge=world.judge).update(
        submitted_at=now - timedelta(hours=1)
    )
    slow = world.person("slow", Role.JUDGE, tracks=[world.land])
    make_review(world.round, slow, world.kite, [], state="draft", submitted_at=None)
    make_review(
        world.round, world.person("away", Role.JUDGE, tracks=[world.land], user=None), world.kite
    )
    make_review(world.round, world.person("idle", Role.JUDGE, tracks=[world.land]), world.kite)
    freeze(now)
    dashboard = Api(world.organizer).get(f"{ROUND}/dashboard").json()
    assert [(row["judge"], row["pace"]) for row in dashboard["judges"]] == [
        ("away", "not_joined"),
        ("idle", "not_started"),
        ("slow", "behind"),
        ("judge", "on_track"),
        ("peer", "done"),
        ("sea-judge", "done"),
    ]
    assert [row["project"] for row in dashboard["under_reviewed"]] == [
        "mend",
        "buoy",
        "loaf",
        "kite",
    ]
    # Five reviews took an hour, and four are left.
    assert dashboard["finishes_at"][:16] == (now + timedelta(minutes=48)).isoformat()[:16]


def test_only_judges_with_work_left_are_reminded_and_not_twice_running(
    world, settings, mailoutbox, freeze
):
    freeze(timezone.now())
    api = Api(world.organizer)
    assert refusal(api.post(f"{ROUND}/reminders")) == (409, "no_mail_server")
    settings.MAIL_CONFIGURED = True
    assert [api.post(f"{ROUND}/reminders").json()["count"] for _ in "12"] == [1, 0]
    assert mailoutbox[0].to == [world.judge.email]
    assert "You have 1 review left in Harbour Hack." in mailoutbox[0].body


def test_reviews_sent_back_by_a_new_criterion_are_work_left(world):
    api = Api(world.organizer)
    criteria = api.get(f"{ROUND}/rubric").json()["criteria"]
    api.put(f"{ROUND}/rubric", {"criteria": criteria[1:], "reason": "x"})
    assert world.progress()["submitted"] == 5
    api.put(f"{ROUND}/rubric", {"criteria": [*criteria, {"label": "Design"}], "reason": "x"})
    assert world.progress()["submitted"] == 0
