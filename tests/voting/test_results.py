import random
import re

import pytest
from django.utils import timezone

from evenhand.results.services.publishing import publish_round
from events.models import User
from judging.services.runs import rank_round
from submissions.models import Membership
from submissions.services.projects import retract_project
from tests.factories import UserFactory
from tests.results.panel import BOARD, RESULTS, Panel
from tests.voting.polling import PAGE, TALLY, VOTE, cast, close_vote, open_vote, stuff
from tests.world import API, Api, body, refusal, signed_in
from voting.counting import VoteCount


def published(world, **options):
    close_vote(world)
    assert Api(world.organizer).post(f"{VOTE}/publish", options).status_code == 201
    return Api().get(TALLY).json()


def winners(tally):
    return [(win["project"], win["shared"], win["narrow"]) for win in tally["awards"]]


def test_the_tally_is_the_organizers_alone_until_it_is_published(world):
    open_vote(world)
    stuff(world, 9, choices={"kite": 1})
    others = [Api(), Api(world.participant), Api(world.judge), Api(world.other_organizer)]
    assert refusal(Api(world.organizer).post(f"{VOTE}/publish")) == (409, "voting_open")
    close_vote(world)
    for path in (TALLY, f"{TALLY}.csv"):
        assert [other.get(path).status_code for other in others] == [401, 403, 403, 403]
    tally = published(world)
    assert (tally["version"], tally["ballots"], winners(tally)) == (1, 9, [("kite", False, False)])
    assert body(Api().get(f"{TALLY}.csv")).splitlines()[1] == "1,kite,Kite,9,9,9,6,True"


@pytest.mark.parametrize(
    ("kite", "loaf", "options", "expected", "headline"),
    [
        (30, 10, {}, [("kite", False, False)], "more than chance"),
        (12, 10, {}, [("kite", False, True)], "too little to mean anything"),
        (12, 10, {"share_narrow": True}, [("kite", True, False), ("loaf", True, False)], "little"),
        (10, 10, {}, [("kite", True, False), ("loaf", True, False)], "a tie"),
    ],
)
def test_a_small_lead_is_shown_as_one(world, client, kite, loaf, options, expected, headline):
    open_vote(world)
    stuff(world, kite, choices={"kite": 1})
    stuff(world, loaf, choices={"loaf": 1})
    assert winners(published(world, **options)) == expected
    assert headline in body(client.get(PAGE, follow=True))


@pytest.mark.parametrize("most", [1, 3])
def test_equally_liked_projects_seem_apart_one_time_in_twenty_at_most(most):
    chance = random.Random(most)

    def apart():
        count = VoteCount({chance.choice("ab"): chance.randint(1, most)} for _ in range(100))
        return count.is_clear(*count.order)

    assert 0.02 < sum(apart() for _ in range(2000)) / 2000 <= 0.055


def test_prizes_go_down_the_order(world):
    open_vote(world)
    world.event.prizes.update(places=2)
    world.event.prizes.create(name="Next", kind="community")
    for project, votes in {"kite": 9, "loaf": 5, "mend": 5, "buoy": 2}.items():
        stuff(world, votes, choices={project: 1})
    assert [(w["prize_name"], w["project"], w["shared"]) for w in published(world)["awards"]] == [
        ("People's choice", "kite", True),
        ("People's choice", "loaf", True),
        ("People's choice", "mend", True),
        ("Next", "buoy", False),
    ]


def test_the_choice_to_share_shows_at_once_and_lasts_through_a_correction(world):
    open_vote(world)
    stuffed = stuff(world, 12, choices={"kite": 1})
    stuff(world, 10, choices={"loaf": 1})
    close_vote(world)
    page = signed_in(world.organizer).post("/admin/event/hack/vote/", {"share": "yes"}, follow=True)
    assert [win.title for win in page.context["tally"].wins] == ["Kite", "Loaf"]
    organizer = Api(world.organizer)
    organizer.post(f"{VOTE}/publish")
    organizer.post(f"{VOTE}/verdicts", {"kind": "void", "ballots": stuffed[:1], "reason": "Twice"})
    organizer.post(f"{VOTE}/publish", {"reason": "One ballot was void"})
    assert winners(Api().get(TALLY).json()) == [("kite", True, False), ("loaf", True, False)]


def test_a_refused_correction_does_not_store_its_choice_to_share(world):
    open_vote(world)
    stuff(world, 12, choices={"kite": 1})
    stuff(world, 10, choices={"loaf": 1})
    published(world)
    log = world.log()
    refused = Api(world.organizer).post(f"{VOTE}/publish", {"share_narrow": True})
    assert (list(refused.json()["errors"]), world.log()) == (["reason"], log)


def test_a_tally_gets_a_notice_when_a_team_takes_back_an_entry_that_it_lists(world, client):
    open_vote(world)
    stuff(world, 9, choices={"loaf": 1})
    stuff(world, 2, choices={"kite": 1})
    published(world)
    later = {"until": "2099-01-01T00:00:00Z", "reason": "Flood"}
    Api(world.organizer).put(f"{API}/teams/kite/extension", later)
    retract_project(world.access(world.participant))
    assert "so they may be corrected" in body(client.get("/events/hack/results/"))


def test_a_disqualified_peoples_choice_gets_a_notice_and_loses_its_link(world, client):
    open_vote(world)
    stuff(world, 9, choices={"kite": 1})
    published(world)
    ruling = {"project": "kite", "kind": "disqualify", "reason": "Private"}
    Api(world.organizer).post(f"{API}/rulings", ruling)
    for path in ["/events/hack/results/", f"{PAGE}results/"]:
        page = body(client.get(path))
        assert "still listed in this version: Kite." in page
        assert "/projects/kite/" not in page


@pytest.mark.parametrize(
    ("detail", "shown"),
    [("all", ["kite", "loaf", "mend"]), ("leaders", ["kite", "loaf"]), ("winners", [])],
)
def test_the_public_tally_goes_as_far_down_as_the_results_do(world, client, detail, shown):
    world.change_event(results_detail=detail)
    open_vote(world)
    for project, votes in {"kite": 30, "loaf": 28, "mend": 2}.items():
        stuff(world, votes, choices={project: 1})
    assert [row["id"] for row in published(world)["results"]] == shown
    assert len(body(Api().get(f"{TALLY}.csv")).splitlines()) == 1 + len(shown)
    assert ("Mend" in body(client.get(f"{PAGE}results/"))) == (detail == "all")


def test_a_correction_is_a_new_version_with_its_reason(world, client):
    open_vote(world)
    stuffed, organizer = stuff(world, 5, choices={"kite": 1}), Api(world.organizer)
    stuff(world, 2, choices={"loaf": 1})
    first = published(world)
    assert organizer.post(f"{VOTE}/publish").json()["version"] == 1
    organizer.post(f"{VOTE}/verdicts", {"kind": "void", "ballots": stuffed, "reason": "A script"})
    assert Api().get(TALLY).json() == first
    assert list(organizer.post(f"{VOTE}/publish").json()["errors"]) == ["reason"]
    organizer.post(f"{VOTE}/publish", {"reason": "Stuffing came to light"})
    second = Api().get(TALLY).json()
    assert (second["version"], second["voided"], winners(second)[0][0]) == (2, 5, "loaf")
    assert "Stuffing came to light" in body(client.get(f"{PAGE}results/"))


def test_votes_for_a_team_that_one_joins_later_or_hides_from_are_struck_out(world):
    world.change_event(blind_judging=True)
    open_vote(world)
    late = world.person("late", "participant")
    proven = {"email": "rival@people.example", "verified_at": timezone.now()}
    User.objects.filter(pk=world.rival.user_id).update(**proven)
    cast(Api(late), mend=1, buoy=1)
    Membership.objects.create(team=world.mend.team, person=late)
    # A refusal would have told a judge whose address this is.
    assert cast(Api(UserFactory(email="rival+x@people.example")), loaf=1).status_code == 200
    assert [row["id"] for row in published(world)["results"]] == ["buoy"]


def test_the_vote_feeds_its_own_prize_and_never_the_judges_ranking(world, client):
    organizer = world.access(world.organizer)
    before = rank_round(organizer, round_id="main")
    open_vote(world)
    stuff(world, 20, choices={"loaf": 1})
    published(world)
    assert "People&#x27;s choice" in body(client.get("/events/hack/results/"))
    run = rank_round(world.access(world.organizer), round_id="main")
    assert run.result_hash == before.result_hash
    publish_round(organizer, round_id="main", number=run.number)
    assert Api().get(f"{API}/results").json()["awards"] == []
    assert "People&#x27;s choice" in body(client.get("/events/hack/results/"))


@pytest.mark.parametrize(("kite", "tag"), [(30, "Decided"), (12, "Narrow lead")])
def test_the_board_does_not_call_a_narrow_lead_decided(world, kite, tag):
    open_vote(world)
    stuff(world, kite, choices={"kite": 1})
    stuff(world, 10, choices={"loaf": 1})
    close_vote(world)
    page = signed_in(world.organizer).get(BOARD).text
    assert re.findall(r'<span class="tag \w+">([^<]+)</span>\s*</h2>', page) == [tag]


def test_the_votes_page_has_the_votes_notices_and_not_the_judges(world):
    def notices(path):
        page = signed_in(world.participant).get(path, follow=True).text
        return [text for text in ("may be corrected", "were corrected", "reopened") if text in page]

    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first")
    open_vote(world)
    stuffed = stuff(world, 9, choices={"loaf": 1})
    close_vote(world)
    panel.publish()
    panel.decide("first", "buoy", reason="It ran live")
    assert (notices(RESULTS), notices(PAGE)) == (["may be corrected"], [])
    panel.publish(reason="The panel met")
    panel.api.post(f"{API}/rounds/main/reopen", {"reason": "A late review"})
    assert (notices(RESULTS), notices(PAGE)) == (["were corrected", "reopened"], [])

    panel.api.post(f"{VOTE}/verdicts", {"kind": "void", "ballots": stuffed[:1], "reason": "Twice"})
    assert notices(PAGE) == ["may be corrected"]
    panel.api.post(f"{VOTE}/publish", {"reason": "One ballot was void"})
    assert notices(PAGE) == ["were corrected"]
