import pytest

from evenhand.core.models import validate
from evenhand.lifecycle.starting_points import Start
from events.models import Event
from tests.world import Api, signed_in

NEW = {"slug": "spring", "name": "Spring", "submissions_close": "2030-05-01T18:00:00Z"}


@pytest.mark.parametrize("start", Start.values)
def test_each_makes_only_what_an_organizer_could_have_saved(world, start):
    admin, rubric = Api(world.admin), "/api/v1/events/spring/rounds/main/rubric"
    assert admin.post("/api/v1/events", NEW | {"starting_point": start}).status_code == 201
    event = Event.objects.get(slug="spring")
    for row in [*event.questions.all(), *event.prizes.all(), event.rounds.get()]:
        validate(row)
    assert admin.put(rubric, admin.get(rubric).json()).json()["version"] == 1


@pytest.mark.parametrize("start", ["grants", "fair"])
def test_panels_and_fairs_start_private(world, start):
    form = NEW | {"starting_point": start, "visibility": "draft", "time_zone": "UTC"}
    signed_in(world.admin).post("/admin/events/event/add/", form | {"accent": "#0b665c"})
    chosen = Event.objects.values_list("entries_visibility", "results_detail", "allow_comments")
    assert chosen.get(slug="spring") == ("judges", "winners", False)


def test_what_is_sent_with_it_comes_first(world):
    values = NEW | {"starting_point": "grants", "max_team_size": 5}
    event = Api(world.admin).post("/api/v1/events", values).json()
    assert (event["max_team_size"], event["entries_visibility"]) == (5, "judges")
