import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags
from django_tasks_db.models import DBTaskResult

from judging.scoresheets import uploads
from tests.factories import UserFactory
from tests.imports import files
from tests.scoresheets.samples import EVENT, REVIEWS


class Visitor:
    """Sends a page's form back as a browser would, with some fields changed."""

    def __init__(self, client):
        self.client, self.url = client, reverse("admin:rank_sheet")

    def upload(self, content, **lists):
        given = {"file": content, **lists}
        data = {
            name: SimpleUploadedFile("Spring 26.csv", files.encoded(c)) for name, c in given.items()
        }
        return self.client.post(self.url, data, follow=True)

    def submit(self, page, **changes):
        shown = {field.name: field.value() for field in page.context["form"] if field.value()}
        return self.client.post(page.wsgi_request.get_full_path(), shown | changes, follow=True)

    def reload(self, page, more=""):
        return self.client.get(page.wsgi_request.get_full_path() + more)


@pytest.fixture
def visitor(db, client):
    client.force_login(UserFactory(is_superuser=True))
    return Visitor(client)


def uses(page):
    return [use for _heading, use in page.context["form"].uses()]


def jobs(name):
    return DBTaskResult.objects.filter(task_path__endswith=name).order_by("enqueued_at")


def test_a_sheet_is_previewed_then_reported_at_addresses_that_can_be_reloaded(visitor):
    preview = visitor.upload(REVIEWS)
    report = visitor.submit(preview, rank="")

    assert uses(preview) == uses(visitor.reload(preview)) == ["Judge", "Project", "Marks", "Marks"]
    assert "Automatic: Judge" in preview.text
    assert report.wsgi_request.method == "GET"
    assert 0 < (page := visitor.reload(report).text).index("Buoy") < page.index("Anchor")


def test_a_question_is_a_field_whose_answer_takes_a_column_out_of_the_marks(visitor):
    sheet = REVIEWS.replace("Judge", "Who").replace("Ines", "1").replace("Omar", "2")

    stuck = visitor.submit(visitor.upload(sheet), rank="")
    assert "No column is known to hold “Judge”" in stuck.text
    assert " --" not in strip_tags(stuck.text)

    mapped = visitor.submit(stuck, answer=0)
    assert uses(mapped) == ["Judge", "Project", "Marks", "Marks"]
    assert mapped.context["problems"] == []


def test_a_download_keeps_the_choices_made_before_the_report(visitor):
    preview = visitor.upload(REVIEWS + "Ines,Buoy,1,1")
    report = visitor.submit(preview, rank="", repeats="last", scores=["#3"], top=1)

    download = visitor.reload(report, "&show=json")

    assert download["Content-Disposition"] == 'attachment; filename="spring-26-ranking.json"'
    assert {row["id"]: row["raw"] for row in download.json()["projects"]} == {
        "Buoy": 2.5,
        "Anchor": 2.5,
    }
    assert download.json()["model"]["top"] == 1
    assert visitor.reload(report, "&show=csv").text.startswith("rank,id,title,")
    assert "<style>" in visitor.reload(report, "&show=html").text
    assert uses(visitor.reload(report, "&show=settings")) == ["Judge", "Project", "Marks", None]


def test_an_event_file_needs_no_mapping(visitor):
    preview = visitor.upload(json.dumps(EVENT))

    assert "Choose the columns" not in preview.text
    assert "<h1>Harbour Hack</h1>" in visitor.submit(preview, rank="").text


def test_gavels_numbers_are_named_by_its_uploads_and_no_flag_is_shown(visitor):
    preview = visitor.upload(files.GAVEL_DECISIONS, project_list=files.GAVEL_ITEMS)
    report = visitor.submit(preview, rank="")

    assert "Tar Pot" in report.text
    assert " --" not in strip_tags(preview.text + report.text)


def test_a_refused_form_keeps_the_file_and_what_was_typed(visitor):
    page = visitor.submit(visitor.upload(REVIEWS), rank="", top=0, weights="craft=2")

    assert list(page.context["form"].errors) == ["top"]
    assert 'value="craft=2"' in page.text
    assert "Download this report" in visitor.submit(page, rank="", top=1).text


def test_a_file_that_is_too_large_is_sent_to_the_command(visitor):
    assert "The rank command takes larger ones" in visitor.upload(bytes(5 * 2**20 + 1)).text


def test_a_large_sheet_is_read_and_ranked_by_jobs_that_may_run_twice(visitor, monkeypatch):
    def finished(page):
        assert "<progress" in page.text
        for _twice in range(2):
            uploads.run_step.call(*jobs("run_step").last().args_kwargs["args"])
        return visitor.reload(page)

    monkeypatch.setattr(uploads, "LARGEST_AT_ONCE", 1)
    report = finished(visitor.submit(finished(visitor.upload(REVIEWS)), rank=""))

    assert "Download this report" in report.text


def test_a_sheet_is_its_uploaders_alone_and_is_deleted_after_some_hours(
    visitor, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    report = visitor.submit(visitor.upload(REVIEWS), rank="")
    paths = [job.args_kwargs["args"][0] for job in jobs("forget")]
    assert sorted(paths) == sorted(
        f"sheets/{name}" for name in default_storage.listdir("sheets")[1]
    )
    assert jobs("forget").last().run_after - timezone.now() <= timedelta(hours=6)

    visitor.client.force_login(UserFactory(is_superuser=True))
    assert "no longer here" in visitor.reload(report).text

    for path in paths:
        uploads.forget.call(path)
    assert default_storage.listdir("sheets")[1] == []
