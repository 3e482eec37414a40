"""What the portal exports comes back whole."""

import unicodedata
from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenhand.core.tabular.reader import read_table
from evenhand.core.tabular.writer import csv_lines
from events.models import Prize
from judging import engine
from judging.inputs import panel_of
from judging.models import Criterion, Rubric
from judging.modes import gather_inputs
from judging.services.rounds import add_round
from submissions.models import Status
from tests.archives.zips import elsewhere
from tests.factories import make_project, make_review
from tests.imports.files import load, outline
from tests.scoresheets.reading import marks, question, read
from tests.world import API, Api

TRICKY = ["Total", "score", "Judge", "Rank", "1 = best", "Fit (1-10) 30%", "a; b", "@home | helper"]
SCRIPTS = "=+-@|%'\";, aZ7éß創新качествоإبداع"
texts = st.text(SCRIPTS, min_size=1, max_size=12).map(lambda text: " ".join(text.split()))
names = (
    (st.sampled_from(TRICKY) | texts).filter(bool).map(lambda t: unicodedata.normalize("NFC", t))
)
in_one_world = settings(
    max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def export(world, name):
    return Api(world.organizer).get(f"{API}/{name}").getvalue()


def scores(panel):
    rows = engine.analyse(panel)["projects"]
    return {
        (row["id"], key): row[key] for row in rows for key in ("raw", "score") if row["reviews"]
    }


@given(st.lists(st.tuples(names, names, names).map(list), min_size=1, max_size=5))
def test_any_text_is_read_back_from_a_csv_file_as_it_was(rows):
    data = "".join(csv_lines(["id", "title", "team"], rows)).encode("utf-8-sig")
    assert [row.cells for row in read_table(data)[1:]] == rows


@in_one_world
@given(labels=st.lists(names, min_size=1, max_size=3, unique_by=str.casefold), chance=st.randoms())
def test_scores_rank_as_they_do_in_the_event(world, labels, chance):
    with elsewhere():
        criteria = [
            Criterion(
                f"c{n}", label, weight=chance.choice([1, 2.5]), low=0, high=chance.choice([3, 10])
            )
            for n, label in enumerate(labels)
        ]
        world.round.reviews.all().delete()
        world.change_round(rubric=Rubric.objects.create(definition=list(map(asdict, criteria))))
        copy = make_project(world.land, "copy", duplicate_of=world.kite)
        out = make_project(world.land, "out", status=Status.DISQUALIFIED)
        for judge in (world.judge, world.peer, world.sea_judge):
            for project in (world.kite, world.loaf, world.mend, copy, out):
                given = [chance.randint(0, c.high) for c in criteria][: chance.choice([1, 3, 3])]
                make_review(world.round, judge, project, given)
        world.event.exclusions.create(round=world.round, judge=world.peer, reason="Left early")

        in_event = panel_of(gather_inputs(world.round))
        assert scores(read(export(world, "scores.csv")).panel) == pytest.approx(scores(in_event))


@in_one_world
@given(title=names, track=names, prize=names, description=st.lists(names, min_size=1, max_size=3))
def test_entries_come_back_as_they_were(world, title, track, prize, description):
    with elsewhere():
        own = world.event.tracks.create(name=track)
        entered = world.event.prizes.create(name=prize, kind=Prize.Kind.OPT_IN)
        content = {
            "title": title,
            "description": "\n".join(description),
            "prizes": [entered.external_id],
        }
        make_project(own, "odd", content=content).prizes.add(entered)

        load(export(world, "entries.csv"), f"--prize={prize}", event="again")

        assert [p[:2] for p in outline("again")["projects"]] == [
            p[:2] for p in outline("hack")["projects"]
        ]


def test_an_export_of_several_rounds_asks_which_is_meant(world):
    final = add_round(world.access(world.organizer), values={"name": "Final"})
    make_review(final, world.judge, world.kite, [1, 1, 1])
    data = export(world, "scores.csv")

    assert list(marks(data, **question(data).answers['"Final"'])) == [("judge", "kite")]


def test_exported_scores_go_back_into_their_event_unchanged(world):
    report = load(export(world, "scores.csv"), "--dry-run", event="hack")
    assert (report["questions"], report["changes"], report["counts"]["reviews"]) == ([], [], 5)


def test_a_csv_file_tells_excel_its_encoding(world):
    assert export(world, "teams.csv").startswith(b"\xef\xbb\xbfid,name,")


def test_the_workbook_has_the_rows_of_the_csv_files_with_text_as_text(world):
    make_project(world.land, "odd", content={"title": "=1+1", "summary": "007"})
    book = export(world, "export.xlsx")

    for sheet in ("Entries", "Teams", "Assignments", "Tables"):
        rows = read_table(export(world, f"{sheet.lower()}.csv"))
        assert read_table(book, sheet=sheet) == rows
    assert marks(book, sheet="Scores") == marks(export(world, "scores.csv"))
