"""The outside samples, against the results that come with them."""

import json
from collections import Counter

import pytest

from tests.arrivals.files import load, outline, projects, said, tally
from tests.shared import shared_file

pytestmark = pytest.mark.django_db


def sample(name):
    return shared_file(f"samples/{name}.csv").read_bytes()


def expected(name):
    return json.loads(shared_file("samples/expected.json").read_text())[f"{name}.csv"]


def test_devposts_export():
    report, right = load(sample("devpost_a_per_project")), expected("devpost_a_per_project")
    assert tally(report, "projects") == {
        "created": right["visible_projects"],
        "skipped": right["drafts"] + right["hidden"],
    }
    assert report["counts"]["people"] == right["distinct_people_in_visible"]
    assert [p.team.members.count() for p in projects()] == right["team_sizes_in_order"]
    assert Counter(str(prize) for p in projects() for prize in p.prizes.all()) == right["prizes"]
    raised = ['called "Tide Table', "Table 12 is claimed", "No table", "tomas@", "Farms", "=SUM"]
    assert [words for words in raised if not said(report, words)] == []


def test_devposts_older_export_without_people():
    report, right = load(sample("devpost_c_older_no_pii")), expected("devpost_c_older_no_pii")
    assert tally(report, "projects") == {
        "created": right["visible_projects"],
        "skipped": right["drafts"],
    }
    assert (report["counts"]["people"], report["counts"]["prizes"]) == (right["people"], 2)


def test_gavels_files():
    for name in ("items_upload", "judges_upload", "items_export", "annotators_export"):
        load(sample(f"gavel_{name}"))
    load(sample("gavel_decisions_export"), "--confirm-order")
    right, event = expected("gavel_decisions_export"), outline()
    pairs = [name.split(": ")[1].split(" > ") for name, _weight in event["verdicts"][0]]
    winners, losers = map(set, zip(*pairs, strict=True))
    assert (len(pairs), len(event["judges"])) == (right["comparisons"], 3)
    assert winners - losers == {right["unbeaten"]}
    assert set(map(str, projects())) - winners - losers == {right["never_compared"]}


def test_jurys_files():
    for name in ("projects_upload", "judges_upload", "projects_export", "judges_export"):
        load(sample(f"jury_{name}"))
    load(sample("jury_rankings_export"))
    event = outline()
    assert (len(event["projects"]), len(event["judges"])) == (5, 3)
    assert event["verdicts"] == [
        [
            ("Ben Oyelaran: Mend It > Kite Log", 2 / 3),
            ("Ben Oyelaran: Mend It > Night Owl", 2 / 3),
            ("Ben Oyelaran: Kite Log > Night Owl", 2 / 3),
            ("Cora Vestri: Mend It > Night Owl", 1),
        ]
    ]


@pytest.mark.parametrize(
    ("name", "raised"),
    [
        ("google_forms_download", ["more than once", "not a zero", "Row 7"]),
        ("google_sheets_responses", ['"44"', '("N/A"). That is not a zero']),
    ],
)
def test_a_forms_answers(name, raised):
    report = load(sample(name), "--dry-run")
    assert [words for words in raised if not said(report, words)] == []
    assert load(sample(name), "--repeats=last", "--skip-invalid")["counts"]["reviews"] == 3


def test_a_panels_grid():
    counts, right = (
        load(sample("panel_matrix_semicolon"))["counts"],
        expected("panel_matrix_semicolon"),
    )
    assert (counts["reviews"], counts["conflicts"]) == (right["scores"], right["conflicts"])
