"""Every declared field, and every kind of question, is carried by each way in and out."""

import csv

import pytest

from evenhand.core.models import max_length
from events.models import Event, Person, Prize, Track
from judging.scoresheets.dogfood import MAX_NAME
from submissions import fields
from submissions.fields import INPUT_FIELDS, PROJECT_FIELDS, QUESTION_KINDS
from submissions.models import Question, Team
from submissions.models.questions import ANSWER_PREFIX
from tests.archives.zips import elsewhere, export, restore
from tests.factories import make_picture
from tests.imports.files import load
from tests.world import API, Api, World, body, signed_in

TEXTS = [name for name, f in INPUT_FIELDS.items() if f.kind in (fields.TEXT, fields.LONG_TEXT)]


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


def sample(name, kind):
    """A value that no other field has. A new kind of field needs a row here."""
    return {
        fields.TEXT: f"One line for {name}",
        fields.LONG_TEXT: f"Many lines for {name}",
        fields.LINK: f"https://example.org/{name}",
        fields.TAGS: [f"{name} one", f"{name} two"],
        fields.CHOICE: "sea",
        fields.CHOICES: ["gold", "green"],
        fields.CHECKBOX: True,
        fields.NUMBER: "12.5",
    }[kind]


VALUES = {name: sample(name, field.kind) for name, field in INPUT_FIELDS.items()}
TYPED_KINDS = [kind for kind in Question.Kind if kind != "file"]  # See test_attachments.py.
ANSWERS = {str(kind): sample(kind, QUESTION_KINDS[kind]) for kind in TYPED_KINDS}
CONTENT = VALUES | {ANSWER_PREFIX + kind: answer for kind, answer in ANSWERS.items()}


def asking_everything():
    world = World()
    world.open_submissions()
    for prize in ("gold", "green"):
        world.event.prizes.create(external_id=prize, name=prize, kind=Prize.Kind.OPT_IN)
    for kind in TYPED_KINDS:
        world.event.questions.create(
            external_id=kind, name=f"Q {kind}", kind=kind, choices="sea\nsky"
        )
    return world


def submit_the_form(world):
    """Fill in what the page shows, and return the content that is stored."""
    browser, page = signed_in(world.participant), "/events/hack/entry/"
    shown = browser.get(page)
    data = {"seen": shown.context["form"]["seen"].value(), "action": "submit"}
    for name, field in PROJECT_FIELDS.items():
        if name not in INPUT_FIELDS:
            data[name] = make_picture(size=(len(name), 9))
        else:
            data[name] = ", ".join(VALUES[name]) if field.kind == fields.TAGS else VALUES[name]
    data = CONTENT | data
    assert [name for name in data if f'name="{name}"' not in body(shown)] == []
    assert browser.post(page, data).status_code == 302
    return stored(world.event)


def stored(event):
    return event.projects.get(external_id="kite").latest.content


def as_cell(value):
    return "; ".join(value) if isinstance(value, list) else str(value)


def test_the_form_stores_every_field_and_the_api_and_the_page_show_it(db):
    world = asking_everything()
    content = submit_the_form(world)
    assert content.keys() == PROJECT_FIELDS.keys() | CONTENT.keys()
    assert {name: content[name] for name in CONTENT} == CONTENT
    shown = Api(world.organizer).get(f"{API}/projects/kite").json()
    assert [shown[name] for name in PROJECT_FIELDS] == [content[name] for name in PROJECT_FIELDS]
    assert shown["answers"] == ANSWERS
    page = body(signed_in(world.organizer).get("/events/hack/projects/kite/")).lower()
    parts = [part for name in VALUES for part in as_cell(VALUES[name]).lower().split("; ")]
    assert [part for part in parts if part not in page] == []


def test_the_api_stores_every_field(db):
    world = asking_everything()
    api = Api(world.participant)
    draft = api.patch(f"{API}/my/draft", VALUES | {"answers": ANSWERS, "revision": 0})
    assert draft.status_code == 200, draft.content
    assert api.put(f"{API}/my/submission").status_code == 200
    assert stored(world.event) == CONTENT


def test_the_csv_holds_every_field_and_an_import_reads_it_back(db):
    world = asking_everything()
    submit_the_form(world)
    sheet = body(Api(world.organizer).get(f"{API}/entries.csv"))
    row = next(csv.DictReader(sheet.splitlines()))
    answers = {f"Q {kind}": answer for kind, answer in ANSWERS.items()}
    expected = {name: as_cell(value) for name, value in (VALUES | answers).items()}
    assert {name: row[name] for name in expected} == expected

    other = world.other_event
    other.tracks.create(external_id="sea", name="Sea")
    for prize in world.event.prizes.all():
        other.prizes.create(external_id=prize.external_id, name=prize.name, kind=prize.kind)
    for question in world.event.questions.values("external_id", "name", "kind", "choices"):
        other.questions.create(**question)
    load(sheet, event=other.slug)
    assert stored(other) == CONTENT


def test_an_archive_holds_every_field(db):
    with elsewhere():
        world = asking_everything()
        content, archive = submit_the_form(world), export(world.event)
    event = restore(archive).event
    assert stored(event) == event.teams.get(external_id="kite").draft.content == content


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_has_one_limit_in_the_api_and_in_an_import(open_world, name):
    api, longest = Api(open_world.participant), "x" * INPUT_FIELDS[name].max_length
    refused = api.patch(f"{API}/my/draft", {name: longest + "x", "revision": 0})
    assert (refused.status_code, list(refused.json()["errors"])) == (400, [name])
    assert api.patch(f"{API}/my/draft", {name: longest, "revision": 0}).json()[name] == longest

    def imported(text):
        row = {"id": "kite", "title": "Kite", name: text}
        load(f"{','.join(row)}\n{','.join(row.values())}", "--skip-invalid")
        return stored(Event.objects.get(slug="reed")).get(name, "")

    assert imported(longest) == longest
    assert len(imported("y" + longest)) <= len(longest)


@pytest.mark.parametrize("model", [Event, Person, Prize, Team, Track])
def test_a_name_that_an_import_accepts_fits_its_column(model):
    assert max_length(model, "name") == MAX_NAME
