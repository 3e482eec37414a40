import pytest

from tests.results.panel import Panel, winners
from tests.world import API, Api, refusal, signed_in

FORM = "/admin/event/hack/levels/"


def medals():
    return [(a["prize_name"], a["project"]) for a in Api().get(f"{API}/awards").json()["results"]]


@pytest.fixture
def panel(world):
    return Panel(world, kite=5, buoy=4, loaf=3, mend=1)


def test_one_form_gives_each_track_its_medals_and_no_project_two(world, panel):
    world.event.tracks.create(external_id="air", name="Air")
    form = {"by": "places", "in_each_track": "on", "name1": "Gold", "number1": 1}
    signed_in(world.organizer).post(FORM, form | {"name2": "Silver", "number2": 2})
    panel.publish()
    assert medals() == [
        *(("Gold: Land", "kite"), ("Gold: Sea", "buoy")),
        *(("Silver: Land", "loaf"), ("Silver: Land", "mend")),
    ]
    assert not world.event.prizes.filter(track__name="Air").exists()


def test_a_level_by_score_goes_to_all_who_reach_it_and_to_nobody_else(panel):
    scores = {"Platinum": 5.5, "Gold": 4, "Silver": 2.5}
    levels = [{"name": name, "min_score": score} for name, score in scores.items()]
    assert panel.api.post(f"{API}/levels", {"levels": levels}).json() == {"count": 3}
    awards = panel.publish().json()["awards"]
    assert medals() == [("Gold", "buoy"), ("Gold", "kite"), ("Silver", "loaf")]
    assert not any(award["shared"] for award in awards)
    panel.disqualify("kite")
    panel.publish(reason="Copied")
    assert [project for _prize, project in winners()] == ["buoy", "loaf"]


@pytest.mark.parametrize(
    ("detail", "order"), [("winners", ["buoy", "kite", "loaf"]), ("all", ["kite", "buoy", "loaf"])]
)
def test_the_order_of_a_levels_winners_gives_no_hidden_rank_away(panel, detail, order):
    assert panel.api.patch(API, {"results_detail": detail}).status_code == 200
    panel.api.post(f"{API}/levels", {"levels": [{"name": "Gold", "places": 3}]})
    panel.publish()
    assert [project for _prize, project in medals()] == order


def test_the_reason_for_a_close_call_shows_wherever_its_winner_is_listed(world):
    panel = Panel(world, mend=5, kite=3, loaf=3, buoy=1)
    panel.api.patch(API, {"results_detail": "winners"})
    panel.prizes("gold", places=2)
    panel.rank()
    panel.api.put(
        f"{API}/rounds/main/runs/1/awards/gold", {"chosen": ["kite"], "reason": "It flew"}
    )
    panel.publish()
    assert winners() == [("gold", "kite"), ("gold", "mend")]
    assert "<q>It flew</q>" in signed_in(None).get("/events/hack/results/").text


@pytest.mark.parametrize(
    "levels",
    [
        [],
        [{"name": "Gold"}, {"name": "gold"}],
        [{"name": "A", "min_score": 1}, {"name": "B", "min_score": 2}],
    ],
)
def test_levels_that_make_no_ladder_add_nothing(world, panel, levels):
    assert refusal(panel.api.post(f"{API}/levels", {"levels": levels})) == (400, "invalid")
    assert not world.event.prizes.exists()
