import pytest

from tests.world import API, ROUND, Api, refusal


def test_a_misspelt_field_is_refused_at_any_depth(world):
    criteria = [{"label": "Impact"}, {"label": "Craft", "wieght": 3}]
    answer = Api(world.organizer).put(f"{ROUND}/rubric", {"criteria": criteria, "why": "Rules"})
    assert list(answer.json()["errors"]) == ["criteria.1.wieght", "why"]


def test_an_archived_event_is_cloned_with_the_same_checks(world):
    client = Api(world.organizer)
    client.put(f"{API}/archive")
    clone = {"slug": "again", "name": "Again", "submissions_close": "2199-01-01T00:00:00Z"}
    assert refusal(client.post(f"{API}/clone", clone | {"visibility": "public"})) == (
        400,
        "invalid",
    )
    assert client.post(f"{API}/clone", clone).status_code == 201


@pytest.mark.parametrize("scale", [{"high": 10**30}, {"low": -(10**30)}])
def test_an_endless_scale_is_refused_without_listing_its_marks(world, scale):
    criteria = [{"label": "Reach", "levels": "1: Poor", **scale}]
    answer = Api(world.organizer).put(f"{ROUND}/rubric", {"criteria": criteria})
    assert answer.json()["detail"] == (
        "Reach: marks have to run upwards in whole steps, with at most two decimals, "
        "and within ±1,000,000."
    )


def test_an_error_that_quotes_broken_text_is_still_valid_json(world):
    answer = Api(world.organizer).post(f"{API}/tracks", {"name": "Air", "\ud800é": 1})
    assert answer.json()["errors"] == {"?é": ["There is no such field."]}
