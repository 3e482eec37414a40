import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from rest_framework.renderers import JSONRenderer

from events import selectors
from events.api.views import PersonSerializer
from events.models import Role
from judging.api.reviews import ReviewSerializer
from judging.selectors.reviews import all_scores, own_reviews
from submissions.api.teams import TeamSerializer
from submissions.selectors.teams import teams
from tests.world import API, Api


@pytest.mark.parametrize(
    ("who", "path", "shape", "select"),
    [
        ("organizer", "people", PersonSerializer, selectors.people),
        ("organizer", "teams", TeamSerializer, teams),
        ("organizer", "scores", ReviewSerializer, all_scores),
        ("judge", "my/queue", ReviewSerializer, own_reviews),
    ],
)
def test_a_list_read_from_columns_is_what_its_serializer_makes_of_each_row(
    world, who, path, shape, select
):
    world.person("invited", Role.JUDGE, user=None, tracks=[world.sea, world.land])
    world.event.people.filter(pk=world.rival.pk).update(name="")
    later = world.event.submissions_close + timedelta(microseconds=1)
    world.event.teams.filter(pk=world.kite.team_id).update(extended_until=later)
    world.judge.reviews.filter(project=world.loaf).update(marks={"impact": 4.5})
    viewer = getattr(world, who)
    access = world.access(viewer)
    context = {"view": SimpleNamespace(access=access)}
    expected = JSONRenderer().render(shape(select(access), many=True, context=context).data)
    listed = Api(viewer).get(f"{API}/{path}").json()["results"]
    assert len(listed) > 2
    assert listed == json.loads(expected)
