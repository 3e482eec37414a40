"""The organizer's way in, through the API and the admin."""

import re
import zlib
from datetime import timedelta
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone
from django.utils.html import strip_tags
from django_tasks_db.models import DBTaskResult

from evenhand.core.progress import read_progress
from evenhand.imports import importing, services
from evenhand.imports.jobs import process_import
from evenhand.imports.models import FileImport
from evenhand.imports.planning.plan import ImportPlan
from events.models import TrackGrant, User
from events.services.people import reset_place
from judging.floor.services.tables import set_tables
from judging.services.reviews import save_review
from submissions.services.drafts import SeenState, save_draft
from tests.imports import files
from tests.imports.files import load, outline, said, tally, upload
from tests.world import API, FULL_MARKS, Api, body, refusal, signed_in

URN = "Project,Track\nUrn,Sea\n"
PAGES = "/admin/event/hack/imports/"


def started(world, content, **fields):
    created = upload(world.organizer, content, **fields).json()
    return Api(world.organizer), f"{API}/imports/{created['id']}", created


def imported(browser, page, **changes):
    """Press “Import all of it” as a browser would, with some fields changed."""
    context = browser.get(page).context
    shown = {field.name: field.value() for field in context["form"]} | changes
    values = {name: value for name, value in shown.items() if value}
    return browser.post(page, values | {"confirm": context["file_import"].digest}, follow=True)


def test_nothing_changes_before_the_confirmation_and_a_second_one_changes_nothing(world):
    before = outline("hack")
    api, path, created = started(world, files.DEVPOST)
    assert (created["state"], outline("hack"), world.actions()) == ("previewed", before, [])

    done = api.post(f"{path}/confirmation", {"digest": created["report"]["digest"]}).json()

    assert (done["state"], done["report"]) == ("imported", created["report"])
    assert api.post(f"{path}/confirmation").json() == done
    assert (world.event.projects.count(), world.actions().count("file.imported")) == (7, 1)
    assert files.projects("hack")[4].submitted_at.hour == 15  # 17:20 in Berlin
    assert FileImport.objects.get().source == b""
    assert refusal(api.patch(path, {"skip_invalid": True})) == (409, "confirmed")


def test_questions_hold_the_import_until_options_answer_them(world):
    api, path, created = started(world, "Nom,Courriel\nZoé,zoe@example.org\nAl,nonsense\n")
    assert created["state"] == "unreadable"
    assert {"label": "A list of judges", "options": {"kind": "judges"}} in created["excerpt"][
        "answers"
    ]
    mapped = api.patch(path, {"kind": "judges", "columns": {"name": "Nom", "email": "#2"}}).json()
    assert said(mapped["report"], "Row 3", "nonsense")
    assert refusal(api.post(f"{path}/confirmation")) == (409, "not_ready")
    assert refusal(api.patch(path, {"columns": {"shoe": "1"}})) == (400, "invalid")
    api.patch(path, {"skip_invalid": True})
    assert tally(api.post(f"{path}/confirmation").json()["report"], "judges") == {"created": 1}


def test_an_event_that_has_changed_since_the_preview_gets_a_new_preview(world):
    api, path, _created = started(world, URN)
    load("Project,Track\nUrn,Land\n", event="hack")
    assert refusal(api.post(f"{path}/confirmation")) == (409, "stale_preview")
    assert tally(api.get(path).json()["report"], "projects") == {"changed": 1}
    assert api.post(f"{path}/confirmation").json()["state"] == "imported"


def test_a_crash_midway_writes_nothing_and_can_be_tried_again(world, monkeypatch):
    before, save = outline("hack"), ImportPlan.save
    api, path, _created = started(world, files.DEVPOST)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(ImportPlan, "save", lambda *arguments: save(*arguments) or 1 / 0)
        api.post(f"{path}/confirmation")
    assert (api.get(path).json()["state"], outline("hack")) == ("failed", before)
    api.patch(path)
    assert api.post(f"{path}/confirmation").json()["state"] == "imported"


def test_a_large_file_is_a_job_that_shows_its_progress_and_may_run_twice(world, monkeypatch):
    monkeypatch.setattr(services, "MAX_INLINE_ROWS", 0)
    api, path, created = started(world, URN)
    assert (created["state"], created["progress"]) == ("reading", 0)
    assert "<progress" in body(signed_in(world.organizer).get(f"{PAGES}{created['id']}/"))
    process_import.call(FileImport.objects.get().pk, 1)
    assert api.post(f"{path}/confirmation").json()["state"] == "importing"
    seen, make_plan = [], importing.make_plan

    def watched_plan(*arguments, **keywords):
        seen.append(read_progress(FileImport.objects.get().job_name))
        return make_plan(*arguments, **keywords)

    monkeypatch.setattr(importing, "make_plan", watched_plan)
    job = (
        DBTaskResult.objects.ready()
        .filter(task_path__endswith="process_import")
        .latest("enqueued_at")
    )
    for _twice in range(2):
        process_import.call(*job.args_kwargs["args"])
    assert (seen, api.get(path).json()["state"]) == ([importing.PERCENT_READ], "imported")
    assert world.event.projects.count() == 5


def test_a_job_does_nothing_for_somebody_who_is_no_longer_an_organizer(world, monkeypatch):
    api, path, _created = started(world, URN)
    monkeypatch.setattr(services, "MAX_INLINE_ROWS", 0)
    api.post(f"{path}/confirmation")
    reset_place(world.access(world.admin), person_id="organizer")
    process_import.call(FileImport.objects.get().pk, 2)
    assert (FileImport.objects.get().state, world.event.projects.count()) == ("unreadable", 4)


def test_an_import_is_out_of_reach_from_another_event(world):
    _api, _path, created = started(world, URN)
    elsewhere = f"/api/v1/events/other/imports/{created['id']}/confirmation"
    assert Api(world.other_organizer).post(elsewhere).status_code == 404
    assert upload(world.other_organizer, URN).status_code == 403


def test_no_account_is_changed_joined_or_promoted(world):
    accounts = list(User.objects.order_by("pk").values())
    rows = [f"judge,Usurper,{world.admin.email}", f",Someone,{world.stranger.email}"]
    report = load("\n".join(["Judge ID,Name,Email", *rows]), event="hack")
    assert list(User.objects.order_by("pk").values()) == accounts
    judge = world.event.people.get(external_id="judge")
    assert (judge.user, judge.email) == (world.judge.user, world.judge.email)
    assert said(report, "keeps their address")
    assert world.event.people.get(email=world.stranger.email).user is None
    assert not world.access(world.stranger).judges
    for email in (world.participant.email, world.organizer.email):
        assert said(load(f"Judge email\n{email}", "--dry-run", event="hack"), "two roles")


def test_a_judges_new_tracks_apply_at_once(world):
    load(f"Email,Tracks\n{world.sea_judge.email},Land", event="hack")
    assert [
        grant.content_object for grant in TrackGrant.objects.filter(user=world.sea_judge.user)
    ] == [world.land]
    assert world.actions() == ["person.changed", "file.imported"]


@pytest.mark.parametrize(
    ("content", "login"),
    [
        (files.GAVEL_EXPORT, "opensesame42"),
        (files.JURY_JUDGES, "90265518"),
        (files.JURY_RANKINGS, "90265518"),
        ("Name,Email,Password\nAl,al@example.org,hunter2hunter2", "hunter2"),
    ],
)
def test_logins_in_a_file_are_never_stored_or_shown(world, content, login):
    _api, _path, created = started(world, content)
    stored = zlib.decompress(FileImport.objects.get().source).decode()
    assert created["excerpt"]["rows"]
    assert login in content
    assert login not in stored + str(created)


def test_an_upload_is_forgotten_after_a_day_and_only_the_latest_are_kept(world, monkeypatch):
    monkeypatch.setattr(services, "MAX_KEPT", 2)
    ids = [upload(world.organizer, URN).json()["id"] for _ in range(3)]
    assert [a.external_id for a in FileImport.objects.all()] == ids[:0:-1]
    for job in DBTaskResult.objects.filter(task_path__endswith="delete_expired_import"):
        assert timedelta(hours=23) < job.run_after - timezone.now() <= timedelta(days=1)
        services.delete_expired_import.call(*job.args_kwargs["args"])
    assert not FileImport.objects.exists()


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), b" \n", b'a,b\n"c'])
def test_a_file_that_is_no_table_is_refused_and_not_kept(world, data):
    assert refusal(upload(world.organizer, data)) == (400, "bad_file")
    assert not FileImport.objects.exists()


def test_the_pages_lead_from_a_file_through_its_columns_to_invited_judges(
    world, settings, mailoutbox
):
    settings.MAIL_CONFIGURED = True
    browser = signed_in(world.organizer)
    file = SimpleUploadedFile("jury.csv", b"Nom,Courriel\n<b>Zoe</b>,zoe@example.org\n")
    page = browser.post("/admin/event/hack/invite/", {"file": file})["Location"]
    assert "No heading says Email" in body(browser.get(page))
    answers = {"kind": "judges", "column_name": "#1", "column_email": "#2", "invite": "on"}
    preview = body(browser.post(page, answers, follow=True))
    assert ("1 new" in preview, "<b>Zoe" in preview, mailoutbox) == (True, False, [])
    assert "The file is imported" in body(imported(browser, page))
    assert [mail.to for mail in mailoutbox] == [["zoe@example.org"]]


def test_a_page_links_to_its_fields_where_the_command_names_options(world):
    browser = signed_in(world.organizer)
    sheet = b"Id,Title\n1,<b>--kind\n1,Urn\n1,<b>--kind\n2,\n"
    file = SimpleUploadedFile("projects.csv", sheet)
    page = body(browser.post("/admin/event/hack/imports/", {"file": file}, follow=True))
    assert 'or <a href="#id_repeats">Repeats: The last counts</a>.' in page
    assert 'leave it out with <a href="#id_skip_invalid">Leave out faulty rows</a>.' in page
    assert "are both &quot;&lt;b&gt;--kind&quot;." in page


def test_without_a_mail_server_the_organizer_is_told_to_send_the_links(world):
    browser = signed_in(world.organizer)
    file = SimpleUploadedFile("jury.csv", b"Email\nzoe@example.org\n")
    page = browser.post("/admin/event/hack/invite/", {"file": file})["Location"]
    assert "Mail new judges" not in body(browser.get(page))
    assert "Nobody was mailed" in body(imported(browser, page))


def invited(world, settings, sheet):
    settings.MAIL_CONFIGURED = True
    browser, file = signed_in(world.organizer), SimpleUploadedFile("jury.csv", sheet)
    return browser, browser.post("/admin/event/hack/invite/", {"file": file})["Location"]


def test_the_import_button_goes_by_the_fields_as_they_stand(world, settings, mailoutbox):
    sheet = b"Email,Private\nboss@example.org,zoe@example.org\n"
    browser, page = invited(world, settings, sheet)

    changed = body(imported(browser, page, column_email="#2", invite=False))
    assert ("Your changes give a new preview" in changed, world.actions()) == (True, [])
    imported(browser, page)

    added = world.event.people.filter(email__endswith="@example.org")
    assert ([person.email for person in added], mailoutbox) == (["zoe@example.org"], [])


def test_unticking_the_mail_alone_imports_at_once_and_mails_nobody(world, settings, mailoutbox):
    browser, page = invited(world, settings, b"Email\nzoe@example.org\n")
    assert ("The file is imported" in body(imported(browser, page, invite=False)), mailoutbox) == (
        True,
        [],
    )


def test_a_question_is_a_field_and_no_page_shows_a_flag(world):
    browser = signed_in(world.organizer)
    sheet = 'Titel,Prizes\nÅngström,"Best A, Health"\n'.encode("cp1252")
    page = browser.post(PAGES, {"file": SimpleUploadedFile("a.csv", sheet)})["Location"]
    shown = [
        browser.get(page),
        *(
            browser.post(page, {"answer": 0, **more}, follow=True)
            for more in ({}, {"kind": "projects"})
        ),
    ]
    shown.append(imported(browser, page))

    assert ["One question first" in body(one) for one in shown] == [True, True, False, False]
    assert "its encoding is a guess" in body(shown[-1])
    assert '<a href="#id_prizes">Prizes’ whole names</a>' in body(shown[-2])
    assert "<em>Prizes’ whole names</em>" in body(shown[-1])
    assert not any(re.search(r"--[a-z]", strip_tags(body(one))) for one in shown)


def planning_beside(monkeypatch, *writes):
    """Have each plan be followed by another's write. Returns how deep in transactions each was."""
    depths, make_plan, waiting = [], importing.make_plan, list(writes)
    outside = len(connection.atomic_blocks)

    def watched(*arguments):
        depths.append(len(connection.atomic_blocks) - outside)
        plan = make_plan(*arguments)
        if waiting:
            waiting.pop(0)()
        return plan

    monkeypatch.setattr(importing, "make_plan", watched)
    return depths


@pytest.mark.parametrize("event", ["hack", "new"])
def test_an_import_is_planned_once_and_without_the_lock_while_judges_work(
    world, monkeypatch, event
):
    judge = world.access(world.judge)
    review = partial(save_review, judge, round_id="main", project_id="mend", marks=FULL_MARKS)
    depths = planning_beside(monkeypatch, review)
    assert (tally(load(URN, event=event), "projects"), depths) == ({"created": 1}, [0])


def test_a_team_that_starts_work_during_the_planning_is_not_overwritten(world, monkeypatch):
    world.open_submissions()
    world.kite.team.memberships.update(imported=True)
    team = world.access(world.participant)
    draft = partial(save_draft, team, values={"description": "Ours"}, seen=SeenState())
    depths = planning_beside(monkeypatch, draft)

    report = load("ID,Project,Members\nkite,Theirs,spy@example.org\n", event="hack")

    assert (said(report, "stays as it is"), depths) == (True, [0, 0])
    assert list(world.kite.team.members.all()) == [world.participant]


def test_an_event_that_never_rests_is_planned_under_the_lock_in_the_end(world, monkeypatch):
    boss = world.access(world.organizer)
    moves = [partial(set_tables, boss, places={"kite": (table, "")}) for table in "123"]
    depths = planning_beside(monkeypatch, *moves)
    assert (tally(load(URN, event="hack"), "projects"), depths) == ({"created": 1}, [0, 0, 0, 1])
