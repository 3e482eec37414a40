import pytest

from judging.engine import fit
from judging.engine.allocation import Contest, Proposal, propose_awards
from tests.engine.allocation.cases import ranking_of

CLEAR = {"p": 9, "q": 7, "r": 5, "s": 3, "t": 1}
CLOSE = {"p": 9, "q": 7.04, "r": 7.02, "s": 7, "t": 1}
PRIZES = [Contest("overall", 2), Contest("side", 1, ["t", "r", "p"])]


def propose(field=CLEAR, contests=PRIZES, **options):
    return propose_awards(ranking_of(field), contests, **{"teams": {}, "limit": 1} | options)


def test_without_a_limit_the_best_entrants_win_everything():
    assert propose(limit=None) == [
        Proposal("overall", ["p", "q"], [], []),
        Proposal("side", ["p"], [], []),
    ]


def test_a_later_prize_rolls_down_past_a_team_at_its_limit():
    assert propose()[1] == Proposal("side", ["r"], [("p", "limit")], [])


def test_the_limit_is_per_team_and_holds_within_a_prize():
    overall, side = propose(teams={"p": 1, "q": 1})
    assert overall == Proposal("overall", ["p", "r"], [("q", "limit")], [])
    assert side.winners == ["t"]


def test_places_roll_down_past_ineligible_and_unranked_projects():
    ranking = ranking_of(CLEAR, unranked=["q"], entries=["new"])
    proposals = propose_awards(ranking, PRIZES[:1], teams={}, limit=1, ineligible=["p", "t"])
    assert proposals == [Proposal("overall", ["r", "s"], [("p", "ineligible")], [])]


def test_places_stay_empty_when_the_entrants_run_out():
    assert propose(contests=[Contest("side", 3, ["s"])])[0].winners == ["s"]
    nothing = propose_awards(fit([], [], []), PRIZES[:1], teams={}, limit=1)
    assert nothing == [Proposal("overall", [], [], [])]


def test_a_decision_on_a_later_prize_counts_against_an_earlier_one():
    assert propose(fixed={"side": ["p"]}) == [
        Proposal("overall", ["q", "r"], [("p", "limit")], []),
        Proposal("side", ["p"], [], []),
    ]


@pytest.mark.parametrize("decision", [[], ["s"], ["p", "q", "r"]])
def test_a_decision_may_withhold_or_share_a_prize_and_ends_its_tie(decision):
    overall, _ = propose(CLOSE, fixed={"overall": decision})
    assert overall == Proposal("overall", decision, [], [])


def test_a_decided_winner_who_is_disqualified_is_replaced():
    overall, _ = propose(fixed={"overall": ["s", "t"]}, ineligible=["s"])
    assert overall == Proposal("overall", ["t", "p"], [("s", "ineligible")], [])


def test_a_tie_names_both_sides_of_the_line_with_their_chances():
    (overall,) = propose(CLOSE, [Contest("overall", 3)])
    chance = ranking_of(CLOSE).chance_to_beat
    assert overall.winners == ["p", "q", "r"]
    assert overall.tied == [("q", chance("q", "r")), ("r", 0.5), ("s", chance("s", "r"))]


def test_a_tie_among_the_winners_is_no_tie_at_the_line():
    assert propose(CLOSE, [Contest("overall", 4)])[0].tied == []


@pytest.mark.parametrize(
    ("options", "tied"),
    [
        ({"ineligible": ["r"]}, ["q", "s"]),
        ({"teams": {"p": 1, "r": 1}}, ["q", "s"]),
        ({"teams": {"q": 1, "r": 1}}, ["q", "r", "s"]),
    ],
)
def test_only_a_project_that_could_take_the_place_is_tied_for_it(options, tied):
    overall, _ = propose(CLOSE, **options)
    assert [project for project, _ in overall.tied] == tied


def test_bad_input_is_refused_with_its_cause():
    with pytest.raises(ValueError, match="limit must be at least 1"):
        propose(limit=0)
    with pytest.raises(ValueError, match="prize 'other'"):
        propose(fixed={"other": ["p"]})
    with pytest.raises(ValueError, match="places must be at least 1"):
        Contest("side", 0)
