import re

import pytest
from django.utils.html import strip_tags

from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.services.rounds import set_phase
from tests.factories import UserFactory, make_review
from tests.floor.phones import Phone, tap
from tests.results.panel import BOARD, RESULTS, Panel, notices, winners
from tests.voting.polling import close_vote, open_vote, stuff
from tests.world import API, Api, body, refusal, signed_in


@pytest.fixture
def panel(world):
    return Panel(world, kite=5, buoy=4, loaf=3, mend=1)


@pytest.mark.parametrize("order", ["main final", "final main", "at once"])
def test_a_finals_winner_takes_no_second_place_whichever_round_is_published_first(panel, order):
    panel.prizes("first", "second", "third")
    rounds = {"main": "main", "final": panel.final(["first"], kite=2, buoy=5)}
    for name in order.split():
        assert (panel.publish_round(rounds[name]) if name in rounds else panel.publish()).json()
    assert winners() == [("first", "buoy"), ("second", "kite"), ("third", "loaf")]


def test_a_lower_prize_waits_for_the_higher_one_that_could_take_its_winner(world, panel, client):
    panel.prizes("grand")
    panel.prizes("runner-up", is_place=False)
    world.change_event(max_prizes_per_team=1)
    final = panel.final(["grand"], kite=5, buoy=2)
    assert panel.publish_round().json()["awards"] == []
    page = body(client.get(RESULTS))
    assert "Still to come: Final." in page
    assert re.findall(r"/projects/(\w+)/", page.partition("How sure")[0]) == ["buoy", "kite"]
    assert "First results are out" in body(client.get("/"))
    panel.publish_round(final)
    assert winners() == [("grand", "kite"), ("runner-up", "buoy")]
    assert "were corrected" not in body(client.get(RESULTS))


def test_settling_a_lower_tie_first_gives_no_better_project_a_lower_prize(world):
    panel = Panel(world, kite=4, buoy=4, loaf=4, mend=1)
    panel.prizes("first", "second", "third")
    run = f"{API}/rounds/main/runs/{panel.rank()}/awards"
    for prize in ("third", "second", "first"):
        panel.api.put(f"{run}/{prize}", {"chosen": panel.outcome("tied")[prize]})
    outcome = panel.outcome()
    assert sorted(outcome["first"]) == ["buoy", "kite", "loaf"]
    assert (outcome["second"], outcome["third"]) == (["mend"], [])


def test_a_disqualified_finalists_prize_rolls_down_in_one_correction(world, panel, client):
    panel.prizes("first", "second")
    final = panel.final(["first"], kite=2, buoy=5)
    panel.publish()
    panel.disqualify("buoy")
    assert panel.outcome() == {"first": ["kite"], "second": ["loaf"]}
    assert panel.outcome("passed_over")["first"] == ["buoy"]
    assert "still listed in this version: Buoy." in body(client.get(RESULTS))
    assert list(panel.publish().json()["errors"]) == ["reason"]
    assert panel.publish(reason="Built before the event").status_code == 201
    assert winners() == [("first", "kite"), ("second", "loaf")]
    top = body(client.get(RESULTS)).partition('class="winners"')[0]
    assert ("Built before the event" in top, "still listed" in top) == (True, False)
    assert {round.phase for round in world.event.rounds.all()} == {"published"}
    earlier = body(client.get(f"{RESULTS}?round={final}&version=1"))
    assert ("has been replaced" in earlier, "/projects/buoy/" in earlier) == (True, False)


def test_the_results_open_on_the_winners_and_on_the_round_that_decided_the_top_prize(panel, client):
    panel.prizes("first", "second")
    panel.final(["first"], kite=2, buoy=5)
    panel.publish()
    page = body(client.get(RESULTS))
    told = ["First</h2>", "scores in Final", "Second</h2>", "Buoy is clearly ahead", "<table"]
    assert [page.index(words) for words in told] == sorted(page.index(words) for words in told)


def test_overriding_the_scores_takes_a_reason_and_is_called_the_panels_decision(panel, client):
    panel.prizes("first", "second")
    assert list(panel.decide("first", "loaf").json()["errors"]) == ["reason"]
    assert panel.decide("first", "loaf", reason="It ran live").json()["basis"] == "panel"
    assert refusal(panel.decide("second", "loaf", reason="Too")) == (409, "already_placed")
    panel.publish()
    assert winners() == [("first", "loaf"), ("second", "kite")]
    page = body(client.get(RESULTS))
    assert "The panel&#x27;s decision." in page
    assert ("It ran live" in page, "chosen from a tie" in page) == (True, False)


def test_prizes_are_given_shared_and_withheld_without_any_score(world, client):
    panel = Panel(world)
    panel.prizes("spirit", "design", "rookie", decided_by="panel", is_place=False)
    assert refusal(panel.publish()) == (409, "prize_undecided")
    panel.decide("spirit", "kite")
    panel.decide("design", "kite", "loaf")
    panel.decide("rookie", reason="Nobody was new")
    assert panel.publish().status_code == 201
    assert winners() == [("spirit", "kite"), ("design", "kite"), ("design", "loaf")]
    assert "Not awarded" in body(client.get(RESULTS))


def test_only_a_project_that_competes_for_a_prize_can_be_given_it(world, panel):
    panel.prizes("tide", kind="track", track=world.sea)
    panel.disqualify("buoy")
    assert panel.decide("tide", "kite", "buoy", "none", reason="x").json()["errors"]["winners"] == [
        "Kite does not compete for this prize.",
        "Buoy is no longer in the event.",
        "This event has no project none.",
    ]


def test_one_click_follows_the_scores_for_every_close_call(world, client):
    panel = Panel(world, kite=4, buoy=4, loaf=4, mend=1)
    panel.prizes("first", "second")
    panel.rank()
    assert panel.outcome("state") == {"first": "close_call", "second": "waiting"}
    proposed = [(prize, project) for prize, [project] in panel.outcome().items()]
    signed_in(world.organizer).post(BOARD, {"action": "follow"})
    assert [award["close"] for award in panel.publish().json()["awards"]] == [True, True]
    assert winners() == proposed
    assert "a close call" in body(client.get(RESULTS))


def test_the_order_of_the_prizes_decides_which_one_a_team_keeps(world, panel):
    panel.prizes("design", "grand", is_place=False)
    world.change_event(max_prizes_per_team=1)
    panel.rank()
    assert panel.outcome() == {"design": ["kite"], "grand": ["buoy"]}
    signed_in(world.organizer).post(BOARD, {"action": "up", "prize": "grand"})
    assert list(panel.outcome().items()) == [("grand", ["kite"]), ("design", ["buoy"])]


def test_one_publish_takes_in_a_closed_vote_and_counts_it_towards_the_limit(world, panel):
    panel.prizes("first")
    world.change_event(max_prizes_per_team=1)
    open_vote(world)
    stuff(world, 30, choices={"kite": 1})
    stuff(world, 9, choices={"mend": 1})
    close_vote(world)
    panel.publish()
    assert [project for _prize, project in winners()] == ["kite", "mend"]


def test_publishing_waits_for_a_stale_ranking_and_says_where_to_go(world, panel):
    panel.rank()
    panel.disqualify("mend")
    [waiting] = panel.publish().json()["waiting_for"]
    assert (waiting["code"], waiting["url"]) == ("run_stale", f"{BOARD}#rankings")


def test_publishing_waits_for_a_ruling_on_a_conflict_that_arose_after_scoring(world, panel):
    world.event.people.filter(pk=world.participant.pk).update(name="Rhea Voss")
    panel.api.patch(f"{API}/people/judge-0", {"name": "Rhea Voss"})
    assert refusal(panel.publish()) == (409, "conflict_unruled")
    panel.api.post(f"{API}/conflicts", {"judge": "judge-0", "team": "kite", "cleared": True})
    assert panel.publish().status_code == 201


@pytest.mark.parametrize("phase", ["closed", "paused"])
def test_publishing_waits_for_a_ruling_on_held_marks_and_links_to_them(world, panel, phase):
    boss = world.access(world.organizer)
    world.change_round(reviews_per_project=9)
    number_tables(boss)
    set_on_floor(boss, round_id="main", on=True)
    phone = Phone(world, world.judge)
    set_phase(boss, round_id="main", phase=phase)
    assert phone.send(tap("score", phone.at)) == ["held"]
    if phase == "paused":
        set_phase(boss, round_id="main", phase="open")
    assert refusal(panel.publish_round()) == (409, "marks_held")
    [waiting] = panel.publish().json()["waiting_for"]
    organizer = signed_in(world.organizer)
    assert f'href="{waiting["url"]}"' in body(organizer.get(BOARD))
    assert "1 mark is held" in body(organizer.get("/admin/event/hack/rounds/main/"))
    organizer.post(waiting["url"], {"tap": [world.round.taps.get().pk], "accept": ""})
    assert panel.waiting_for() == ["run_stale"]
    panel.rank()
    panel.publish()
    assert sum(row["reviews"] for row in Api().get(f"{API}/results").json()["results"]) == 25


def test_unfinished_assignments_are_mentioned_and_hold_nothing_up(world, panel):
    make_review(world.round, world.judge, world.kite)
    assert [note["code"] for note in panel.api.get(f"{API}/publish").json()["notes"]] == [
        "unfinished"
    ]
    assert panel.publish().status_code == 201


@pytest.mark.parametrize("own", ["organizer+hack@people.example", "root+hack@people.example"])
def test_an_organizer_on_a_team_has_to_be_acknowledged_and_the_results_say_so(
    world, panel, client, own
):
    UserFactory(email="root@people.example", is_superuser=True)
    world.event.people.filter(pk=world.participant.pk).update(email=own)
    assert refusal(panel.publish()) == (409, "organizer_on_team")
    panel.api.put(f"{API}/disclosures/kite")
    panel.publish()
    assert "organizer or site admin is on the team of Kite" in body(client.get(RESULTS))


def test_the_button_publishes_only_the_winners_that_its_page_showed(panel):
    panel.prizes("first")
    panel.rank()
    seen = panel.api.get(f"{API}/publish").json()["fingerprint"]
    panel.decide("first", "mend", reason="A colleague did this")
    assert refusal(panel.publish(fingerprint=seen)) == (409, "winners_changed")


def test_the_previews_are_what_a_visitor_and_a_team_then_see(world, panel, client):
    def shown(page):
        main = body(page).partition("<h1>")[2].partition("About these results")[0]
        return strip_tags(main.partition("</main>")[0]).split()

    panel.prizes("first")
    panel.rank()
    organizer = signed_in(world.organizer)
    previews = [shown(organizer.get(f"{BOARD}preview/{page}")) for page in ("", "team/")]
    assert refusal(Api().get(f"{API}/results")) == (401, "results_not_published")
    panel.publish()
    scorecard = signed_in(world.participant).get("/events/hack/scorecard/")
    assert previews[0] == shown(client.get(RESULTS))
    assert previews[1] == shown(scorecard)


@pytest.mark.parametrize(
    ("detail", "shown"),
    [("all", ["kite", "buoy", "loaf", "mend"]), ("leaders", ["kite"]), ("winners", [])],
)
def test_the_results_go_as_far_down_as_the_organizers_chose(world, panel, detail, shown):
    panel.prizes("first")
    world.change_event(results_detail=detail)
    panel.publish()
    results = Api().get(f"{API}/results").json()
    assert [row["id"] for row in results["results"]] == shown
    assert ("Kite" in results["headline"]) == bool(shown)


@pytest.mark.parametrize(("told", "rank"), [(True, 3), (False, None)])
def test_a_team_gets_its_feedback_with_or_without_its_rank(world, panel, told, rank):
    world.change_event(results_detail="winners", teams_see_rank=told)
    panel.publish()
    [card] = Api(world.rival).get(f"{API}/my/scorecards").json()["results"]
    assert (card["standing"]["rank"], card["criteria"][0]["mean"]) == (rank, 3)


def test_a_stale_ranking_keeps_its_notice_when_another_round_adds_to_its_prizes(panel):
    panel.prizes("first", "second")
    final = panel.final(["first"], kite=2, buoy=5)
    panel.publish_round()
    panel.api.post(f"{API}/conflicts", {"judge": "judge-0", "team": "loaf"})
    panel.publish_round(final)
    results = Api().get(f"{API}/results?round=main").json()
    assert (results["version"], [n["code"] for n in results["notices"]]) == (2, ["outdated"])


def test_a_merged_entry_has_one_limit_and_one_scorecard_whichever_copy_is_named(world, panel):
    panel.prizes("spirit", decided_by="panel", is_place=False)
    panel.prizes("first")
    world.change_event(max_prizes_per_team=1)
    merge = {"project": "buoy", "other": "kite", "kind": "merge", "reason": "Sent twice"}
    panel.api.post(f"{API}/rulings", merge)
    panel.decide("spirit", "buoy")
    panel.publish()
    assert winners() == [("spirit", "buoy"), ("first", "loaf")]
    [card] = Api(world.participant).get(f"{API}/my/scorecards").json()["results"]
    assert card["awards"] == ["Spirit"]


def test_an_old_ranking_shows_no_project_beside_the_reason_for_another(world):
    panel = Panel(world, kite=5, buoy=3, loaf=3, mend=1)
    panel.prizes("first")
    old = f"{API}/rounds/main/runs/{panel.rank()}/awards"
    panel.disqualify("kite")
    new = f"{API}/rounds/main/runs/{panel.rank()}/awards"
    panel.api.put(f"{new}/first", {"chosen": ["loaf"], "reason": "Loaf ran live"})
    for path in (old, new):
        [shown] = panel.api.get(path).json()["results"]
        assert [winner["id"] for winner in shown["winners"]] == ["loaf"]
        assert shown["decision"] == {"chosen": ["loaf"], "reason": "Loaf ran live"}


@pytest.mark.parametrize("settled", ["in the scores' order", "by sharing"])
def test_a_settled_close_call_gets_a_notice_once_a_better_project_may_have_the_prize(
    world, settled
):
    panel = Panel(world, kite=5, buoy=3, loaf=3, mend=1)
    panel.prizes("grand", "design", is_place=False)
    world.change_event(max_prizes_per_team=1)
    tie = f"{API}/rounds/main/runs/{panel.rank()}/awards/design"
    if settled == "by sharing":
        panel.api.put(tie, {"chosen": ["buoy", "loaf"]})
    panel.api.post(f"{API}/outcome/close-calls")
    panel.publish()
    panel.api.patch(API, {"name": "Harbour Hack 2"})
    assert notices() == []
    panel.api.patch(API, {"max_prizes_per_team": None})
    assert notices() == ["outdated"]


def test_a_prize_waits_if_a_higher_close_call_could_set_a_rival_free(world):
    panel = Panel(world, kite=4, buoy=4, loaf=1, mend=1)
    panel.rank()
    panel.prizes("first", "second")
    [leader], [rival] = panel.outcome().values()
    final = panel.final(["first"], **{rival: 4, "mend": 4})
    panel.rank(final)
    assert panel.outcome() == {"first": [rival], "second": [leader]}
    assert panel.outcome("state") == {"first": "close_call", "second": "waiting"}


def test_confirming_a_finalist_leaves_the_prizes_that_the_final_could_not_change(panel):
    panel.prizes("first", "second")
    panel.final(["first"], buoy=5, loaf=2)
    panel.publish_round()
    panel.decide("first", "buoy")
    assert (winners(), notices()) == ([("second", "kite")], [])
