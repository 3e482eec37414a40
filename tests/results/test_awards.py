import csv
import re

import pytest

from events.models import Role
from judging.models import Review
from tests.factories import make_project, make_review
from tests.world import API, FULL_MARKS, ROUND, Api, body, refusal, signed_in

BOARD = "/admin/event/hack/awards/"
MARKS = {"kite": 5, "loaf": 3, "mend": 3, "buoy": 1}


@pytest.fixture
def organizer(world):
    """Six judges agree: kite is clearly first, loaf and mend are level, and buoy is last."""
    Review.objects.all().delete()
    for seat in range(6):
        judge = world.person(f"judge-{seat}", Role.JUDGE, tracks=[world.land, world.sea])
        for project in world.event.projects.all():
            mark = MARKS[project.external_id]
            wobble = mark + (seat + project.pk) % 2 * (1 if mark < 5 else -1)
            feedback = f"About {project.external_id}, {6 - seat}"
            make_review(
                world.round,
                judge,
                project,
                [mark, mark, wobble],
                feedback=feedback,
                comment="Secret",
            )
    return Api(world.organizer)


def prize(world, key, **fields):
    return world.event.prizes.create(external_id=key, name=key.title(), **fields)


def rank(api, round=ROUND):
    return f"{round}/runs/{api.post(f'{round}/runs').json()['number']}"


def proposed(api, run, part="winners"):
    found = api.get(f"{run}/awards").json()["results"]
    return {proposal["prize"]: sorted(c["id"] for c in proposal[part]) for proposal in found}


def published():
    awards = Api().get(f"{API}/awards").json()["results"]
    return sorted((a["prize"], a["project"], a["shared"], a["reason"]) for a in awards)


def test_each_kind_of_prize_is_proposed_from_its_own_entrants(world, organizer):
    prize(world, "best")
    prize(world, "sea", kind="track", track=world.sea)
    world.loaf.prizes.add(prize(world, "green", kind="opt_in"))
    prize(world, "unwanted", kind="opt_in")
    run = rank(organizer)
    assert proposed(organizer, run) == {
        "best": ["kite"],
        "sea": ["buoy"],
        "green": ["loaf"],
        "unwanted": [],
    }
    assert refusal(Api().get(f"{API}/awards")) == (401, "results_not_published")
    organizer.post(f"{run}/publish")
    rows = csv.DictReader(body(organizer.get(f"{API}/awards.csv")).splitlines())
    assert next((row["prize"], row["members"]) for row in rows) == ("Best", world.participant.email)


def test_a_prize_rolls_down_past_a_teams_limit_and_a_disqualification(world, organizer):
    prize(world, "best")
    green = prize(world, "green", kind="opt_in")
    green.projects.add(world.kite, world.buoy)
    world.change_event(max_prizes_per_team=1)
    run = rank(organizer)
    assert proposed(organizer, run) == {"best": ["kite"], "green": ["buoy"]}
    assert proposed(organizer, run, "passed_over")["green"] == ["kite"]
    for project in ("kite", "mend"):
        organizer.post(f"{API}/rulings", {"project": project, "kind": "disqualify", "reason": "x"})
    organizer.post(f"{rank(organizer)}/publish")
    assert published() == [("best", "loaf", False, ""), ("green", "buoy", False, "")]


def test_a_tie_at_the_line_holds_up_publishing_until_it_is_decided_with_a_reason(
    world, organizer, client
):
    prize(world, "best", places=2)
    run = rank(organizer)
    assert proposed(organizer, run, "tied") == {"best": ["loaf", "mend"]}
    assert refusal(organizer.post(f"{run}/publish")) == (409, "tie_undecided")
    assert not world.round.publications.exists()
    tie = f"{run}/awards/best"
    assert list(organizer.put(tie, {"chosen": ["mend"]}).json()["errors"]) == ["reason"]
    assert list(organizer.put(tie, {"chosen": ["buoy"], "reason": "x"}).json()["errors"]) == [
        "chosen"
    ]
    organizer.put(tie, {"chosen": ["mend"], "reason": "Its demo ran live"})
    organizer.post(f"{run}/publish")
    assert published() == [
        ("best", "kite", False, ""),
        ("best", "mend", False, "Its demo ran live"),
    ]
    assert "Its demo ran live" in body(client.get("/events/hack/results/"))
    assert refusal(organizer.delete(tie)) == (403, "results_published")


def test_a_tied_prize_can_be_shared_in_the_admin(world, organizer):
    prize(world, "best", places=2)
    run = rank(organizer)
    form = {"prize": "best", "winners": ["kite", "loaf", "mend"], "action": "give"}
    signed_in(world.organizer).post(BOARD, form)
    organizer.post(f"{run}/publish")
    assert [award[1:3] for award in published()] == [
        ("kite", True),
        ("loaf", True),
        ("mend", True),
    ]


def test_sharing_cannot_take_a_team_past_its_limit(world, organizer):
    prize(world, "best", places=2)
    world.change_event(max_prizes_per_team=1)
    world.event.projects.filter(pk=world.mend.pk).update(team=world.loaf.team)
    run = rank(organizer)
    assert refusal(organizer.put(f"{run}/awards/best", {"chosen": ["loaf", "mend"]})) == (
        409,
        "over_prize_limit",
    )


def test_the_limit_counts_what_another_round_has_given(world, organizer):
    prize(world, "best")
    prize(world, "green", kind="opt_in").projects.add(world.kite, world.buoy)
    world.change_event(max_prizes_per_team=1)
    values = {
        "name": "Sponsor",
        "scope": "prizes",
        "prizes": ["green"],
        "all_judges": False,
        "judges": ["judge"],
    }
    sponsor = f"{API}/rounds/{organizer.post(f'{API}/rounds', values).json()['id']}"
    organizer.post(f"{sponsor}/assignments")
    for project, mark in [("kite", 5), ("buoy", 1)]:
        Api(world.judge).put(
            f"{sponsor}/reviews/{project}", {"marks": dict.fromkeys(FULL_MARKS, mark)}
        )
    organizer.post(f"{rank(organizer)}/publish")
    organizer.post(f"{rank(organizer, sponsor)}/publish")
    assert [award[:2] for award in published()] == [("best", "kite"), ("green", "buoy")]
    assert Api().get(f"{API}/results?round={sponsor.split('/')[-1]}").json()["count"] == 2


def test_a_scorecard_has_the_teams_own_anonymous_feedback_and_stays_as_published(world, organizer):
    team, cards = Api(world.participant), f"{API}/my/scorecards"
    assert team.get(cards).json()["count"] == 0
    organizer.post(f"{ROUND}/exclusions", {"judge": "judge-0", "reason": "x"})
    organizer.post(f"{rank(organizer)}/publish")
    (card,) = team.get(cards).json()["results"]
    assert card["feedback"] == [f"About kite, {n}" for n in range(1, 6)]
    assert card["criteria"][0] == {"label": "Impact", "high": 5, "mean": 5, "everyone": 3}
    page = body(signed_in(world.participant).get("/events/hack/scorecard/"))
    assert ("About kite, 1" in page, "Secret" in page, "Judge-" in page) == (True, False, False)

    organizer.post(f"{ROUND}/reopen", {"reason": "A mistake"})
    world.round.reviews.update(feedback="Rewritten")
    assert team.get(cards).json()["results"] == [card]
    organizer.post(f"{rank(organizer)}/publish")
    versions = [
        (c["version"], c["replaced"], c["feedback"][0]) for c in team.get(cards).json()["results"]
    ]
    assert versions == [(2, False, "Rewritten"), (1, True, "About kite, 1")]

    organizer.post(f"{ROUND}/reopen", {"reason": "Another"})
    organizer.post(f"{rank(organizer)}/publish")
    page = body(signed_in(world.participant).get("/events/hack/scorecard/"))
    assert (page.count("Rewritten"), page.count("About kite, 1")) == (5, 1)


def test_a_scorecard_never_shows_one_judges_marks(world, organizer):
    lone = make_project(world.land, "lone", members=[world.person("solo", Role.PARTICIPANT)])
    make_review(world.round, world.judge, lone, [1, 2, 3])
    organizer.post(f"{rank(organizer)}/publish")
    (card,) = Api(lone.team.members.get()).get(f"{API}/my/scorecards").json()["results"]
    assert [c["mean"] for c in card["criteria"]] + [card["standing"]["raw"]] == [None] * 4


def test_first_and_second_place_go_to_different_projects(world, organizer):
    for key in ("first", "second"):
        prize(world, key)
    run = rank(organizer)
    assert proposed(organizer, run)["first"] == ["kite"]
    assert proposed(organizer, run, "tied") == {"first": [], "second": ["loaf", "mend"]}


def test_a_decision_lapses_when_its_prize_changes(world, organizer):
    world.change_round(places=2)  # Otherwise the odds follow the prize, and so need a new ranking.
    prize(world, "best", places=2)
    run = rank(organizer)
    organizer.put(f"{run}/awards/best", {"chosen": ["loaf", "mend"]})
    organizer.patch(f"{API}/prizes/best", {"kind": "track", "track": "sea", "places": 1})
    organizer.post(f"{run}/publish")
    assert published() == [("best", "buoy", False, "")]


def test_the_board_keeps_its_ticks_when_refused_and_after_ranking_again(world, organizer):
    def ticked(page):
        return set(re.findall(r'name="winners" value="(\w+)" checked', body(page)))

    prize(world, "best", places=2)
    (other,) = {"loaf", "mend"} - set(proposed(organizer, rank(organizer))["best"])
    client, form = signed_in(world.organizer), {"action": "give", "prize": "best", "reason": ""}
    refused = client.post(BOARD, form | {"winners": ["kite", other]})
    assert (refused.status_code, ticked(refused)) == (400, {"kite", other})
    client.post(BOARD, form | {"winners": ["kite", other], "reason": "Ran live"})
    organizer.post(f"{API}/rulings", {"project": "buoy", "kind": "withdraw", "reason": "x"})
    assert "Out of date" in body(client.get(BOARD))
    assert ticked(client.post(BOARD, {"action": "rank"}, follow=True)) == {"kite", other}


def test_a_prize_is_never_given_twice(world, organizer):
    prize(world, "best")
    organizer.post(f"{rank(organizer)}/publish")
    final = {"name": "Final", "scope": "shortlist", "shortlist": ["buoy"], "prizes": ["best"]}
    assert "Reopen that round first" in organizer.post(f"{API}/rounds", final).json()["detail"]

    organizer.post(f"{ROUND}/reopen", {"reason": "There will be a final"})
    added = organizer.post(f"{API}/rounds", final | {"judges": ["judge"]}).json()
    path = f"{API}/rounds/{added['id']}"
    organizer.post(f"{path}/assignments")
    Api(world.judge).put(f"{path}/reviews/buoy", {"marks": FULL_MARKS})
    organizer.post(f"{rank(organizer, path)}/publish")
    assert published() == [("best", "buoy", False, "")]
