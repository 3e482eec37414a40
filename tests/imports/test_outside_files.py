"""The outside samples, against the results that come with them."""

import csv
import io
import json
import re
from collections import Counter

import pytest

from tests.imports.files import load, outline, projects, said, tally
from tests.scoresheets.samples import workbook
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
    pairs = [name.split(": ")[1].split(" > ") for name, _weight in event["reviews"][0]]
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
    assert event["reviews"] == [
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


def as_number(cell):
    is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell)
    return float(cell) if is_number else {"true": "TRUE", "false": "FALSE"}.get(cell.lower(), cell)


def resaved(rows, delimiter, encoding, point="."):
    """A spreadsheet pads the rows, and writes numbers and truth in its own way."""
    out, width = io.StringIO(), max(map(len, rows))
    for row in rows:
        values = map(as_number, row + [""] * (width - len(row)))
        cells = (f"{v:.11G}".replace(".", point) if isinstance(v, float) else v for v in values)
        csv.writer(out, delimiter=delimiter).writerow(cells)
    return out.getvalue().encode(encoding)


SAVINGS = {
    "excel": lambda rows: resaved(rows, ",", "utf-8-sig"),
    "windows": lambda rows: resaved(rows, ",", "cp1252"),
    "european": lambda rows: resaved(rows, ";", "cp1252", point=","),
    "unicode-text": lambda rows: resaved(rows, "\t", "utf-16"),
    "workbook": lambda rows: workbook(Sheet1=[list(map(as_number, row)) for row in rows]),
}


@pytest.mark.parametrize(
    "names",
    [
        "devpost_a_per_project",
        "devpost_c_older_no_pii",
        "gavel_items_upload gavel_judges_upload gavel_decisions_export",
        "gavel_items_export gavel_annotators_export",
        "jury_projects_upload jury_judges_upload",
        "jury_projects_export jury_judges_export jury_rankings_export",
        "google_forms_download",
        "google_sheets_responses",
        "panel_matrix_semicolon",
    ],
)
def test_each_is_the_same_however_a_spreadsheet_saved_it(names):
    def imported(event, save):
        for name in names.split():
            # A code page has no room for it.
            text = sample(name).decode("utf-8-sig").replace("☕", "")
            rows = csv.reader(io.StringIO(text), delimiter=";" if "semicolon" in name else ",")
            data = save(list(rows)) if save else text
            report = load(data, "--confirm-order", "--repeats=last", "--skip-invalid", event=event)
        return report["counts"], outline(event)

    original = imported("original", None)
    assert {how: imported(how, save) for how, save in SAVINGS.items()} == dict.fromkeys(
        SAVINGS, original
    )


@pytest.mark.parametrize(
    "name",
    [
        "presenters-as-judges",
        "judge-number-as-name",
        "prize-comma",
        "repo-question",
        "title-heading",
    ],
)
def test_a_list_that_was_once_misread_gives_its_right_result(name):
    right = json.loads(shared_file("samples/misread/expected.json").read_text())[f"{name}.csv"]
    counts, event = load(sample(f"misread/{name}"))["counts"], outline()
    contents = [content for content, *_rest in event["projects"]]
    found = counts | {
        "titles": [content["title"] for content in contents],
        "tracks": [content["track"] for content in contents],
        "repo_urls": [content.get("repo_url") for content in contents],
        "prizes": sorted({prize for content in contents for prize in content["prizes"]}),
        "team_sizes": [len(members) for *_rest, members in event["projects"]],
        "judge_names": [name for name, *_rest in event["judges"]],
    }
    checked = right.keys() - {"command", "note", "may_ask"}
    assert {key: found[key] for key in checked} == {key: right[key] for key in checked}
