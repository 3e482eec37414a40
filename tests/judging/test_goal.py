import pytest

from events.models import Role
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.services.focus import focus_in_background
from tests.factories import make_project
from tests.floor.phones import Phone
from tests.world import API, ROUND, Api, body, signed_in


def grow_to(world, projects):
    for number in range(world.event.projects.count(), projects):
        make_project(world.land, f"entry-{number}")


def effort(world, **changes):
    round = Api(world.organizer).patch(ROUND, changes).json()
    return round["reviews_per_project"], round["focus_budget"]


@pytest.mark.parametrize(
    ("projects", "changes", "expected"),
    [
        (19, {}, (3, 0)),
        (20, {}, (2, 20)),
        (4, {"goal": "winners"}, (2, 4)),
        (20, {"goal": "even"}, (3, 0)),
        (20, {"reviews_per_project": 3}, (3, 0)),
        (20, {"focus_budget": 7}, (2, 7)),
        (20, {"goal": "winners", "reviews_per_project": 4}, (4, 20)),
    ],
)
def test_the_effort_follows_the_goal_and_the_size_unless_set_by_hand(
    world, projects, changes, expected
):
    effort(world, **changes)
    grow_to(world, projects)
    assert effort(world) == expected


def test_choosing_another_goal_replaces_the_numbers(world):
    assert effort(world, reviews_per_project=5, focus_budget=0) == (5, 0)
    assert effort(world, goal="winners") == (2, 4)


def test_a_withdrawal_does_not_change_the_plan(world):
    grow_to(world, 20)
    ruling = {"project": "mend", "kind": "withdraw", "reason": "Went home"}
    Api(world.organizer).post(f"{API}/rulings", ruling)
    assert effort(world) == (2, 19)


def test_on_the_floor_judges_keep_going_and_the_organizer_is_told_what_that_buys(world):
    grow_to(world, 20)
    world.round.reviews.all().delete()
    organizer, tracks = world.access(world.organizer), [world.land, world.sea]
    number_tables(organizer)
    set_on_floor(organizer, round_id="main", on=True)
    phones = [Phone(world, world.person(f"j{n}", Role.JUDGE, tracks=tracks)) for n in range(6)]
    while world.round.reviews.submitted().count() <= 3 * 20:
        before = world.round.reviews.submitted().count()
        focus_in_background.call(world.round.pk)
        for phone in phones:
            phone.send()
            if phone.at:
                phone.say("score", marks=dict.fromkeys(phone_keys(phone), len(phone.at) % 5 + 1))
        assert world.round.reviews.submitted().count() > before
    assert "done" not in [phone.state for phone in phones]
    assert "Is it enough?" in body(
        signed_in(world.organizer).get("/admin/event/hack/rounds/main/floor/")
    )


def phone_keys(phone):
    return [criterion["key"] for criterion in phone.told["criteria"]]


def test_finalists_are_offered_in_the_order_of_the_ranking(world):
    Api(world.organizer).post(f"{ROUND}/runs")
    path = "/admin/judging/round/add/?_changelist_filters=event%3Dhack&round=main&run=1"
    form = signed_in(world.organizer).get(path).context["adminform"].form
    assert [label for _id, label in form.fields["shortlisted"].choices] == [
        *("1. Kite", "2. Loaf", "Buoy", "Mend")
    ]
