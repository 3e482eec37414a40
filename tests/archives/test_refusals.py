"""An archive comes from outside. Whatever is wrong with one, nothing of it stays."""

import io
import json
import random
import struct
import zipfile

import pytest
from django.apps import apps
from django.db import transaction
from PIL import Image

from evenhand.archives import container
from evenhand.core.errors import BadFile, Refusal, TooLarge
from evenhand.core.hashing import sha256
from tests.archives.zips import members, packed, restore, tables, with_tables, with_values
from tests.factories import make_picture

MB = 2**20


@pytest.fixture
def refused(uploads):
    def counts():
        return [model._base_manager.count() for model in apps.get_models()]

    def refuse(data, kind=BadFile):
        before = counts()
        with pytest.raises(kind) as caught:
            restore(data)
        assert counts() == before
        assert not [path for path in uploads.rglob("*") if path.is_file()]
        return str(caught.value)

    return refuse


def declaring(data, name, size):
    """The archive, with its index giving another unpacked size for one member."""
    entry = data.rindex(name.encode()) - 46
    return data[: entry + 24] + struct.pack("<I", size) + data[entry + 28 :]


@pytest.mark.parametrize(
    "path",
    [
        "../outside.txt",
        "/etc/outside",
        "pictures/../../outside.webp",
        "pictures\\..\\outside.webp",
        "C:/outside.webp",
        "pictures/" + "deep/" * 500 + "x.webp",
        "tables/inner.zip",
        "../manifest.json",
        "__MACOSX/../._outside",
        "../",
        "manifest.json\n",
    ],
    ids=lambda path: path[:30],
)
def test_a_path_that_does_not_belong_is_refused(sample, refused, path):
    assert "does not belong" in refused(packed(members(sample) | {path: b"x"}))


def test_an_oversized_archive_is_refused_from_its_index_alone(sample, refused, monkeypatch):
    monkeypatch.delattr(zipfile.ZipFile, "open")
    bomb = declaring(sample, "tables/reviews.jsonl", 2000 * MB)
    assert refused(bomb, TooLarge) == "Unpacked, the archive's text is larger than 1024 MB."
    monkeypatch.setattr(container, "MAX_BYTES", MB)
    heavy = declaring(sample, "pictures/logo.webp", 2 * MB)
    assert refused(heavy, TooLarge) == "Unpacked, the archive is larger than 1 MB."
    assert refused(bytes(MB + 1), TooLarge) == "The archive is larger than 1 MB."
    monkeypatch.setattr(container, "MAX_INDEX_BYTES", 1000)
    assert refused(sample, TooLarge) == "The archive holds too many files."


def test_what_lies_about_its_size_is_stopped_at_its_limit(sample, refused):
    files = members(sample)
    long = packed(files | {"tables/tracks.jsonl": b" " * 5 * MB})
    assert refused(long, TooLarge) == "A line of tables/tracks.jsonl is larger than 4 MB."
    assert "damaged" in refused(declaring(long, "tables/tracks.jsonl", 100))
    assert "larger than 8 MB" in refused(declaring(sample, "pictures/logo.webp", 9 * MB), TooLarge)
    many = packed(files | {"tables/tracks.jsonl": files["tables/tracks.jsonl"] + b"{}\n" * 10**5})
    assert "does not have the 2 rows" in refused(many)
    wide = packed(files | {"tables/runs.jsonl": b"[" + b"[]," * 2 * MB})
    assert "too many parts" in refused(wide, TooLarge)
    manifest = json.loads(files["manifest.json"]) | {"rows": {"reviews": 10**7}}
    huge = packed(files | {"manifest.json": json.dumps(manifest)})
    assert "2 million rows" in refused(huge, TooLarge)


@pytest.mark.parametrize("name", ["manifest.json", "tables/event.jsonl", "tables/reviews.jsonl"])
def test_deep_nesting_is_refused(sample, refused, name):
    assert "nested too deeply" in refused(packed(members(sample) | {name: b"[" * 500_000}))


def test_what_is_no_archive_of_this_release_is_told_so(sample, refused):
    files = members(sample)
    newer = json.dumps(json.loads(files["manifest.json"]) | {"version": 2})
    assert "Upgrade" in refused(packed(files | {"manifest.json": newer}))
    assert "no manifest.json" in refused(packed({"README.txt": ""}))
    assert "cut short" in refused(sample[:-100])
    assert "Deflate" in refused(packed(files, zipfile.ZIP_BZIP2))
    assert 'no table "tables/users.jsonl"' in refused(with_tables(sample, {"users": [{"id": 1}]}))
    assert "more than one row" in refused(
        with_tables(sample, {"event": tables(sample)["event"] * 2})
    )
    twice = io.BytesIO(sample)
    with zipfile.ZipFile(twice, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("manifest.json", newer)
    assert "twice" in refused(twice.getvalue())


def test_unpacking_it_on_a_desktop_and_packing_the_folder_does_no_harm(sample):
    files = {f"Hack 2 (copy)/{name}": data for name, data in members(sample).items()}
    files |= {n: b"\xef\xbb\xbf" + files[n].replace(b"\n", b"\r\n") for n in files if ".json" in n}
    clutter = ["", "tables/", ".DS_Store", "tables/._event.jsonl"]
    files |= {f"{top}Hack 2 (copy)/{name}": b"" for name in clutter for top in ["", "__MACOSX/"]}
    assert restore(packed(files, zipfile.ZIP_STORED)).counts["projects"] == 6


def test_a_reference_never_leaves_the_archive(sample, world, refused):
    data = with_values(sample, "event", slug="incoming")
    for table, values in [
        ("projects", {"track": "elsewhere"}),
        ("projects", {"track": world.other_track.pk}),
        ("reviews", {"judge": world.other_organizer.external_id}),
    ]:
        assert "is not in the archive" in refused(with_values(data, table, **values))
    for table, values in [
        ("people", {"user": world.admin.pk}),
        ("comments", {"author": world.admin.pk}),
        ("tracks", {"event": world.other_event.pk}),
        ("event", {"logo": "../secret_key"}),
        ("event", {"is_demo": True}),
        ("audit_head", {"key": "site"}),
    ]:
        assert "no such column" in refused(with_values(data, table, **values))


CRITERION = {"key": "impact", "label": "Impact"}
SMUGGLED = [
    ("event", {"accent": "red;}*{x"}, "like #0b665c"),
    ("event", {"uid": "site"}, "not a valid UUID"),
    ("event", {"name": "a\0b"}, "kind of value"),
    ("event", {"name": "\ud800"}, "kind of value"),
    ("event", {"submissions_close": "9999-01-01T00:00:00+00:00"}, "Give a year"),
    ("event", {"submissions_close": "2026-01-01T00:00:00"}, "no zone"),
    ("event", {"time_zone": "../../etc"}, "choices"),
    ("event", {"has_vote": False}, "has_vote"),
    ("images", {"id": "../../logos/x"}, "slug"),
    ("tracks", {"id": ""}, "slug"),
    ("tracks", {"id": "sea"}, "same id"),
    ("tracks", {"name": "x" * 201}, "at most 200"),
    ("tracks", {"name": None}, "has no name"),
    ("prizes", {"kind": "track"}, "rule of the database"),
    ("people", {"email": "a@b.example\nBcc: c@d.example"}, "valid email"),
    ("people", {"email": "Loud@b.example"}, "lower case"),
    ("memberships", {"person": "judge"}, "no participant"),
    ("drafts", {"content": {"repo_url": "javascript:alert(1)"}}, "http or https"),
    ("drafts", {"content": {"answers.slides": "data:text/html,x"}}, "http or https"),
    ("drafts", {"content": {"thumbnail": "somebody-elses"}}, "no image"),
    ("drafts", {"content": {"tags": [["nested"]]}}, "kind of value"),
    ("drafts", {"content": {"images": "text"}}, "another kind"),
    ("project_versions", {"details": {"live_url": "javascript:alert(1)"}}, "http or https"),
    ("project_versions", {"title": "Rewritten"}, "receipt"),
    ("projects", {"version": 2}, "not one of its own"),
    ("projects", {"duplicate_of": "kite"}, "copy of a copy"),
    ("rubrics", {"previous": 1}, "no lower number"),
    ("rubrics", {"definition": [CRITERION | {"weight": 0}]}, "weight"),
    ("rubrics", {"definition": [CRITERION | {"weight": float("nan")}]}, "kind of value"),
    ("rubrics", {"definition": []}, "between 1 and 50"),
    ("reviews", {"marks": {"impact": 99}}, "not on the rubric"),
    ("reviews", {"judge": "participant"}, "no judge"),
    ("reviews", {"project": "loaf"}, "another project's"),
    ("reviews", {"position": 2**70}, "less than or equal"),
    ("comparisons", {"winner": "mend"}, "another project's"),
    ("runs", {"result": "{}"}, "match its hash"),
    ("runs", {"result": "{}", "result_hash": sha256("{}")}, "as the engine writes"),
    ("publications", {"run": 1}, "not a finished one of its round"),
    ("certificates", {"name": "Somebody Else"}, "about something else"),
    ("signed_results", {"record": "{}"}, "signature"),
    ("poll", {"sealed_at": None}, "sealed"),
    ("ballots", {"choices": {"kite": 50}}, "one of your votes"),
    ("audit_entries", {"action": "made.up"}, "no action"),
    ("audit_entries", {"data": {}}, "not those of its action"),
    ("audit_entries", {"actor": "user:nobody"}, "not an actor"),
    ("audit_entries", {"actor": "operator"}, "breaks at entry 1"),
    ("audit_notes", {"text": "Rewritten"}, "note was altered"),
    ("audit_head", {"length": 1}, "audit log breaks"),
]


def test_what_the_services_would_refuse_is_refused(sample, refused):
    said = [(refused(with_values(sample, table, **values)), why) for table, values, why in SMUGGLED]
    assert [(message, why) for message, why in said if why not in message] == []


def test_a_ranking_of_marks_that_are_not_whole_is_restored(sample):
    inputs = json.loads(tables(sample)["runs"][0]["inputs"])
    inputs["reviews"] = [["judge", "kite", {"impact": 3.5}]]
    text = json.dumps(inputs)
    assert restore(with_values(sample, "runs", inputs=text, inputs_hash=sha256(text))).created


def test_only_plain_pictures_come_in(sample, refused):
    def webp(**options):
        buffer = io.BytesIO()
        Image.new("RGB", options.pop("size", (40, 30))).save(buffer, "WEBP", **options)
        return buffer.getvalue()

    files = members(sample)
    last = max(name for name in files if name.endswith("small.webp"))
    for picture in [
        b"<script>alert(1)</script>",
        make_picture().read(),
        webp() + b"<html>",
        webp()[:-8],
        webp(exif=b"Exif\0\0somewhere"),
        webp(size=(561, 10)),
    ]:
        assert "not a plain WebP picture" in refused(packed(files | {last: picture}))
    assert "no image or file of any entry" in refused(
        packed(files | {"pictures/stray.webp": webp()})
    )


def test_no_damage_gets_further_than_a_refusal(sample):
    chance, rows = random.Random(8), tables(sample)
    odd = [None, "", -1, 1, 2**70, 0.5, True, [], {}, [None], {"a": {}}, "kite", "x" * 300]
    columns = [(name, column) for name in rows for column in rows[name][0]]
    damaged = [
        with_values(sample, name, **{column: chance.choice(odd)})
        for name, column in chance.sample(columns, 80)
    ]
    for place in chance.sample(range(len(sample)), 20):
        damaged.append(sample[:place] + bytes([chance.randrange(256)]) + sample[place + 1 :])
    refusals = 0
    for data in damaged:
        try:
            with transaction.atomic():
                restore(data, dry_run=True)
        except Refusal:
            refusals += 1
    assert refusals > 60
