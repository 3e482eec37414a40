from collections import Counter
from datetime import timedelta
from functools import partial

import numpy as np
import pytest
from django.utils import timezone
from scipy.stats import chisquare

from evenhand.core.times import override_request_time
from evenhand.results.services.publishing import publish_vote
from tests.concurrency import at_once
from tests.factories import UserFactory, make_project
from tests.voting.polling import BALLOT, PAGE, by_mail, cast, close_vote, open_vote, votes_of
from tests.world import Api, World, body, refusal, signed_in
from voting.counting import cost
from voting.models import Code
from voting.services import ballots
from voting.services.admission import spend_code
from voting.services.polls import close_poll, issue_codes
from voting.shuffle import shuffled
from voting.voters import Origin, Voter, require_voter


def test_a_fixed_ballot_has_so_many_single_votes_and_can_be_changed(world):
    open_vote(world, budget=2)
    voter = Api(world.stranger)
    assert cast(voter, kite=1, loaf=1).json() == {
        "votes": {"kite": 1, "loaf": 1},
        "spent": 2,
        "left": 0,
    }
    assert refusal(voter.patch(BALLOT, {"votes": {"mend": 1}})) == (400, "over_budget")
    assert refusal(cast(voter, kite=2)) == (400, "invalid")
    voter.patch(BALLOT, {"votes": {"mend": 1, "kite": 0}})
    assert votes_of(world) == {"loaf": 1, "mend": 1}
    cast(voter)
    assert votes_of(world) == {}


def test_n_quadratic_votes_cost_n_squared(world):
    open_vote(world, method="quadratic", budget=10)
    voter = Api(world.stranger)
    assert cast(voter, kite=3, loaf=1).json()["left"] == 0
    assert refusal(cast(voter, kite=3, loaf=2)) == (400, "over_budget")
    assert votes_of(world) == {"kite": 3, "loaf": 1}


@pytest.mark.parametrize("votes", [{"kite": -1}, {"kite": 0.5}, {"nothing": 1}, {"a\0": 1}, []])
def test_a_malformed_ballot_is_refused_whole(world, votes):
    open_vote(world)
    assert refusal(Api(world.stranger).put(BALLOT, {"votes": votes})) == (400, "invalid")
    assert not world.event.ballots.exists()


def test_late_is_told_before_malformed(world):
    open_vote(world)
    voter = Api(world.stranger)
    cast(voter, kite=1)
    close_vote(world)
    assert refusal(voter.put(BALLOT, {"votes": "?"})) == (403, "voting_closed")
    assert "Voting has closed" in body(signed_in(world.stranger).post(PAGE, {"set": "?"}))
    assert voter.get(BALLOT).json()["votes"] == {"kite": 1}


def test_voting_waits_for_the_gallery(world):
    world.open_submissions()
    open_vote(world, closes_at=timezone.now() + timedelta(days=2))
    assert refusal(cast(Api(world.stranger), kite=1)) == (403, "voting_not_open")
    assert refusal(Api(world.stranger).get(f"{BALLOT}/projects")) == (403, "voting_not_open")
    assert "Kite" not in body(signed_in(world.stranger).get(PAGE))


def test_nobody_votes_for_their_own_team_by_account_or_by_alias(world):
    open_vote(world)
    alias = UserFactory(email="participant+fan@people.example")
    for who in (world.participant, alias):
        assert refusal(cast(Api(who), kite=1)) == (400, "own_team")
    assert cast(Api(world.participant), loaf=1).status_code == 200


def test_nor_by_mail(world, mailing):
    open_vote(world, "email")
    assert refusal(cast(by_mail("Participant+x@people.example"), kite=1)) == (400, "own_team")


def test_a_project_that_leaves_stops_counting_and_can_be_taken_back(world):
    open_vote(world)
    voter = Api(world.stranger)
    cast(voter, kite=1, loaf=1)
    world.event.projects.filter(external_id="kite").update(status="disqualified")
    assert voter.patch(BALLOT, {"votes": {"mend": 1}}).status_code == 200
    assert votes_of(world) == {"loaf": 1, "mend": 1}
    assert voter.patch(BALLOT, {"votes": {"kite": 0}}).json()["left"] == 1
    assert refusal(cast(voter, kite=1)) == (400, "invalid")


def test_votes_for_a_merged_copy_count_once_for_the_original(world):
    open_vote(world)
    cast(Api(world.stranger), mend=1, buoy=1)
    cast(Api(world.judge), buoy=1)
    world.event.projects.filter(external_id="buoy").update(duplicate_of=world.mend)
    assert votes_of(world) == {"mend": 2}


def test_the_rate_limit_binds_one_voter_alone(world, monkeypatch, freeze):
    open_vote(world)
    freeze(timezone.now())
    monkeypatch.setattr(ballots, "CHANGES_PER_MINUTE", 2)
    voter = Api(world.stranger)
    assert [cast(voter, kite=n).status_code for n in (1, 1, 0, 1)] == [200, 200, 200, 429]
    assert cast(Api(world.judge), kite=1).status_code == 200


def test_the_page_works_without_its_script(world):
    open_vote(world, budget=1)
    browser = signed_in(world.stranger)
    assert browser.post(f"{PAGE}?q=k", {"set": "kite 1"})["Location"] == f"{PAGE}?q=k#title-kite"
    refused = browser.post(PAGE, {"set": "loaf 1"})
    assert (refused.status_code, "Take one back first" in body(refused)) == (400, True)
    assert votes_of(world) == {"kite": 1}


def test_each_voter_has_an_order_of_their_own_that_holds_across_pages_and_searches(world):
    for number in range(30):
        make_project(world.sea, f"raft-{number}")
    open_vote(world)

    def order(who, query=""):
        return [card["id"] for card in Api(who).get(f"{BALLOT}/projects?{query}").json()["results"]]

    whole = order(world.stranger)
    assert len(set(whole)) == 34
    assert whole != order(world.judge)
    assert [id for n in (1, 2) for id in order(world.stranger, f"page_size=20&page={n}")] == whole
    assert order(world.stranger, "q=raft") == [id for id in whole if "raft" in id]
    page = signed_in(world.stranger).get(f"{PAGE}?page=2")
    assert [card[0] for card in page.context["cards"]] == whole[24:]


def test_a_thousand_projects_are_equally_often_on_the_first_page():
    keys, seeds = np.arange(1, 1001, dtype=np.uint64), np.random.default_rng(0)
    pages = [shuffled(keys, int(s))[:24] for s in seeds.integers(2**64, size=5000, dtype=np.uint64)]
    assert chisquare(np.bincount(np.concatenate(pages).astype(int))[1:]).pvalue > 0.01
    # Nor do neighbours, which were submitted one after the other, travel together.
    steps = Counter(np.diff(np.array(pages, dtype=int)).ravel().tolist())
    assert max(steps.values()) < 1.5 * 5000 * 23 / 1000


def test_blind_judging_hides_teams_on_the_ballot(world):
    world.change_event(blind_judging=True)
    open_vote(world)
    assert "Team kite" in body(signed_in(world.organizer).get(PAGE))
    assert "Team kite" not in body(signed_in(world.judge).get(PAGE))
    for who, found in [(world.organizer, 4), (world.judge, 0)]:
        assert Api(who).get(f"{BALLOT}/projects?q=team").json()["count"] == found


@pytest.mark.parametrize(("method", "votes", "fit"), [("fixed", 1, 5), ("quadratic", 2, 1)])
def test_concurrent_requests_neither_overspend_nor_lose_a_vote(committed, method, votes, fit):
    world = World()
    projects = [make_project(world.sea, f"raft-{n}").external_id for n in range(8)]
    poll, access = open_vote(world, method=method, budget=5), world.access(world.stranger)
    change = partial(ballots.change_ballot, access, require_voter(access, poll, ""), Origin())
    answers = at_once(*(partial(change, votes={project: votes}) for project in projects))
    accepted = [p for p, answer in zip(projects, answers, strict=True) if hasattr(answer, "votes")]
    choices = world.event.ballots.get().choices
    assert (len(accepted), sorted(choices)) == (fit, accepted)
    assert cost(choices) <= 5


def test_one_code_spent_at_once_on_several_devices_makes_one_ballot(committed):
    world = World()
    open_vote(world, "code")
    issue_codes(world.access(world.organizer), size=1)
    spend = partial(
        spend_code, world.access(world.stranger), Origin(), code=Code.objects.get().text
    )
    answers = at_once(*(partial(spend, attempt=f"device {n}") for n in range(6)))
    assert sum(isinstance(answer, Voter) for answer in answers) == world.event.ballots.count() == 1


def voting_for_kite(world, poll, user):
    access, arrived = world.access(user), timezone.now()
    voter = require_voter(access, poll, "")

    def vote():
        with override_request_time(arrived):
            return ballots.change_ballot(access, voter, Origin(), votes={"kite": 1})

    return vote


def test_one_mailbox_voting_from_several_accounts_at_once_gets_one_ballot(committed):
    world = World()
    poll, aliases = open_vote(world), [UserFactory(email=f"ada+{n}@example.org") for n in range(6)]
    answers = at_once(*(voting_for_kite(world, poll, alias) for alias in aliases))
    refused = [answer.code for answer in answers if not hasattr(answer, "votes")]
    assert (refused, world.event.ballots.count()) == (["mailbox_has_voted"] * 5, 1)


def test_a_vote_that_races_publishing_is_either_in_the_result_or_refused(committed):
    world = World()
    poll, organizer = open_vote(world), world.access(world.organizer)
    votes = [voting_for_kite(world, poll, UserFactory()) for _ in range(7)]
    close_poll(organizer)
    outcome, *answers = at_once(partial(publish_vote, organizer), *votes)
    accepted = sum(hasattr(answer, "votes") for answer in answers)
    assert outcome.ballots == accepted == world.event.ballots.count()
    assert not world.event.ballots.exclude(key=None).exists()
