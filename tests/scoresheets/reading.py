import pytest

from evenhand.core.errors import BadFile
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.sheet import read_sheet


def read(content, **choices):
    return read_sheet(
        content.encode() if isinstance(content, str) else content, ReadOptions(**choices)
    )


def marks(content, **choices):
    return {(r.judge, r.project): r.marks for r in read(content, **choices).panel.reviews}


def refusal(content, **choices):
    with pytest.raises(BadFile) as caught:
        read(content, **choices)
    return "\n".join(caught.value.problems)
