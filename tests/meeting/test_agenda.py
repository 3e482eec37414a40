"""What each person in the room sees."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from events.models import Role, TrackGrant
from judging.floor.models import Tap
from judging.models import Criterion, Review, Rubric
from judging.services.conflicts import settle_conflict
from judging.services.exclusions import exclude
from tests.factories import make_project, make_review
from tests.meeting.room import AGENDA, CHAIR, PAGE, agenda, meet
from tests.pairwise.duels import compare
from tests.results.panel import Panel
from tests.world import JUDGE_COMMENT, PEER_COMMENT, Api, body, refusal, signed_in


def declared(world):
    settle_conflict(world.access(world.organizer), judge_id="judge", team_id="kite")


def detected(world):
    world.event.people.filter(pk=world.participant.pk).update(email=world.judge.email.upper())


def sent_late_from_a_phone(world):
    about = {"judge": world.judge, "project": world.kite, "made_at": world.kite.submitted_at}
    world.round.taps.create(key="late", kind=Tap.Kind.CONFLICT, status="held", **about)


def test_a_judge_reads_the_reviews_without_names_or_private_notes(world):
    world.peer.reviews.filter(project=world.kite).update(feedback="It <b>flies</b>.")
    make_review(world.round, world.person("drafter", Role.JUDGE), world.kite, [1], state="draft")
    meet(world)
    assert agenda(world.judge, "place", "mean", "must_leave") == {
        "kite": [1, pytest.approx(13 / 3), None],
        "loaf": [2, pytest.approx(2), None],
        "mend": [None, None, None],
    }
    assert [[*review.values()] for review in agenda(world.judge)["kite"]["reviews"]] == [
        [None, True, pytest.approx(14 / 3), "Impact 5, Execution 5, Originality 4", [], ""],
        [
            None,
            False,
            pytest.approx(4),
            "Impact 4, Execution 4, Originality 4",
            [],
            "It <b>flies</b>.",
        ],
    ]
    page = body(signed_in(world.judge).get(PAGE))
    assert "It &lt;b&gt;flies&lt;/b&gt;." in page
    assert [word for word in ["Peer", JUDGE_COMMENT, PEER_COMMENT, "Buoy"] if word in page] == []


def test_points_and_answers_are_shown_as_the_rubric_words_them(world):
    Review.objects.all().delete()
    merit = Criterion("merit", "Merit", low=0, high=100, step=0.5)
    rubric = Rubric.of([merit, Criterion("fund", "Fund it?", kind="yes_no")], points=True)
    rubric.save()
    world.change_round(rubric=rubric)
    make_review(world.round, world.judge, world.kite, [93], answers={"fund": "yes"})
    make_review(world.round, world.peer, world.kite, [52.5], answers={"fund": "no"})
    meet(world)
    kite = agenda(world.judge)["kite"]
    assert kite["reviewers_disagree"]
    assert [[review["marks"], review["answers"]] for review in kite["reviews"]] == [
        ["Merit 93", [["Fund it?", "Yes"]]],
        ["Merit 52.5", [["Fund it?", "No"]]],
    ]
    assert "52.5 of 100" in body(signed_in(world.judge).get(PAGE))


def test_the_chair_sees_every_track_and_the_reviewers_names(world):
    meet(world)
    seen = agenda(world.organizer)
    assert {id: [r["judge"]["name"] for r in item["reviews"]] for id, item in seen.items()} == {
        "kite": ["Judge", "Peer"],
        "loaf": ["Judge", "Peer"],
        "buoy": ["Sea-Judge"],
        "mend": [],
    }


@pytest.mark.parametrize("conflict", [declared, detected, sent_late_from_a_phone])
def test_a_conflict_hides_the_project_at_once_and_tells_the_chair(world, conflict):
    Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    meet(world)
    assert agenda(world.judge, "place") == {"kite": [1], "loaf": [2], "mend": [3]}
    conflict(world)
    assert agenda(world.judge, "place") == {"loaf": [1], "mend": [2]}
    assert "kite" not in body(signed_in(world.judge).get(PAGE)).lower()
    assert agenda(world.peer, "place")["kite"] == [1]
    assert agenda(world.organizer, "place", "must_leave") == {
        "kite": [1, [{"id": "judge", "name": "Judge"}]],
        **{"buoy": [2, []], "loaf": [3, []], "mend": [4, []]},
    }
    assert "Must leave the room: Judge" in body(signed_in(world.organizer).get(CHAIR))


def test_a_cleared_conflict_hides_nothing(world):
    detected(world)
    settle_conflict(world.access(world.organizer), judge_id="judge", team_id="kite", cleared=True)
    meet(world)
    assert "kite" in agenda(world.judge)


def test_a_judges_list_is_the_same_whether_their_conflict_came_first_or_last(world):
    """Its place would otherwise show in which rows the line runs between."""
    Panel(world, kite=5, loaf=3, mend=3, buoy=2).prizes("first")
    world.change_round(spans_tracks=True)
    declared(world)
    world.round.reviews.filter(project=world.mend).delete()
    for review in world.round.reviews.filter(project=world.loaf):
        make_review(world.round, review.judge, world.mend, [*review.marks.values()])
    seen, doubts = [], []
    for mark in (5, 1):
        marks = dict.fromkeys(["impact", "execution", "originality"], mark)
        Review.objects.filter(project=world.kite).update(marks=marks)
        meet(world)
        seen.append(Api(world.judge).get(AGENDA).content)
        doubts.append({id for id, item in agenda(world.peer).items() if item["in_doubt_for"]})
    assert doubts == [set(), {"loaf", "mend"}]
    assert seen[0] == seen[1]


def test_a_merged_entry_is_one_row_and_a_conflict_with_either_copy_hides_it(world):
    copy = make_project(world.land, "copy", duplicate_of=world.loaf)
    make_review(world.round, world.peer, copy, [3, 3, 3])
    meet(world)
    scores = [review["score"] for review in agenda(world.judge)["loaf"]["reviews"]]
    assert scores == pytest.approx([3, 7 / 3])
    settle_conflict(world.access(world.organizer), judge_id="judge", team_id="copy")
    assert [*agenda(world.judge)] == ["kite", "mend"]


def test_reach_follows_the_grants_as_they_are_now(world):
    meet(world)
    assert [*agenda(world.sea_judge)] == ["buoy"]
    TrackGrant.objects.filter(user=world.sea_judge.user).delete()
    assert agenda(world.sea_judge) == {}
    world.round.grants.filter(user=world.judge.user).delete()
    assert refusal(Api(world.judge).get(AGENDA)) == (403, "forbidden")
    assert PAGE not in body(signed_in(world.judge).get("/events/hack/judge/"))
    assert PAGE in body(signed_in(world.peer).get("/events/hack/judge/"))


def test_rows_are_marked_where_reviewers_disagree_or_a_line_is_in_doubt(world):
    panel = Panel(world, kite=5, loaf=3, mend=3, buoy=1)
    panel.prizes("first", "second")
    panel.judges[0].reviews.filter(project=world.buoy).update(
        marks={"impact": 3, "execution": 3, "originality": 2}
    )
    meet(world)
    assert agenda(world.organizer, "reviewers_disagree", "in_doubt_for", "to_discuss") == {
        "kite": [False, [], False],
        "loaf": [False, ["Second"], True],
        "mend": [False, ["Second"], True],
        "buoy": [True, [], True],
    }
    page = signed_in(world.judge).get(f"{PAGE}?discuss").context["page"]
    assert sorted(item.place for item in page) == [2, 3]


def test_what_stops_counting_leaves_at_once_and_the_chair_can_update_the_order(world):
    panel = Panel(world, kite=5, loaf=3, mend=2)
    meet(world)
    chair = signed_in(world.organizer)
    assert "Update the list" not in body(chair.get(CHAIR))
    panel.disqualify("kite")
    exclude(world.access(world.organizer), round_id="main", judge_id="judge-0", reason="Asleep")
    assert agenda(world.judge, "place") == {"loaf": [1], "mend": [2]}
    assert len(agenda(world.judge)["loaf"]["reviews"]) == 5
    assert "Update the list" in body(chair.get(CHAIR))
    assert "Update the list" not in body(chair.post(f"{CHAIR}open/", follow=True))


def test_a_pairwise_round_has_an_order_and_no_reviews(world):
    Review.objects.all().delete()
    world.change_round(mode="pairwise")
    for judge in (world.judge, world.peer):
        compare(world.round, judge, world.kite, world.loaf)
        compare(world.round, judge, world.loaf, world.mend)
    meet(world)
    assert agenda(world.judge, "place", "reviews") == {
        id: [place, []] for place, id in enumerate(["kite", "loaf", "mend"], start=1)
    }
    assert "judged by comparing" in body(signed_in(world.judge).get(PAGE))


def test_a_large_round_says_that_it_is_being_ranked(world, monkeypatch):
    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 0)
    meet(world)
    assert refusal(Api(world.judge).get(AGENDA)) == (409, "run_not_finished")
    for who, path in [(world.judge, PAGE), (world.organizer, CHAIR)]:
        assert "still being ranked" in body(signed_in(who).get(path))


@pytest.mark.parametrize("projects", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_the_queries_do_not_grow_with_the_round(world, monkeypatch, projects):
    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 10**6)
    visits = [(signed_in(world.judge), PAGE), (Api(world.judge), AGENDA)]
    visits += [(signed_in(world.organizer), CHAIR), (Api(world.organizer), AGENDA)]

    def query_counts():
        meet(world)
        for client, path in visits:
            client.get(path)  # The ranking is read once per process.
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            yield len(queries)

    world.event.conflicts.create(judge=world.sea_judge, team=world.kite.team)
    before = list(query_counts())
    judges = [world.person(f"judge-{n}", Role.JUDGE, tracks=[world.land]) for n in range(30)]
    for number in range(projects):
        project = make_project(world.land, f"project-{number}")
        world.event.conflicts.create(judge=judges[(number + 9) % 30], team=project.team)
        for seat in range(3):
            marks = [1 + number % 5, 1 + number * seat % 5, 3]
            make_review(world.round, judges[(number + seat) % 30], project, marks)
    assert list(query_counts()) == before
    assert Api(world.organizer).get(AGENDA).json()["count"] == projects + 4
