import pytest

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Question
from judging.scoresheets.options import RankOptions, ReadOptions
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import read_sheet
from judging.scoresheets.source import SourceFile


def read(content, **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_sheet(SourceFile.open(data, **choices), ReadOptions.from_mapping(choices))


def marks(content, **choices):
    return {(r.judge, r.project): r.marks for r in read(content, **choices).panel.reviews}


def refusal(content, **choices):
    with pytest.raises(BadFile) as caught:
        read(content, **choices)
    return "\n".join(caught.value.problems)


def question(content, **choices):
    with pytest.raises(Question) as caught:
        read(content, **choices)
    return caught.value


def means(content, **choices):
    """Return each project's plain mean, by its title."""
    rows = SheetResults(read(content, **choices), "", RankOptions(method="raw")).rows()
    return {row["title"]: round(row["raw"], 4) for row in rows if row["reviews"]}
