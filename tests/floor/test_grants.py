"""The floor asks django-guardian's grants on every request, as the desk does."""

import pytest

from events.models import TrackGrant
from judging.models import RoundGrant
from tests.floor.phones import FLOOR, Phone, tap
from tests.world import API, Api, refusal


@pytest.fixture(params=["rubric", "pairwise"])
def floor(request, expo):
    return request.getfixturevalue("pairwise") if request.param == "pairwise" else expo


@pytest.fixture(params=["token", "badge"])
def phone(request, floor):
    phone = Phone(floor, floor.judge)
    if request.param == "token":
        phone.api = Api(floor.judge)
    if phone.told["pairwise"]:
        phone.vote()
    assert phone.api.get(f"{FLOOR}/entries/{phone.at}").status_code == 200
    return phone


def judgment(phone):
    if previous := phone.told["previous"]:
        return tap("compare", phone.at, previous=previous["project"], winner=phone.at)
    return tap("score", phone.at)


def test_without_the_track_grant_nothing_is_routed_shown_or_counted(floor, phone):
    table, made = phone.at, judgment(phone)
    TrackGrant.objects.all().delete()
    assert phone.send(made) == ["refused"]
    assert (phone.route, phone.told["previous"]) == ([], None)
    assert refusal(phone.api.get(f"{FLOOR}/entries/{table}")) == (403, "forbidden")
    assert not floor.round.has_begun()


def test_without_the_round_grant_the_round_is_out_of_reach(floor, phone):
    RoundGrant.objects.all().delete()
    assert refusal(phone.api.post(f"{FLOOR}/walk", {"taps": [judgment(phone)]})) == (
        403,
        "forbidden",
    )
    assert refusal(phone.api.get(f"{FLOOR}/entries/{phone.at}")) == (403, "forbidden")
    assert phone.api.get(f"{API}/my/floor").json()["rounds"] == []
    assert not floor.round.has_begun()


def test_a_judge_without_an_account_needs_no_grant_and_keeps_to_their_track(floor):
    TrackGrant.objects.all().delete()
    RoundGrant.objects.all().delete()
    seen = Phone(floor, floor.walk_in).finish()
    assert set(seen) == set(floor.land.projects.values_list("external_id", flat=True))
