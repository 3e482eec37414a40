from dataclasses import replace

import pytest

from benchmarks.voting.crowd import HONEST, SCRIPTS, VENUE, Crowd
from benchmarks.voting.election import caught, hold
from tests.voting.polling import BALLOT, VOTE, cast, open_vote, stuff, votes_of
from tests.world import Api, body, refusal, signed_in
from voting.clusters import BallotTraits, find_clusters

REVIEW_PAGE = "/admin/event/hack/vote/review/"


@pytest.fixture
def stuffed(world):
    open_vote(world)
    for project in ("kite", "loaf", "mend"):
        stuff(world, 8, choices={project: 1})
    return stuff(world, 12, choices={"buoy": 1}, family="fan", fresh=True, minute=30_000_017)


def seen(attempts):
    return [
        BallotTraits(
            str(n), a.votes, "", "", a.network, a.browser, a.new_account, 1 + int(a.minute)
        )
        for n, a in enumerate(attempts)
    ]


def test_a_cluster_comes_with_its_evidence_and_the_tally_without_it(world, stuffed):
    [cluster] = Api(world.organizer).get(f"{VOTE}/review").json()["clusters"]
    assert cluster["ballots"] == sorted(stuffed)
    assert [(e["sign"], e["here"], e["elsewhere"]) for e in cluster["evidence"]] == [
        (sign, 12, 0) for sign in ("support", "identical", "look_alike", "fresh")
    ]
    assert cluster["burst"] == {"around": "2027-01-15T08:10:00Z", "minutes": 1}
    assert (cluster["project"]["rank"], cluster["without"]["rank"]) == (1, 4)
    assert [place["votes"] for place in cluster["leaders_without"]] == [8, 8, 8]
    assert "addresses are known for 0 of 36" in body(signed_in(world.organizer).get(REVIEW_PAGE))


def test_voiding_is_audited_and_can_be_undone(world, stuffed):
    organizer, verdict = Api(world.organizer), {"kind": "void", "ballots": stuffed, "reason": "Bot"}
    made = organizer.post(f"{VOTE}/verdicts", verdict).json()
    assert (made["size"], "buoy" in votes_of(world)) == (12, False)
    assert refusal(organizer.post(f"{VOTE}/verdicts", verdict)) == (409, "already_decided")
    organizer.delete(f"{VOTE}/verdicts/{made['id']}")
    assert votes_of(world)["buoy"] == 12
    entries = [(e.action, e.data["count"]) for e in world.log() if "verdict" in e.data]
    assert entries == [("ballot.voided", 12), ("ballot.verdict_reversed", 12)]


def test_kept_ballots_count_and_leave_the_queue(world, stuffed):
    browser = signed_in(world.organizer)
    verdict = {"kind": "keep", "ballots": " ".join(stuffed), "reason": "A school class"}
    assert browser.post(REVIEW_PAGE, verdict | {"ballots": "invented"}).status_code == 400
    browser.post(REVIEW_PAGE, verdict)
    assert Api(world.organizer).get(f"{VOTE}/review").json()["clusters"] == []
    assert votes_of(world)["buoy"] == 12


def test_a_voided_voter_cannot_tell_and_gains_nothing_by_voting_again(world):
    open_vote(world)
    voter = Api(world.stranger)
    before, ballots = cast(voter, kite=1).json(), [world.event.ballots.get().external_id]
    Api(world.organizer).post(
        f"{VOTE}/verdicts", {"kind": "void", "ballots": ballots, "reason": "?"}
    )
    assert voter.get(BALLOT).json() == before
    cast(voter, loaf=1)
    assert votes_of(world) == {}


@pytest.mark.parametrize("rules", [{"budget": 1}, {"budget": 16, "quadratic": True}])
def test_a_landslide_at_one_venue_is_not_stuffing(rules):
    crowd = Crowd(1, **rules)
    crowd.appeal[0] = sum(crowd.appeal)
    ballots = seen(replace(attempt, network=VENUE) for attempt in crowd.honest(1000))
    assert sum(len(cluster.ballots) for cluster in find_clusters(ballots)) < 10


def test_nothing_is_flagged_on_addresses_that_are_not_known():
    crowd = Crowd(1)
    ballots = seen(crowd.honest(300) + crowd.stuffing(20, ["Slow drip from one address"]))
    assert [len(cluster.ballots) for cluster in find_clusters(ballots)] == [20]
    assert find_clusters([ballot._replace(network="") for ballot in ballots]) == []


@pytest.mark.parametrize(("venue_joins_in", "flagged"), [(False, [40]), (True, [])])
def test_a_burst_hidden_in_the_rush_shows_against_the_venue(venue_joins_in, flagged):
    def rush(count, fans, network):
        picks = ["fancied"] * fans + [f"p{n % 20}" for n in range(count - fans)]
        return [
            BallotTraits(f"{network}{n}", {pick: 1}, network=network or f"home{n}", minute=1)
            for n, pick in enumerate(picks)
        ]

    later = [
        BallotTraits(f"later{n}", {f"p{n % 20}": 1}, network=f"h{n}", minute=9 + n)
        for n in range(200)
    ]
    ballots = rush(100, 40, "") + rush(300, 120 if venue_joins_in else 3, VENUE) + later
    assert [len(cluster.ballots) for cluster in find_clusters(ballots)] == flagged


def test_long_identical_ballots_are_found():
    others = [BallotTraits(f"h{n}", {f"p{n}-{k}": 1 for k in range(100)}) for n in range(500)]
    copies = [BallotTraits(f"c{n}", {f"slate-{k}": 1 for k in range(100)}) for n in range(6)]
    assert [cluster.ballots for cluster in find_clusters(others + copies)] == [copies]


def test_scripts_are_caught_among_a_thousand_honest_voters_at_one_venue(db):
    crowd = Crowd(0)
    fates = hold("account", crowd, crowd.honest(1000) + crowd.stuffing(50, SCRIPTS))
    assert caught(fates, SCRIPTS) >= 0.95
    assert caught(fates, [HONEST]) < 0.01
    assert fates[HONEST]["refused"] == 0
