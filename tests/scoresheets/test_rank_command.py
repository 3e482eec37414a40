"""None of these may touch the database: pytest-django fails a test that tries."""

import csv
import io
import json
import re
import shlex

import pytest
from django.core.management import CommandError, call_command, execute_from_command_line
from rich.console import Console

from judging.scoresheets.results import SheetResults
from judging.scoresheets.terminal import as_table
from tests.scoresheets.reading import read
from tests.scoresheets.samples import EVENT, REVIEWS
from tests.shared import shared_file


@pytest.fixture
def rank(tmp_path):
    def run(content, *options):
        (file := tmp_path / "scores").write_text(content, encoding="utf-8")
        out, err = io.StringIO(), io.StringIO()
        call_command("rank", file, *options, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run


def test_json_is_all_that_goes_to_standard_output(rank):
    out, err = rank(
        REVIEWS + "Pia,Buoy,,3",
        *("--format=json", "--method=raw", "--weights=craft=3", "--top=1", "--seed=7"),
    )

    report = json.loads(out)
    assert [(row["title"], row["rank"], row["score"]) for row in report["projects"]] == [
        ("Buoy", 1, pytest.approx(4.375)),
        ("Anchor", 2, pytest.approx(2.25)),
    ]
    assert [report["model"][key] for key in ("method", "top", "seed")] == ["raw", 1, 7]
    assert 'Warning: Row 6: "Pia" gave "Buoy" no mark' in err


def test_the_published_ridge_ranking_is_reproduced_from_the_file(rank):
    event = shared_file("data/dogfood-fixtures.json").read_text()

    out, _err = rank(event, "--format=json", "--method=ridge", "--duplicates=drop-earlier")

    leaders = [(row["id"], round(row["score"], 2)) for row in json.loads(out)["projects"][:3]]
    assert leaders == [("prj_11", 3.72), ("prj_34", 3.69), ("prj_37", 3.68)]


def test_csv_keeps_a_formula_as_text(rank):
    out, _err = rank(REVIEWS.replace("Buoy", "=1+1"), "--format=csv")

    rows = [(row["rank"], row["title"], row["raw"]) for row in csv.DictReader(io.StringIO(out))]
    assert rows == [("1", "'=1+1", "4.25"), ("2", "Anchor", "2.0")]


def test_a_piped_table_is_plain_and_unwrapped(rank):
    title = "[bold]" + "Long " * 30 + "\x1b[2J end"
    out, _err = rank(json.dumps(EVENT).replace('"Buoy"', json.dumps(title)))

    _headline, _gap, header, first, second = out.splitlines()
    assert first.split()[:2] == ["1", "[bold]Long"]
    assert len(header) == len(first) == len(second)
    assert "\x1b" not in out


def test_a_terminal_table_fits_the_terminal():
    results = SheetResults(read(REVIEWS.replace("Buoy", "[red]" + " Long" * 30)), "scores.csv")

    drawn = as_table(results, Console(force_terminal=True, width=80, color_system=None))

    assert max(map(len, drawn.splitlines())) <= 80
    assert drawn.count("[red]") == 2
    assert "…" not in drawn


def test_html_is_one_file_in_which_names_stay_text(rank):
    hostile = REVIEWS.replace("Buoy", "<script>x</script>").replace("Ines", "<img src=x>")

    out, _err = rank(hostile + "<b>Pia,Anchor,,3", "--format=html")

    assert not re.search(r"<(script|img|b)\b|<link rel=.stylesheet|https?://", out)
    assert "&lt;img src=x&gt;" in out
    assert "--accent:" in out
    assert ".report-bar" in out


def test_a_large_file_says_that_it_skips_comparing_methods(rank, monkeypatch):
    assert "Does the method matter?" in rank(REVIEWS, "--format=html")[0]

    monkeypatch.setattr("judging.scoresheets.results.MAX_REVIEWS_COMPARED", 3)

    assert "The methods are not compared" in rank(REVIEWS, "--format=html")[0]


def test_a_refusal_lists_a_bounded_number_of_problems(rank):
    faulty = REVIEWS + "".join(f"j{n},Buoy,9,3\n" for n in range(130))

    with pytest.raises(CommandError, match=r"(?s)Row 6: .*… and 30 more\.$"):
        rank(faulty, "--scale=1-5")


def test_a_missing_file_and_a_senseless_option_are_plain_errors(rank, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("rank", tmp_path / "absent.csv")
    with pytest.raises(CommandError, match="--top: must be 1 or more"):
        rank(REVIEWS, "--top=0")


DOUBTFUL = "Judge,Project,Overall merit,Sureness\nInes,Buoy,5,1\nInes,Oar,3,4\nOmar,Oar,2,3\n"


def test_a_script_is_told_the_whole_command_for_each_answer(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "my scores.csv").write_text(DOUBTFUL)
    monkeypatch.setattr("sys.argv", ["evenhand", "rank", str(file), "--format=json"])
    with pytest.raises(SystemExit):
        execute_from_command_line()
    typed = shlex.split(capsys.readouterr().err.splitlines()[3])

    execute_from_command_line(typed)

    assert {row["raw"] for row in json.loads(capsys.readouterr().out)["projects"]} == {5, 2.5}


def test_a_terminal_is_asked(tmp_path, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    (file := tmp_path / "scores.csv").write_text(DOUBTFUL)
    monkeypatch.setattr("sys.stdin", Terminal("1\n"))
    call_command(
        "rank", file, "--format=json", stdout=(out := io.StringIO()), stderr=(err := Terminal())
    )

    assert {row["raw"] for row in json.loads(out.getvalue())["projects"]} == {5, 2.5}
    assert "Next time, add: --scores '#3'" in err.getvalue()
