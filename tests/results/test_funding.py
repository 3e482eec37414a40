import hashlib

import pytest

from judging.workload import Workload
from tests.results.panel import RESULTS, Panel, ask_for
from tests.world import API, Api, body, refusal, signed_in

FUND = f"{API}/prizes/fund"


@pytest.fixture
def panel(world):
    """Kite is first and Mend last. The money reaches one of Buoy and Loaf, which are level."""
    panel = Panel(world, kite=5, buoy=3, loaf=3, mend=1)
    ask_for(world, kite=4000, buoy=3000, loaf="3000.50", mend=100)
    panel.prizes("fund")
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "8000", "currency": "EUR"})
    panel.rank()
    return panel


def requests(panel, field):
    return {row["id"]: row[field] for row in panel.api.get(f"{FUND}/funding").json()["results"]}


def given():
    return {a["project"]: a["amount"] for a in Api().get(f"{API}/awards").json()["results"]}


def test_the_line_falls_where_the_money_runs_out_and_says_who_is_in_doubt(panel):
    assert requests(panel, "certainty") == {
        "kite": "in",
        "buoy": "doubt",
        "loaf": "doubt",
        "mend": "out",
    }
    assert list(requests(panel, "verdict").values()) == ["fund", "fund", "decline", "decline"]
    assert list(requests(panel, "running_total").values())[2:] == [10000.5, 10100.5]
    assert refusal(panel.publish()) == (409, "prize_undecided")
    assert refusal(panel.decide("fund", "kite")) == (409, "has_budget")


def test_focus_aims_at_the_line(world, panel):
    [contest] = Workload(world.round).contests()
    assert (contest.key, contest.places) == ("fund", 3)  # 8,000 over a mean of 2,525.


def test_the_panel_funds_in_part_and_its_waiting_list_stays_private(world, panel, client):
    world.change_event(results_detail="winners")
    decision = {"funded": {"kite": None, "loaf": "2500"}, "waitlist": ["buoy"]}
    assert panel.api.put(f"{FUND}/funding", decision).status_code == 204
    panel.publish()
    assert given() == {"kite": 4000, "loaf": 2500}
    page = body(client.get(RESULTS))
    assert ("2,500\xa0EUR" in page, "shared" in page, "Buoy" in page) == (True, False, False)
    reached = {}
    for audience in ["winners", "waitlist", "others"]:
        letter = {
            "audience": audience,
            "subject": "{project}" + ": {prize}" * (audience == "winners"),
        }
        panel.api.post(f"{API}/announcements", letter)
        reached[audience] = sorted(
            world.event.announcements.first().addressees.values_list("team__external_id", flat=True)
        )
    assert reached == {"winners": ["kite", "loaf"], "waitlist": ["buoy"], "others": ["mend"]}
    [letter] = Api(world.rival).get(f"{API}/my/announcements").json()["results"]
    assert letter["subject"] == "Loaf: Fund (2,500\xa0EUR)"

    panel.api.put(f"{FUND}/funding", {"funded": {"kite": None, "loaf": None}})
    assert [n["code"] for n in Api().get(f"{API}/results").json()["notices"]] == ["outdated"]
    panel.publish(reason="More was left")
    assert given()["loaf"] == 3000.5


@pytest.mark.parametrize(
    ("funded", "error"),
    [
        ({"kite": None, "buoy": None, "loaf": None}, "This is 2,000.50\xa0EUR over the budget."),
        ({"kite": "4001"}, "Kite asked for less than that."),
        ({"kite": "0"}, "Give an amount for Kite."),
        ({"mend": None}, "This goes against the scores"),
    ],
)
def test_a_decision_that_does_not_add_up_is_refused(panel, funded, error):
    assert error in panel.api.put(f"{FUND}/funding", {"funded": funded}).json()["detail"]


def test_the_budget_cannot_fall_below_what_is_given(panel):
    panel.api.put(f"{FUND}/funding", {"funded": {"kite": None}})
    lower = panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "3999"})
    assert list(lower.json()["errors"]) == ["total"]


def test_a_lottery_is_logged_before_its_draw_is_drawn_once_and_can_be_repeated(world, panel):
    pool = {"funded": {"kite": None}, "pool": {"buoy": None, "loaf": None}}
    assert refusal(panel.api.post(f"{FUND}/lottery/draw")) == (409, "no_lottery")
    fixed = panel.api.put(f"{FUND}/lottery", pool).json()
    assert (fixed["seed"], world.log()[-1].data["digest"]) == ("", fixed["digest"])
    assert refusal(panel.api.put(f"{FUND}/funding", {"funded": {}})) == (409, "pool_fixed")

    drawn = panel.api.post(f"{FUND}/lottery/draw").json()
    lucky, other = sorted(
        pool["pool"], key=lambda id: hashlib.sha256(f"{drawn['seed']} {id}".encode()).hexdigest()
    )
    assert drawn["order"] == [lucky, other]
    assert requests(panel, "verdict") == {
        "kite": "fund",
        lucky: "fund",
        other: "waitlist",
        "mend": "decline",
    }
    again = [
        panel.api.post(f"{FUND}/lottery/draw"),
        panel.api.delete(f"{FUND}/lottery"),
        panel.api.put(f"{FUND}/lottery", pool),
        panel.api.delete(FUND),
    ]
    assert [refusal(answer)[1] for answer in again] == [
        "lottery_drawn",
        "lottery_drawn",
        "has_lottery",
        "in_use",
    ]
    overruled = panel.api.put(f"{FUND}/funding", {"funded": {"kite": None, other: None}})
    assert list(overruled.json()["errors"]) == ["reason"]
    assert "A lottery decided among the 2" in panel.publish().json()["awards"][0]["reason"]


def test_the_question_before_a_draw_gives_nothing_of_it_away(world, panel):
    panel.api.put(f"{FUND}/lottery", {"funded": {}, "pool": {"buoy": None, "loaf": None}})
    browser = signed_in(world.organizer)
    asked = {
        browser.post("/admin/event/hack/prizes/fund/lottery/").context["asked"].digest
        for _ in range(8)
    }
    assert len(asked) == 1
    assert panel.api.get(f"{FUND}/lottery").json()["seed"] == ""
