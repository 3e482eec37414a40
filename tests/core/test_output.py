import csv
import io

import pytest

from evenhand.core.secrets import get_or_create_secret
from evenhand.core.tabular.writer import csv_lines
from tests.concurrency import at_once


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-cmd", "'-cmd"),
        ("\t=1+1", "'\t=1+1"),
        ("\r=1+1", "'\r=1+1"),
        (-0.5, "-0.5"),
        (None, ""),
        ('two\nlines, "quoted"', 'two\nlines, "quoted"'),
    ],
)
def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(cell, written):
    text = "".join(csv_lines(["id", "cell"], [[1, cell]]))
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["id", "cell"], ["1", written]]


def test_processes_that_start_together_agree_on_one_private_secret(tmp_path, committed):
    path = tmp_path / "new" / "key"
    assert set(at_once(*[lambda: get_or_create_secret(path)] * 6)) == {path.read_text()}
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]
