import copy
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.errors import BadFile
from evenhand.core.tabular import reader
from evenhand.imports.dogfood import build_event
from judging.scoresheets.dogfood import Judge, Score, read_dogfood
from tests.scoresheets.samples import EVENT
from tests.shared import shared_file


def changed(**changes):
    """The small event with values replaced: `scores__0__judge="x"`; `...` removes one."""
    document = copy.deepcopy(EVENT)
    for path, value in changes.items():
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("__"))
        target = document
        for step in parents:
            target = target[step]
        if value is ...:
            del target[last]
        else:
            target[last] = value
    return json.dumps(document).encode()


def problems(data):
    with pytest.raises(BadFile) as refusal:
        read_dogfood(data)
    return refusal.value.problems


def test_a_sound_file_is_read_into_typed_rows():
    file = read_dogfood(changed(judges__0__email=" Ines@Example.org "))

    assert file.event.submissions_close == datetime(2026, 5, 1, 18, tzinfo=UTC)
    assert file.judges[0] == Judge("j1", "Ines Roy", "ines@example.org", ("t1",))
    assert file.scores[0] == Score("j1", "p1", {"craft": 5, "idea": 4}, "Neat.")
    assert file.criteria == ["craft", "idea"]
    assert file.warnings == []


def test_a_file_has_the_hash_that_release_0_2_0_stored_for_it():
    respelt = changed(
        event__submissions_close="2026-05-01T20:00:00+02:00",
        scores__0__criteria__craft=5.0,
        projects__0__summary=...,
        judges__0__email=" Ines@Example.org ",
    )

    assert [build_event(read_dogfood(data)).source_hash for data in (changed(), respelt)] == [
        "adce32eeefd167245580dce31ea9f9283b13a18ffaa7c62c50e1e5fbfbb2913c",
        "52dc9f286378513c0ee5ecb2a17adc5b457ef0350e53b6bc9f8e7b652e3e70af",
    ]


def test_the_published_sample_event_is_read_whole():
    file = read_dogfood(shared_file("data/dogfood-fixtures.json").read_bytes())

    sizes = [len(part) for part in (file.tracks, file.judges, file.teams, file.projects)]
    assert (sizes, len(file.scores), file.warnings) == ([8, 30, 40, 41], 126, [])


@pytest.mark.parametrize(
    ("path", "value", "problem"),
    [
        ("scores__1__criteria__idea", 7, "scores[1].criteria.idea: 7 is outside 1 to 5"),
        ("scores__1__criteria__idea", 2.5, "scores[1].criteria.idea: 2.5 is not a whole number"),
        ("scores__1__criteria__idea", True, "scores[1].criteria.idea: true is not a whole"),
        ("scores__1__criteria__idea", float("inf"), "scores[1].criteria.idea: Infinity is not"),
        ("scores__1__criteria", [1], "scores[1].criteria: a list is not an object"),
        ("scores__1__criteria", {"idea ": 1}, 'scores[1].criteria["idea "]: starts or ends'),
        ("scores__1__criteria", {"k" * 65: 1}, 'scores[1].criteria["kkk'),
        ("scores__1__project", "p1", "scores[1]: j1 already scored p1 at scores[0]"),
        ("scores__1__judge", "j9", 'scores[1].judge: "j9" is not in judges'),
        ("scores__1__comment", "x" * 10_001, "scores[1].comment: 10001 characters is over"),
        ("scores__1", "j1", 'scores[1]: "j1" is not an object'),
        ("scores", {}, "scores: an object is not a list"),
        ("event", ..., "event: is missing"),
        ("event__id", "a/b", 'event.id: "a/b" is not an id'),
        ("event__id", "e1\n", 'event.id: "e1\\n" is not an id'),
        ("event__name", " ", "event.name: is empty"),
        ("event__submissions_close", "2026-05-01T18:00", 'event.submissions_close: "2026-05'),
        ("event__submissions_close", "0001-01-01T00:00+09:00", 'event.submissions_close: "0'),
        ("judges__1__email", "INES@example.org", 'judges[1].email: "ines@example.org" repeats'),
        ("judges__1__email", "kit@example.org", 'judges[1].email: "kit@example.org" is also a'),
        ("judges__1__email", "nobody", 'judges[1].email: "nobody" is not an email address'),
        ("judges__1__tracks", ["t9"], 'judges[1].tracks[0]: "t9" is not in tracks'),
        ("projects__0__title", "a\0b", "projects[0].title: holds a NUL byte"),
        ("projects__0__title", "a\ud800", "projects[0].title: holds a NUL byte"),
        ("projects__0__title", 7, "projects[0].title: 7 is not text"),
        ("projects__0__repo_url", "ftp://example.org", 'projects[0].repo_url: "ftp://example'),
        ("projects__0__repo_url", "http://[", 'projects[0].repo_url: "http://[" is not an http'),
        ("tracks", [{"id": "t1", "name": "A"}] * 2, 'tracks[1].id: "t1" repeats tracks[0].id'),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_is_named_once_with_its_place(path, value, problem):
    [found] = problems(changed(**{path: value}))

    assert found.startswith(problem)


def test_every_problem_is_reported_together():
    faults = {"teams__0__name": 3, "projects__0__team": "nobody", "scores__2__criteria__craft": 0}
    found = problems(changed(event__name=..., **faults))

    assert [problem.partition(":")[0] for problem in found] == [
        "event.name",
        "teams[0].name",
        "projects[0].team",
        "scores[2].criteria.craft",
    ]


def test_a_key_given_twice_is_not_settled_silently():
    data = changed().replace(b'"craft": 5', b'"craft": 1, "craft": 5', 1)

    assert problems(data) == ['scores[0].criteria: "craft" is given more than once']


@pytest.mark.parametrize("absent", [..., None])
def test_a_partial_score_is_kept_and_named(absent):
    file = read_dogfood(changed(scores__1__criteria__idea=absent))

    assert file.scores[1].criteria == {"craft": 3}
    assert file.warnings == [
        "scores[1]: j1 gave p2 no mark for idea, so the review is unfinished and does not count"
    ]


def test_optional_things_may_be_absent_and_a_misspelt_list_is_named():
    file = read_dogfood(
        changed(scores=..., score=[], teams__0__members=..., projects__0__summary=...)
    )

    assert (file.scores, file.teams[0].members, file.projects[0].summary) == ([], (), "")
    assert file.warnings == ['"score" is not part of the format and was ignored']


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(encoding):
    assert read_dogfood(changed().decode().encode(encoding)) == read_dogfood(changed())


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b'{"event": }', "The file is not JSON: Expecting value: line 1 column 11"),
        (b'{"event": "caf\xe9"}', "Byte 14 is not UTF-8"),
        (b"[]", "The file: a list is not an object"),
        (b"[" * 21 + b"]" * 21, "The file nests deeper than 20 levels."),
        (b"[" * 100_000, "The file nests deeper than 20 levels."),
        (b" " * (reader.MAX_BYTES + 1), "The file is over the limit of"),
    ],
    ids=["syntax", "encoding", "list", "deep", "very deep", "large"],
)
def test_an_unreadable_file_gets_one_message(data, problem):
    [found] = problems(data)

    assert found.startswith(problem)


def paths(value, trail=()):
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield "__".join(map(str, (*trail, step)))
            yield from paths(value[step], (*trail, step))


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@given(st.sampled_from(list(paths(EVENT))), any_json)
def test_any_value_anywhere_gives_printable_problems_or_a_consistent_file(path, value):
    try:
        file = read_dogfood(changed(**{path: value}))
    except BadFile as refusal:
        messages = refusal.problems
    else:
        messages = file.warnings
        assert {score.project for score in file.scores} <= {entry.id for entry in file.projects}
        assert {mark for score in file.scores for mark in score.criteria.values()} <= {*range(1, 6)}
    assert not reader.UNSTORABLE.search("".join(messages))
