from datetime import timedelta

import pytest
from django.test import Client

from events.cache import LOOK_BACK, last_change_hash
from events.services.events import update_event
from judging import actions
from submissions.services.eligibility import create_ruling
from tests.world import FULL_MARKS, ROUND, Api, body, signed_in

GALLERY = "/events/hack/projects/"


@pytest.fixture
def visitor(world):
    update_event(world.access(world.organizer), changes={"rules": "Be kind."})
    client = Client()
    assert "Kite" in body(client.get(GALLERY))
    return client


def test_a_review_does_not_cost_visitors_their_copy(world, visitor, django_assert_num_queries):
    saved = Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS})
    assert saved.status_code == 200
    with django_assert_num_queries(2):
        assert "Kite" in body(visitor.get(GALLERY))


def test_a_public_change_shows_at_once(world, visitor):
    create_ruling(
        world.access(world.organizer), project_id="kite", kind="disqualify", reason="Late"
    )
    assert "Kite" not in body(visitor.get(GALLERY))


def test_permission_is_asked_before_the_copy_is_given(world, visitor):
    world.change_event(visibility="draft")
    assert visitor.get(GALLERY).status_code != 200


def test_nothing_passes_between_visitors_and_accounts(world, visitor):
    assert "Manage" in body(signed_in(world.organizer).get(GALLERY))
    assert "Manage" not in body(visitor.get(GALLERY))


def test_an_organizers_kept_gallery_names_no_team_to_a_blind_judge(world):
    world.kite.team.name = "Night Ferry"
    world.kite.team.save()
    update_event(world.access(world.organizer), changes={"blind_judging": True})
    assert "Night Ferry" in body(signed_in(world.organizer).get(GALLERY))
    assert "Night Ferry" not in body(signed_in(world.judge).get(GALLERY))


def test_the_gallery_opens_at_the_deadline_though_nothing_was_written(world, visitor, freeze):
    freeze(world.event.submissions_close - timedelta(seconds=1))
    assert "Kite" not in body(visitor.get(GALLERY))
    freeze(world.event.submissions_close)
    assert "Kite" in body(visitor.get(GALLERY))


def test_the_search_for_a_change_is_bounded(world, visitor):
    before = last_change_hash(world.event)
    with world.access(world.judge).writing(*world.access(world.judge).permissions) as log:
        for _ in range(LOOK_BACK):
            log.record(actions.REVIEW_SAVED, round="main", project="mend")
    assert before != last_change_hash(world.event) == world.log()[LOOK_BACK - 1].hash
