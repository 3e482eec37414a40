import csv
import io
import json
from datetime import UTC, datetime

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.tabular.dates import parse_dates
from judging.engine import Duel
from judging.scoresheets.results import SheetResults
from tests.imports import files
from tests.scoresheets.reading import read, refusal

PAIRS = "judge,winner,loser\nInes,Urn,Wick\nInes,Wick,Oar\nOmar,urn ,Oar\n"


@pytest.fixture
def rank(tmp_path, capsys):
    def rank(content, *options, **lists):
        for name, text in {"file": content, **lists}.items():
            (tmp_path / name).write_text(text)
        named = [f"--{name.replace('_', '-')}={tmp_path / name}" for name in lists]
        call_command("rank", str(tmp_path / "file"), *options, *named)
        return capsys.readouterr()

    return rank


def test_comparisons_come_out_in_every_format_with_the_columns_that_marks_have(rank):
    def header(content):
        return next(csv.reader(io.StringIO(rank(content, "--format=csv").out)))

    report = json.loads(rank(PAIRS, "--format=json").out)
    assert [(row["id"], row["raw"]) for row in report["projects"]] == [
        ("Urn", 1),
        ("Wick", 0.5),
        ("Oar", 0),
    ]
    assert header(PAIRS) == header("judge,project,score\nInes,Urn,3\nInes,Oar,4")
    assert "Share won" in rank(PAIRS).out
    page = rank(PAIRS, "--format=html").out
    assert ("Strength" in page, "Plain average" in page) == (True, False)
    with pytest.raises(CommandError, match="--method is for marks"):
        rank(PAIRS, "--method=raw")


def test_gavels_numbers_are_named_by_its_uploads_and_never_by_its_exports(rank):
    lists = {"project_list": files.GAVEL_ITEMS, "judge_list": files.GAVEL_JUDGES}
    out, err = rank(files.GAVEL_DECISIONS, "--format=json", **lists)
    assert [(row["title"], row["rank"]) for row in json.loads(out)["projects"]] == [
        ("Tar Pot", 1),
        ("Reed Pipe", 2),
        ("Salt Lamp", 3),
        ("Urn", None),
    ]
    assert "Check that on its admin page" in err
    with pytest.raises(CommandError, match="in another order"):
        rank(files.GAVEL_DECISIONS, judge_list=files.GAVEL_EXPORT)
    with pytest.raises(CommandError, match='what "3" stands for'):
        rank(files.GAVEL_DECISIONS, project_list="Urn,A1,Holds\nPot,A2,Seals\n")
    with pytest.raises(CommandError, match="--project-list: no column is known to hold the names"):
        rank(files.GAVEL_DECISIONS, project_list="Ort,Text\nA1,Holds\n")


def test_a_row_that_is_left_out_of_gavels_list_does_not_pass_its_number_on(rank):
    items = files.GAVEL_ITEMS.replace("Salt Lamp,Table 2,Glows", "Salt Lamp")
    out, _err = rank(
        "Annotator ID,Winner ID,Loser ID\n1,3,1\n", "--format=json", project_list=items
    )
    assert json.loads(out)["projects"][0]["title"] == "Tar Pot"


def test_jurys_codes_tell_namesakes_apart_and_are_never_printed(rank):
    out, err = rank(files.JURY_RANKINGS, "--format=json", project_list=files.JURY_PROJECTS)
    report = json.loads(out)
    assert [judge["id"] for judge in report["judges"]] == ["Sam Lee (2)", "Sam Lee (3)"]
    assert (report["projects"][0]["title"], report["projects"][-1]["title"]) == ("Tar Pot", "Wick")
    assert not any(code in out + err for code in ("90265518", "4417301", "discarded"))


@given(st.permutations(range(1, 9)), st.integers(2, 8))
def test_a_list_of_n_is_every_pair_in_its_order_and_counts_as_n_minus_one(tables, size):
    order = [str(table) for table in tables[:size]]
    duels = read(f'Name,Code,Ranked,Unranked\nInes,1,"{",".join(order)}",9\n').panel.duels
    assert len({(duel.winner, duel.loser) for duel in duels}) == size * (size - 1) / 2
    assert all(order.index(duel.winner) < order.index(duel.loser) for duel in duels)
    assert sum(duel.weight for duel in duels) == pytest.approx(size - 1)


def test_intervals_from_long_lists_hold_the_truth():
    chance, held = np.random.default_rng(0), []
    for _event in range(6):
        strength = chance.normal(0, 1, 20)
        rows = ["Name,Code,Ranked,Unranked"]
        for judge in range(6):
            seen = chance.choice(20, 14, replace=False)
            order = seen[np.argsort(-(strength[seen] + chance.gumbel(size=14)))]
            rows.append(f'J{judge},{judge + 1},"{",".join(map(str, order))}",')
        for row in SheetResults(read("\n".join(rows)), "").rows():
            held.append(
                row["score_low"] <= strength[int(row["id"])] - strength.mean() <= row["score_high"]
            )
    assert np.mean(held) >= 0.88


def test_the_portals_own_export_keeps_its_weights_titles_and_exclusions():
    sheet = read(
        "judge,winner,loser,judge_name,winner_title,loser_title,weight,standing\n"
        "j1,p1,p2,Ines,Urn,Oar,0.5,counts\nj2,p2,p1,Omar,Oar,Urn,1.0,excluded\n"
    )
    assert sheet.panel.duels == [Duel("j1", "p1", "p2", 0.5)]
    assert (sheet.names.project("p2"), sheet.names.judge("j1")) == ("Oar", "Ines")


def test_a_repeated_pair_is_told_and_can_count_once():
    repeated = PAIRS + "Ines,Wick,Urn\n"
    assert (len(read(repeated).panel.duels), "--repeats" in read(repeated).warnings[0]) == (4, True)
    assert read(repeated, repeats="first").panel == read(PAIRS).panel
    assert Duel("Ines", "Urn", "Wick") not in read(repeated, repeats="last").panel.duels


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (PAIRS + "Ines,Urn,Urn", "Row 5 compares"),
        (PAIRS + "Ines,,Urn", "Row 5 lacks"),
        (PAIRS + "Ines,#N/A,Urn", "Row 5 lacks"),
        ("winner,loser\nUrn,Oar", "“Judge”"),
        ("judge,winner,loser,weight\nInes,Urn,Oar,3", "at most 1"),
        ('Name,Code,Ranked,Unranked\nInes,1,"2,3,2",', "twice"),
        ("Name,Code,Ranked,Unranked\nInes,1,3.4,", "a spreadsheet has turned"),
        ('Name,Code,Ranked,Unranked\nInes,1,"1,2",\nInes,1,"2,1",', "two lists"),
    ],
)
def test_what_cannot_be_a_preference_is_named(content, problem):
    assert problem in refusal(content)


def test_other_headings_can_be_named():
    sheet = read(
        "```csv\nwer;besser;schlechter\nInes;Urn;Oar\n```", judge="wer", winner="besser", loser="3"
    )
    assert sheet.panel.duels == [Duel("Ines", "Urn", "Oar")]


@pytest.mark.parametrize(
    "texts",
    [
        ["2026-04-05T17:20:00Z"],
        ["2026/04/05 5:20:00 PM"],
        ["05.04.2026 17:20"],
        ["05/04/2026 17:20", "25/04/2026"],
        ["4/5/26 17:20", "4/25/26"],
        ["5 April 2026 17:20"],
        ["Apr 5, 2026 5:20 pm"],
        ["46117,72222222"],
        ["2026/04/05 10:50:00 PM GMT+5:30"],
        ["2026/04/05 2:20:00 PM GMT-3"],
        ["2026/04/05 1:20:00 PM EDT"],
        ["2026/04/05 9:20:00 AM PST"],
        ["2026/04/05 17:20 UTC"],
    ],
)
def test_a_time_reads_the_same_however_it_is_spelt(texts):
    assert parse_dates(texts, UTC, [])[texts[0]] == datetime(2026, 4, 5, 17, 20, tzinfo=UTC)


@pytest.mark.parametrize("text", ["05/04/2026", "soon", "31/02/2026", "0001-01-01"])
def test_a_time_that_is_unclear_is_told_and_not_guessed(text):
    warnings = []
    assert (parse_dates([text], UTC, warnings), text in warnings[0]) == ({}, True)
