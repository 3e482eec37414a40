from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from events.models import Role
from judging.models import Review
from judging.planning import plan_assignments
from judging.services.assignments import assign_reviews
from tests.concurrency import at_once
from tests.factories import make_project, make_review
from tests.world import API, ROUND, Api, World

small = st.integers(0, 7)


def pairs(world):
    return set(world.round.reviews.values_list("judge__external_id", "project__external_id"))


@given(
    tracks=st.lists(st.integers(0, 2), min_size=8, max_size=8).map(lambda t: dict(enumerate(t))),
    judges=st.dictionaries(st.integers(0, 2), st.lists(small, unique=True)),
    held=st.sets(st.tuples(small, small), max_size=10),
    wanted=st.integers(1, 4),
)
def test_every_project_gets_all_the_reviews_that_its_track_can_give(tracks, judges, held, wanted):
    planned = plan_assignments(tracks=tracks, judges=judges, held=held, wanted=wanted, seed=1)
    assert len(set(planned) - held) == len(planned)
    for project, track in tracks.items():
        had = {judge for judge, other in held if other == project}
        new = {judge for judge, other in planned if other == project}
        free = set(judges.get(track, [])) - had
        assert new <= free
        assert len(new) == min(max(wanted - len(had), 0), len(free))


@given(projects=st.integers(1, 60), judges=st.integers(3, 20), seed=st.integers(0, 99))
def test_loads_differ_by_at_most_one_on_a_shared_panel(projects, judges, seed):
    planned = plan_assignments(
        tracks=dict.fromkeys(range(projects), 0),
        judges={0: range(judges)},
        held=[],
        wanted=3,
        seed=seed,
    )
    loads = Counter(judge for judge, _project in planned)
    assert max(loads.values()) - min(loads[judge] for judge in range(judges)) <= 1


def test_assigning_tops_up_within_tracks_and_a_repeat_adds_nothing(world):
    before, api = pairs(world), Api(world.organizer)
    expected = {"projects": 4, "short": 4, "assigned": 7, "submitted": 5}
    assert [api.post(f"{ROUND}/assignments").json() for _ in range(2)] == [expected, expected]
    assert pairs(world) - before == {("peer", "mend")}
    assert world.actions() == ["reviews.assigned"]


def test_work_taken_from_a_judge_or_excluded_is_covered_by_another(world):
    world.change_round(reviews_per_project=1)
    api = Api(world.organizer)
    api.patch(f"{API}/people/judge", {"tracks": []})
    api.post(f"{ROUND}/exclusions", {"judge": "sea-judge", "reason": "Related to the team"})
    world.person("spare", Role.JUDGE, tracks=[world.sea])
    before = pairs(world)
    assert api.post(f"{ROUND}/assignments").json()["short"] == 0
    assert pairs(world) - before == {("peer", "mend"), ("spare", "buoy")}


def test_a_review_of_a_duplicate_counts_for_the_original(world):
    copy = make_project(world.land, "mend-again", duplicate_of=world.mend)
    make_review(world.round, world.peer, copy, [3, 3, 3])
    assert assign_reviews(world.access(world.organizer), round_id="main") == 0


def test_organizers_clicking_together_assign_each_review_once(committed):
    world = World()
    access = world.access(world.organizer)
    assert sorted(at_once(*[lambda: assign_reviews(access, round_id="main")] * 4)) == [0, 0, 0, 1]
    assert Review.objects.count() == 7
