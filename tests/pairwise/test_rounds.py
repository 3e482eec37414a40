import csv
import json
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from audit.services import open_log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.hashing import canonical_json
from events.models import Event
from judging.inputs import analyse
from judging.models import Comparison
from judging.pairwise.comparing import take_back_comparison
from judging.pairwise.guide import pair_values, refresh_guide
from tests.factories import make_project
from tests.pairwise.duels import agree, compare, counted, ranked
from tests.world import API, ROUND, Api, body, refusal, signed_in

ADMIN = "/admin/event/hack/rounds/main"


def test_the_mode_changes_until_judging_begins(world):
    organizer = Api(world.organizer)
    assert refusal(organizer.patch(ROUND, {"mode": "pairwise"})) == (409, "mode_fixed")
    world.round.reviews.started().delete()
    changed = organizer.patch(ROUND, {"mode": "pairwise"}).json()
    assert (changed["mode"], changed["reviews_per_project"]) == ("pairwise", 2)
    assert not world.round.reviews.exists()
    world.round.refresh_from_db()
    compare(world.round, world.judge, world.kite, world.loaf)
    assert refusal(organizer.patch(ROUND, {"mode": "rubric"})) == (409, "mode_fixed")
    assert Api().get(ROUND).json()["mode"] == "pairwise"


def test_a_judge_has_one_say_on_a_pair(expo):
    round, judge, now = expo.round, expo.judge, timezone.now()
    first = compare(round, judge, expo.kite, expo.loaf, at=now)
    assert compare(round, judge, expo.kite, expo.loaf) == first
    assert compare(round, judge, expo.loaf, expo.kite, at=now - timedelta(seconds=1)) == first
    assert expo.actions() == ["comparison.made"]
    compare(round, judge, expo.loaf, expo.kite)
    stored = round.comparisons.get()
    assert (stored.winner, stored.loser_version) == (expo.loaf, expo.kite.version)
    first.pk = None
    with pytest.raises(IntegrityError), transaction.atomic():
        first.save()
    with open_log(expo.event.chain, actor="person:judge") as log:
        pair = {"round": round, "judge": judge, "one": expo.kite, "other": expo.loaf}
        assert [take_back_comparison(log, **pair) for _ in range(2)] == [True, False]
    assert not Comparison.objects.exists()
    assert expo.log()[-1].data["project"] == "loaf"


def test_what_is_no_comparison_is_refused(world):
    with pytest.raises(Conflict):
        compare(world.round, world.judge, world.kite, world.loaf)
    world.change_round(mode="pairwise")
    with pytest.raises(Invalid):
        compare(world.round, world.judge, world.kite, world.kite)


def test_a_pairwise_round_is_ranked_awarded_and_published(expo, django_assert_num_queries):
    expo.event.prizes.create(external_id="best", name="Best", kind="overall")
    agree(expo, expo.round, expo.best_first, judges=5)
    make_project(expo.land, "late")
    rows = ranked(expo)["projects"]
    assert [(row["id"], row["rank"], row["reviews"]) for row in rows] == [
        ("kite", 1, 15),
        ("buoy", 2, 15),
        ("loaf", 3, 15),
        ("mend", 4, 15),
        ("late", None, 0),
    ]
    run = expo.round.runs.get()
    with django_assert_num_queries(0):
        assert canonical_json(analyse(json.loads(run.inputs))) == run.result
    browser = signed_in(expo.organizer)
    for page, words in [
        ("", "Comparisons in"),
        ("runs/1/", "Strength"),
        ("runs/1/evidence/", "1 project was never compared"),
        ("comparisons/", "Counts"),
    ]:
        shown = body(browser.get(f"{ADMIN}/{page}"))
        assert words in shown
        assert not any(
            word in shown for word in ["Plain average", "/rubric/", "/methods/", ">Assign<"]
        )

    published = Api(expo.organizer).post(f"{ROUND}/runs/1/publish").json()
    assert [award["project"] for award in published["awards"]] == ["kite"]
    results = body(signed_in(None).get("/events/hack/results/"))
    assert "from 30 comparisons" in results
    assert "Not ranked: it was never compared." in results
    assert "fan-" not in results.lower()
    [card] = Api(expo.participant).get(f"{API}/my/scorecards").json()["results"]
    assert (card["criteria"], card["standing"]["raw"], card["awards"]) == ([], 1.0, ["Best"])
    assert "It won 100% of" in body(signed_in(expo.participant).get("/events/hack/scorecard/"))


def test_the_public_is_not_shown_the_share_won_in_one_visit(expo):
    compare(expo.round, expo.judge, expo.kite, expo.loaf)
    compare(expo.round, expo.judge, expo.kite, expo.mend)
    ranked(expo)
    Api(expo.organizer).post(f"{ROUND}/runs/1/publish")
    leader = Api().get(f"{API}/results").json()["results"][0]
    assert (leader["id"], leader["reviews"], leader["raw"]) == ("kite", 2, None)


def test_an_empty_round_has_its_pages_and_cannot_be_published(expo):
    assert counted(expo) == 0
    browser = signed_in(expo.organizer)
    for page in ["", "runs/1/", "runs/1/evidence/", "comparisons/"]:
        assert browser.get(f"{ADMIN}/{page}").status_code == 200
    assert browser.get("/admin/event/hack/").status_code == 200
    settings = body(browser.get(f"/admin/judging/round/{expo.round.pk}/change/"))
    assert ('name="mode"' in settings, 'name="focus_budget"' in settings) == (True, False)
    assert refusal(Api(expo.organizer).post(f"{ROUND}/runs/1/publish")) == (409, "nothing_ranked")


def test_what_only_a_rubric_has_is_refused(expo):
    ranked(expo)
    organizer, rubric = Api(expo.organizer), {"criteria": [{"label": "Fun"}]}
    for answer in [
        organizer.get(f"{ROUND}/dashboard"),
        organizer.get(f"{ROUND}/assignments"),
        organizer.post(f"{ROUND}/assignments"),
        organizer.put(f"{ROUND}/assignments", {"pairs": [{"judge": "judge", "project": "kite"}]}),
        organizer.post(f"{ROUND}/focus"),
        organizer.put(f"{ROUND}/rubric", rubric),
        organizer.post(f"{ROUND}/rubric/preview", rubric),
        organizer.get(f"{ROUND}/runs/1/methods"),
    ]:
        assert refusal(answer) == (409, "not_rubric")
    for page in ["rubric/", "assignments/", "runs/1/methods/"]:
        assert signed_in(expo.organizer).get(f"{ADMIN}/{page}").status_code == 409


def test_compared_projects_hold_a_round_in_place(expo):
    organizer = Api(expo.organizer)
    values = {"name": "Final", "mode": "pairwise", "scope": "shortlist"}
    made = organizer.post(f"{API}/rounds", values | {"shortlist": ["kite", "loaf", "mend"]}).json()
    path = f"{API}/rounds/{made['id']}"
    compare(expo.event.rounds.last(), expo.judge, expo.kite, expo.loaf)
    narrowed = organizer.patch(path, {"shortlist": ["kite", "mend"]})
    assert refusal(narrowed) == (409, "review_started")
    assert organizer.patch(path, {"shortlist": ["kite", "loaf"]}).status_code == 200
    assert refusal(organizer.delete(path)) == (409, "in_use")
    assert refusal(organizer.patch(path, {"duplicates": "drop-earlier"})) == (400, "invalid")


def test_the_list_and_the_file_hold_every_comparison(expo):
    compare(expo.round, expo.judge, expo.kite, expo.loaf, on_paper=True)
    compare(expo.round, expo.peer, expo.mend, expo.kite)
    organizer = Api(expo.organizer)
    [row] = organizer.get(f"{ROUND}/comparisons?judge=judge").json()["results"]
    assert (row["winner"], row["loser"], row["on_paper"]) == ("kite", "loaf", True)
    header, *rows = csv.reader(body(organizer.get(f"{ROUND}/comparisons.csv")).splitlines())
    assert [row[:3] for row in [header, *rows]] == [
        ["judge", "winner", "loser"],
        ["judge", "kite", "loaf"],
        ["peer", "mend", "kite"],
    ]


def test_a_clone_is_pairwise_too(expo):
    values = {"slug": "next", "name": "Next", "submissions_close": "2031-01-01T00:00Z"}
    assert Api(expo.organizer).post(f"{API}/clone", values).status_code == 201
    assert Event.objects.get(slug="next").rounds.get().mode == "pairwise"


def test_a_job_keeps_the_guide_and_a_request_only_reads_it(expo, django_assert_num_queries):
    keys = [project.pk for project in expo.best_first]
    assert pair_values(expo.round, keys[0], keys[1:]).tolist() == [1, 1, 1]
    agree(expo, expo.round, expo.best_first, judges=2)
    assert DBTaskResult.objects.filter(task_path__endswith="refresh_guide").count() == 12 / 3
    refresh_guide.call(expo.round.pk)
    newcomer = make_project(expo.land, "late").pk
    pair_values(expo.round, None, keys)
    with django_assert_num_queries(1):
        second, third, last, unknown = pair_values(expo.round, keys[0], [*keys[1:], newcomer])
    assert second > third > last
    assert unknown > last
