import csv
from urllib.parse import urlsplit

import pytest
from django.db.models import Value
from django.db.models.functions import Concat

from events.invitations import invitation_url
from events.models import Role
from judging.conflicts import barred_teams
from judging.models import Review
from judging.services.assignments import assign_reviews
from tests.concurrency import at_once
from tests.factories import UserFactory, make_project, make_review
from tests.world import API, FULL_MARKS, ROUND, Api, World, body, refusal, signed_in

ASSIGNMENTS = f"{ROUND}/assignments"


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


def states(world, judge):
    reviews = world.round.reviews.filter(judge__external_id=judge)
    return dict(reviews.values_list("project__external_id", "state"))


def spare_judge(world, **fields):
    return world.person("spare", Role.JUDGE, tracks=[world.land, world.sea], **fields)


def test_the_preview_says_what_assigning_then_does_and_why_projects_fall_short(world, organizer):
    preview = organizer.get(ASSIGNMENTS).json()
    assert preview["pairs"] == [["peer", "mend"]]
    assert preview["short"]["buoy"] == {"missing": 2, "cause": "too-few-judges"}
    assert (preview["loads"], preview["groups"]) == (
        {"judge": 3, "peer": 3, "sea-judge": 1},
        [3, 1],
    )
    assert "Its track has too few judges" in body(
        signed_in(world.organizer).get("/admin/event/hack/rounds/main/assignments/")
    )
    assert organizer.post(ASSIGNMENTS).json() == preview
    assert organizer.post(ASSIGNMENTS).json()["pairs"] == []
    assert world.actions() == ["reviews.assigned"]


def test_capacity_is_never_passed(world, organizer):
    spare_judge(world, capacity=2)
    plan = organizer.post(ASSIGNMENTS).json()
    assert plan["loads"]["spare"] == len(states(world, "spare")) == 2


def test_work_taken_from_a_judge_or_excluded_is_covered_by_another(world, organizer):
    world.change_round(reviews_per_project=1)
    organizer.patch(f"{API}/people/judge", {"tracks": []})
    organizer.post(f"{ROUND}/exclusions", {"judge": "sea-judge", "reason": "Related to the team"})
    world.person("spare", Role.JUDGE, tracks=[world.sea])
    assert sorted(organizer.post(ASSIGNMENTS).json()["pairs"]) == [
        ["peer", "mend"],
        ["spare", "buoy"],
    ]


@pytest.mark.parametrize(
    ("policy", "pairs"),
    [("merge", []), ("unrank-later", [["peer", "mend"]]), ("drop-earlier", [["judge", "copy"]])],
)
def test_judges_get_the_copy_of_a_duplicate_that_will_be_ranked(world, organizer, policy, pairs):
    world.change_round(duplicates=policy)
    copy = make_project(world.land, "copy", duplicate_of=world.mend)
    make_review(world.round, world.peer, copy, [3, 3, 3])
    assert organizer.get(ASSIGNMENTS).json()["pairs"] == pairs


def test_organizers_clicking_together_assign_each_review_once(committed):
    world = World()
    access = world.access(world.organizer)
    plans = at_once(*[lambda: assign_reviews(access, round_id="main")] * 4)
    assert sorted(len(plan.pairs) for plan in plans) == [0, 0, 0, 1]
    assert Review.objects.count() == 7


@pytest.mark.parametrize(
    ("judge", "project", "message"),
    [
        ("sea-judge", "mend", "does not judge the track"),
        ("organizer", "mend", "does not judge the track"),
        ("peer", "invented", "not an entry in this round"),
        ("spare", "kite", "conflict of interest"),
        ("spare", "loaf", "over their capacity"),
    ],
)
def test_assigning_by_hand_keeps_every_rule_and_is_all_or_none(
    world, organizer, judge, project, message
):
    spare_judge(world, capacity=1)
    organizer.post(f"{API}/conflicts", {"judge": "spare", "team": "kite"})
    pairs = [{"judge": "spare", "project": "buoy"}, {"judge": judge, "project": project}]
    assert message in organizer.put(ASSIGNMENTS, {"pairs": pairs}).json()["detail"]
    assert states(world, "spare") == {}
    assert [organizer.put(ASSIGNMENTS, {"pairs": pairs[:1]}).json()["count"] for _ in "12"] == [
        1,
        0,
    ]


def test_only_an_unstarted_review_can_be_taken_back(world, organizer):
    assert refusal(organizer.delete(f"{ASSIGNMENTS}/judge/kite")) == (409, "review_started")
    organizer.delete(f"{ASSIGNMENTS}/judge/mend")
    assert set(states(world, "judge")) == {"kite", "loaf"}


def test_a_stalled_judges_work_is_handed_on_in_one_step(world, organizer):
    Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": {"impact": 2}, "submit": False})
    make_review(world.round, world.sea_judge, make_project(world.sea, "raft"))
    assert organizer.post(f"{ROUND}/judges/judge/relieve").json() == {"moved": 1, "staying": 0}
    assert states(world, "judge") == {
        "kite": "submitted",
        "loaf": "submitted",
        "mend": "reassigned",
    }
    assert states(world, "peer")["mend"] == "assigned"
    assert world.judge.reviews.get(project=world.mend).marks == {"impact": 2}
    make_project(world.land, "late")
    assert "judge" not in dict(organizer.post(ASSIGNMENTS).json()["pairs"])
    by_hand = {"pairs": [{"judge": "judge", "project": "late"}]}
    assert organizer.put(ASSIGNMENTS, by_hand).json() == {"count": 1}
    assert organizer.post(f"{ROUND}/judges/sea-judge/relieve").json() == {"moved": 0, "staying": 1}


def test_a_recusal_stops_counting_brings_a_replacement_and_can_be_undone(world, organizer):
    spare_judge(world)
    judge = Api(world.judge)
    judge.post(f"{ROUND}/reviews/kite/recuse", {"reason": "My cousin"})
    assert (states(world, "judge")["kite"], states(world, "spare")) == (
        "recused",
        {"kite": "assigned"},
    )
    assert refusal(judge.put(f"{ROUND}/reviews/kite", {"marks": FULL_MARKS})) == (403, "forbidden")
    assert organizer.get(f"{API}/judges/judge/scores").json()["count"] == 1
    rows = csv.DictReader(body(organizer.get(f"{API}/assignments.csv")).splitlines())
    assert [(row["judge"], row["project"]) for row in rows if row["state"] == "recused"] == [
        ("judge", "kite")
    ]

    final = organizer.post(
        f"{API}/rounds", {"name": "Final", "scope": "shortlist", "shortlist": ["kite"]}
    )
    planned = organizer.get(f"{API}/rounds/{final.json()['id']}/assignments").json()["pairs"]
    assert {judge for judge, _project in planned} == {"peer", "sea-judge", "spare"}

    (conflict,) = organizer.get(f"{API}/conflicts").json()["results"]
    organizer.delete(f"{API}/conflicts/{conflict['id']}")
    assert judge.get(f"{ROUND}/reviews/kite").json()["state"] == "submitted"


@pytest.mark.parametrize(
    ("judge", "member", "reason"),
    [
        ({"email": "a@acme.example"}, {"email": "b@acme.example"}, "addresses at acme.example"),
        ({"email": "a.b+judge@gmail.com"}, {"email": "ab@gmail.com"}, "mailbox"),
        ({"name": "Zoë Quist"}, {"name": "zoe quist"}, "name"),
        ({"name": "Dr. Rhea Voss"}, {"name": "Voss, Rhea J."}, "name"),
        ({"user__name": "Rhea Voss"}, {"name": "Rhea Voss"}, "name"),
        ({"user__email": "rhea+j@home.example"}, {"email": "rhea@home.example"}, "mailbox"),
        ({"email": "rhea@home.example"}, {"user__email": "rhea@home.example"}, "mailbox"),
        ({"email": "a@labs.acme.example"}, {"email": "b@acme.example"}, "at acme.example"),
        ({"email": "a@acme.example"}, {"email": "b@labs.acme.example"}, "at acme.example"),
        ({"email": "a@cs.uni.ac.uk"}, {"email": "b@law.uni.ac.uk"}, "at uni.ac.uk"),
        ({"email": "a@one.ac.uk"}, {"email": "b@other.ac.uk"}, None),
        ({"email": "a@vip.163.com"}, {"email": "b@163.com"}, None),
        ({"email": "a@yahoo.co.uk"}, {"email": "b@yahoo.co.uk"}, None),
    ],
)
def test_a_detected_conflict_bars_assignment_until_it_is_cleared(
    world, organizer, judge, member, reason
):
    spare_judge(world, **judge)
    world.mend.team.memberships.create(person=world.person("member", Role.PARTICIPANT, **member))
    found = organizer.get(f"{API}/detected-conflicts").json()["results"]
    assert [(c["judge"], c["team"], reason in c["reason"]) for c in found] == [
        ("spare", "mend", True)
    ] * bool(reason)
    assert (["spare", "mend"] in organizer.get(ASSIGNMENTS).json()["pairs"]) == (reason is None)
    organizer.post(f"{API}/conflicts", {"judge": "spare", "team": "mend", "cleared": True})
    assert ["spare", "mend"] in organizer.get(ASSIGNMENTS).json()["pairs"]


def test_a_department_counts_although_its_university_hosts_the_event(world):
    for team, domain in [(world.kite, "cs.uni.example"), (world.loaf, "law.uni.example")]:
        team.team.members.update(email=f"student@{domain}")
    judge = spare_judge(world, email="lecturer@cs.uni.example")
    assert barred_teams(world.event) == {judge.pk: {world.kite.team_id}}


@pytest.mark.parametrize("address", ["rhea@home.example", "rhea+judging@home.example"])
def test_a_judge_who_joins_with_a_members_account_is_barred_from_that_team(world, address):
    judge = spare_judge(world, email="voss@work.example", user=None)
    member = world.person("member", Role.PARTICIPANT, email="rhea@home.example", user=None)
    for project, marks in [(world.kite, [5, 5, 5]), (world.mend, None), (world.loaf, [1, 1, 1])]:
        make_review(world.round, judge, project, marks)
    for project in (world.kite, world.mend):
        project.team.memberships.create(person=member, imported=True)
    account = UserFactory(email=address)

    assert signed_in(account).post(urlsplit(invitation_url(judge)).path).status_code == 302

    states = dict(judge.reviews.values_list("project__external_id", "state"))
    assert states == {"kite": "recused", "mend": "recused", "loaf": "submitted"}
    assert Api(account).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS}).status_code == 403
    assert world.mend.reviews.filter(judge=world.peer, state="assigned").exists()


def test_a_replacement_goes_by_loads_and_conflicts_in_the_whole_event(world):
    """Only the recused project is read, but the rest of the event still decides."""
    for team in (world.kite, world.loaf):
        team.team.members.update(email=Concat("external_id", Value("@host.example")))
    busy, full, free = (
        world.person(name, Role.JUDGE, tracks=[world.land], email=f"{name}@host.example", **more)
        for name, more in {"busy": {}, "full": {"capacity": 1}, "free": {}}.items()
    )
    world.person("twin", Role.JUDGE, tracks=[world.land], email="participant+x@host.example")
    for judge, project in [(busy, "loaf"), (busy, "mend"), (full, "loaf"), (free, "mend")]:
        make_review(world.round, judge, getattr(world, project))
    assert Api(world.judge).post(f"{ROUND}/reviews/kite/recuse").status_code == 204
    waiting = world.round.reviews.filter(project=world.kite, state="assigned")
    assert [review.judge for review in waiting] == [free]


def test_a_judge_cannot_take_a_review_out_of_a_closed_round(world, organizer):
    organizer.put(f"{ROUND}/phase", {"phase": "closed"})
    assert refusal(Api(world.judge).post(f"{ROUND}/reviews/kite/recuse")) == (403, "judging_closed")


def test_the_export_tells_lapsed_work_from_assigned(world, organizer):
    organizer.patch(f"{API}/people/judge", {"tracks": []})
    rows = csv.DictReader(body(organizer.get(f"{API}/assignments.csv")).splitlines())
    assert [row["state"] for row in rows if row["judge"] == "judge"] == [
        "submitted",
        "submitted",
        "lapsed",
    ]


def test_the_admin_assigns_by_hand_and_names_people_in_its_refusals(world):
    client, path = signed_in(world.organizer), "/admin/event/hack/rounds/main/assignments/"
    refused = client.post(path, {"judges": ["sea-judge"], "projects": ["mend"]})
    assert "Sea-Judge does not judge the track of Mend" in body(refused)
    client.post(path, {"judges": ["peer"], "projects": ["mend", "kite"]})
    assert states(world, "peer")["mend"] == "assigned"
