import json
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils.html import strip_tags

from tests.factories import UserFactory
from tests.scoresheets.samples import EVENT, REVIEWS


class Visitor:
    """Sends a page's form back as a browser would, with some fields changed."""

    def __init__(self, client):
        self.client, self.url = client, reverse("admin:rank_sheet")

    def upload(self, content):
        data = content.encode() if isinstance(content, str) else content
        return self.client.post(self.url, {"file": SimpleUploadedFile("Spring 26.csv", data)})

    def submit(self, page, **changes):
        shown = {field.name: field.value() for field in page.context["form"] if field.value()}
        return self.client.post(self.url, shown | changes)


@pytest.fixture
def visitor(db, client):
    client.force_login(UserFactory(is_superuser=True))
    return Visitor(client)


def uses(page):
    return [column["use"] for column in page.context["excerpt"]["columns"]]


def test_a_sheet_is_previewed_then_reported_and_nothing_is_written(visitor):
    verbs = set()

    def noting(execute, sql, *arguments):
        verbs.add(sql.split()[0])
        return execute(sql, *arguments)

    with connection.execute_wrapper(noting):
        preview = visitor.upload(REVIEWS)
        report = visitor.submit(preview, show="report")

    assert uses(preview) == ["Judge", "Project", "Marks", "Marks"]
    assert "Automatic: Judge" in preview.text
    assert [row["title"] for row in report.context["leaders"].rows] == ["Buoy", "Anchor"]
    assert verbs == {"SELECT"}


def test_choosing_a_column_takes_it_out_of_the_guessed_marks(visitor):
    sheet = REVIEWS.replace("Judge", "Who").replace("Ines", "1").replace("Omar", "2")

    stuck = visitor.submit(visitor.upload(sheet), show="report")
    assert 'Name it with <a href="#id_judge">Judge</a>.' in stuck.text
    assert " --" not in strip_tags(stuck.text)
    assert uses(stuck) == ["Marks", "Project", "Marks", "Marks"]

    mapped = visitor.submit(stuck, judge="#1")
    assert uses(mapped) == ["Judge", "Project", "Marks", "Marks"]
    assert "problems" not in mapped.context


def test_a_download_keeps_the_choices_made_before_the_report(visitor):
    preview = visitor.upload(REVIEWS + "Ines,Buoy,1,1")
    report = visitor.submit(preview, show="report", repeats="last", scores=["#3"], top=1)

    download = visitor.submit(report, show="json")

    assert download["Content-Disposition"] == 'attachment; filename="spring-26-ranking.json"'
    assert {row["id"]: row["raw"] for row in download.json()["projects"]} == {
        "Buoy": 2.5,
        "Anchor": 2.5,
    }
    assert download.json()["model"]["top"] == 1
    assert visitor.submit(report, show="csv").text.startswith("rank,id,title,")
    assert "<style>" in visitor.submit(report, show="html").text


def test_an_event_file_needs_no_mapping(visitor):
    preview = visitor.upload(json.dumps(EVENT))

    assert "Columns and marks" not in preview.text
    assert "<h1>Harbour Hack</h1>" in visitor.submit(preview, show="report").text


def test_a_refused_form_keeps_the_file_and_what_was_typed(visitor):
    page = visitor.submit(visitor.upload(REVIEWS), show="report", top=0, weights="craft=2")

    assert list(page.context["form"].errors) == ["top"]
    assert 'value="craft=2"' in page.text
    assert "leaders" in visitor.submit(page, show="report", top=1).context


def test_a_file_too_large_to_travel_in_the_page_is_sent_to_the_command(visitor):
    page = visitor.upload(random.Random(1).randbytes(2**20 + 1))

    assert "manage.py rank" in page.context["form"].errors["file"][0]


def test_the_largest_file_accepted_survives_the_round_trip(visitor):
    preview = visitor.upload(random.Random(1).randbytes(2**20 - 1_000))

    assert "neither text nor a workbook" in visitor.submit(preview, show="report").text


def test_an_altered_file_is_not_unpacked(visitor):
    page = visitor.submit(visitor.upload(REVIEWS), upload="eJw:1:x", show="report")

    assert "The file was lost on the way." in page.text
