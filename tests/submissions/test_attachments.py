"""Questions that ask for a file."""

import hashlib
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from evenhand.core.errors import BadFile, Closed, Invalid
from evenhand.ops.backup import files_in_use
from evenhand.privacy.erasure import erase_account
from evenhand.privacy.export import export_account
from judging.attachments import PASS_LIFE
from judging.floor.badges import token_of
from submissions.models import Attachment
from submissions.services import attachments
from submissions.services.attachments import attach_file
from submissions.services.projects import submit_draft
from tests.archives.zips import elsewhere, export, members, packed, restore
from tests.factories import make_document
from tests.isolation.routes import Targets
from tests.world import API, ROUND, Api, World, body, signed_in

ENTRY, DRAFT = "/events/hack/entry/", f"{API}/my/draft"
PLAN = hashlib.sha256(make_document().read()).hexdigest()
ADDRESS = f"/events/hack/files/{PLAN}/"


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return lambda: [path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()]


def ask(world, **options):
    return world.event.questions.create(external_id="plan", name="Plan", kind="file", **options)


@pytest.fixture
def question(open_world):
    return ask(open_world, max_megabytes=1)


def attach(world, upload=None, who=None, *, submit=False):
    access = world.access(who or world.participant)
    attach_file(access, question_id="plan", upload=upload or make_document())
    return submit_draft(access) if submit else None


def readers(world, address=ADDRESS):
    roles = ["participant", "teammate", "rival", "judge", "sea_judge", "organizer", "stranger"]
    browsers = {"visitor": Client()} | {role: signed_in(getattr(world, role)) for role in roles}
    return {role for role, browser in browsers.items() if browser.get(address).status_code == 200}


def test_the_form_uploads_a_file_and_the_receipt_covers_its_bytes(open_world, question):
    browser = signed_in(open_world.participant)
    assert "of up to 1 MB" in body(browser.get(ENTRY))
    form = {"title": "Kite", "track": "land", question.key: make_document(), "action": "submit"}
    form["repo_url"], form["summary"] = "https://example.org/kite", "Does a thing."
    sent = browser.post(ENTRY, form, follow=True)
    assert ("plan.pdf" in body(sent), f"SHA-256 {PLAN}" in body(sent)) == (True, True)
    assert open_world.event.projects.get(external_id="kite").latest.content[question.key] == PLAN
    assert browser.get(ADDRESS).getvalue() == make_document().read()
    assert ADDRESS in body(Api(open_world.organizer).get(f"{API}/entries.csv"))


def test_the_api_takes_a_file_too_large_for_memory_gives_it_back_and_removes_it(open_world):
    ask(open_world)
    api, upload = Api(open_world.participant), make_document(text="a" * 3_000_000)
    content = upload.read()
    draft = api.upload(
        "PUT", f"{DRAFT}/files/plan", file=SimpleUploadedFile("a.pdf", content)
    ).json()
    assert draft["answers"] == {"plan": hashlib.sha256(content).hexdigest()}
    address = f"{API}/files/{draft['answers']['plan']}"
    assert api.get(address).getvalue() == content
    assert [api.delete(f"{DRAFT}/files/{each}").status_code for each in ("plan", "x")] == [204, 404]
    assert api.get(address).status_code == 403


def test_saving_the_text_leaves_the_file_and_a_stale_page_removes_no_other(open_world, question):
    browser, remove = signed_in(open_world.participant), f"remove_{question.key}"
    attach(open_world)
    seen = browser.get(ENTRY).context["form"]["seen"].value()
    browser.post(ENTRY, {"title": "Kite", "seen": seen, "action": "autosave"})
    browser.post(ENTRY, {"title": "Kite", remove: "0" * 64})
    assert Api(open_world.participant).get(DRAFT).json()["answers"] == {"plan": PLAN}
    browser.post(ENTRY, {"title": "Kite", remove: PLAN})
    assert Api(open_world.participant).get(DRAFT).json()["answers"] == {}


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("page.html", b"<p>", "has to end in one of these: .pdf, .pptx"),
        ("plan.pdf.svg", b"%PDF-", "has to end in"),
        ("macros.docm", b"PK\x03\x04", "has to end in"),
        ("plan.pdf", b"<html></html>", "not a .pdf file inside"),
        ("plan.docx", b"%PDF-1.4", "not a .docx file inside"),
        ("plan.csv", b"", "It is empty."),
        ("plan.pdf", b"%PDF-".ljust(2**20 + 1), "larger than 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_file_is_named_and_the_text_beside_it_is_saved(
    open_world, question, uploads, name, content, why
):
    form = {"video_url": "example.org", question.key: SimpleUploadedFile(name, content)}
    page = signed_in(open_world.participant).post(ENTRY, form)
    assert (page.status_code, why in body(page), uploads()) == (400, True, [])
    assert Api(open_world.participant).get(DRAFT).json()["video_url"] == "https://example.org"


def test_a_question_can_take_only_pdfs_and_can_be_required(open_world):
    ask(open_world, pdf_only=True, required=True)
    with pytest.raises(Invalid, match=r"one of these: \.pdf\.$"):
        attach(open_world, make_document("plan.docx"))
    with pytest.raises(Invalid, match="required"):
        submit_draft(open_world.access(open_world.participant))


def test_an_answer_cannot_be_pointed_at_a_file_by_typing_its_hash(open_world, question):
    attach(open_world)
    change = {"answers": {"plan": PLAN}}
    assert Api(open_world.participant).patch(DRAFT, change).status_code == 200
    assert Api(open_world.rival).patch(DRAFT, change).status_code == 400


def test_a_replaced_file_is_kept_only_if_a_version_holds_it(
    open_world, question, uploads, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        attach(open_world, submit=True)
        for name, text in [("b.pdf", "second"), ("c.pdf", "third"), ("renamed.pdf", "third")]:
            attach(open_world, make_document(name, text))
    assert sorted(map(str, Attachment.objects.all())) == ["plan.pdf", "renamed.pdf"]
    assert len(uploads()) == 2


def test_a_teams_files_are_bounded(open_world, question, uploads, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_TEAM_MEGABYTES", 1)
    attach(open_world, make_document(text="a" * 600_000), submit=True)
    with pytest.raises(Invalid, match="up to 1 MB together"):
        attach(open_world, make_document(text="b" * 600_000))
    assert len(uploads()) == 1


def test_a_file_is_stored_before_the_lock_and_goes_if_it_turns_out_late(
    open_world, question, uploads, monkeypatch
):
    depth, save, depths = len(connection.atomic_blocks), default_storage.save, []

    def save_and_close(*arguments):
        depths.append(len(connection.atomic_blocks))
        access.event.submissions_close = timezone.now() - timedelta(hours=1)
        return save(*arguments)

    access = open_world.access(open_world.participant)
    monkeypatch.setattr(default_storage, "save", save_and_close)
    with pytest.raises(Closed):
        attach_file(access, question_id="plan", upload=make_document())
    assert (depths, uploads()) == ([depth], [])


TEAM = {"participant", "teammate"}
PANEL = TEAM | {"judge", "organizer"}


@pytest.mark.parametrize(
    ("public", "entries", "expected"),
    [
        (False, "public", PANEL),
        (True, "judges", PANEL),
        (True, "participants", PANEL | {"rival", "sea_judge"}),
        (True, "public", PANEL | {"rival", "sea_judge", "stranger", "visitor"}),
    ],
)
def test_a_file_is_read_by_those_who_read_its_answer(open_world, public, entries, expected):
    ask(open_world, public=public)
    open_world.change_event(entries_visibility=entries, early_gallery=True)
    attach(open_world)
    assert readers(open_world) == TEAM
    submit_draft(open_world.access(open_world.participant))
    assert readers(open_world) == expected
    attach(open_world, make_document(text="Second thoughts"), submit=True)
    assert readers(open_world) == TEAM | {"organizer"}


def test_a_judge_reads_a_pdf_beside_the_form_until_they_step_back(open_world, question):
    attach(open_world, submit=True)
    judge = signed_in(open_world.judge)
    assert f'<iframe class="document" src="{ADDRESS}' in body(
        judge.get("/events/hack/judge/main/kite/")
    )
    kept = {"If-None-Match": judge.get(ADDRESS)["ETag"]}
    again = judge.get(ADDRESS, headers=kept)
    assert (again.status_code, again["X-Frame-Options"]) == (304, "SAMEORIGIN")
    open_world.judge.reviews.update(state="recused")
    assert judge.get(ADDRESS, headers=kept).status_code == 404


def test_blind_judging_hides_a_files_name(open_world, question):
    attach(open_world, make_document("Okafor.pdf"), submit=True)
    open_world.change_event(blind_judging=True)
    judge, team = signed_in(open_world.judge), signed_in(open_world.participant)
    assert "Okafor" not in body(judge.get("/events/hack/judge/main/kite/"))
    assert [each.get(ADDRESS)["Content-Disposition"] for each in (judge, team)] == [
        'inline; filename="file.pdf"',
        'inline; filename="Okafor.pdf"',
    ]


@pytest.mark.parametrize(
    ("name", "kind", "how", "policy"),
    [
        ("plan.PDF", "application/pdf", "inline", "frame-ancestors 'self'"),
        ("plan.csv", "application/octet-stream", "attachment", "sandbox"),
    ],
)
def test_no_file_is_served_so_that_it_could_run(open_world, question, name, kind, how, policy):
    upload = make_document(name, "<html><script>alert(1)</script>")
    sha256 = hashlib.sha256(upload.read()).hexdigest()
    attach(open_world, upload)
    for served in [
        signed_in(open_world.participant).get(f"/events/hack/files/{sha256}/"),
        Api(open_world.participant).get(f"{API}/files/{sha256}"),
    ]:
        assert (served["Content-Type"], served["X-Content-Type-Options"]) == (kind, "nosniff")
        assert served["Content-Disposition"] == f'{how}; filename="{name}"'
        assert re.fullmatch(f"default-src 'none';.* {policy}", served["Content-Security-Policy"])


@pytest.mark.parametrize("ending", ["time", "cancelled", "track"])
def test_a_badges_link_opens_the_file_for_as_long_as_the_badge_would(world, monkeypatch, ending):
    Targets(world)
    world.judge.walks.update(offered=[world.kite.pk])
    badge = {"Authorization": f"Badge {token_of(world.judge.badge)}"}
    page = Client().get(f"{ROUND}/floor/entries/kite", headers=badge).json()["html"]
    link = re.search(r'href="([^"]*/files/[^"]*)', page)[1]
    attach(world, who=world.rival, submit=True)
    another = f"{ADDRESS}?{link.partition('?')[2]}"
    assert [Client().get(each).status_code for each in (link, link[:-1], another)] == [
        200,
        404,
        404,
    ]
    if ending == "time":
        later = timezone.now() + PASS_LIFE
        monkeypatch.setattr("time.time", lambda: later.timestamp() + 1)
    elif ending == "cancelled":
        world.judge.badge.delete()
    else:
        world.judge.tracks.clear()
    assert Client().get(link).status_code == 404


def test_files_go_with_a_teams_last_member_and_the_receipt_still_holds(
    open_world, question, uploads, django_capture_on_commit_callbacks
):
    attach(open_world, submit=True)
    team = export_account(open_world.participant.user)["places"][0]["teams"][0]
    assert team["files"] == [{"name": "plan.pdf", "size": 17, "sha256": PLAN}]
    left = []
    for member in (open_world.participant, open_world.teammate):
        with django_capture_on_commit_callbacks(execute=True):
            erase_account(member.user, just_signed_in=True)
        left.append(len(uploads()))
    page = body(signed_in(open_world.organizer).get("/events/hack/projects/kite/versions/2/"))
    assert (left, "was erased" in page, "plan.pdf" in page) == ([1, 0], True, False)


def test_a_backup_takes_the_file_and_a_lost_one_is_said_to_be_lost(open_world, question, uploads):
    attach(open_world)
    assert files_in_use(apps) == {Attachment.objects.get().stored_as()}
    uploads()[0].unlink()
    assert "missing from storage" in body(signed_in(open_world.participant).get(ADDRESS))


def test_an_archive_brings_the_very_file_or_is_refused(db, uploads):
    with elsewhere():
        world = World()
        world.open_submissions()
        ask(world)
        attach(world, submit=True)
        archive = export(world.event)
    [path] = [path for path in members(archive) if path.startswith("files/")]
    with pytest.raises(BadFile, match="not the file that was uploaded"):
        restore(packed(members(archive) | {path: b"%PDF-1.4\nOur plot"}))
    restore(archive)
    assert [file.read_bytes() for file in uploads()] == [make_document().read()]
