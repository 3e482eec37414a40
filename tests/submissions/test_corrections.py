"""An organizer corrects an answer, or attaches a file, after the deadline."""

from decimal import Decimal

import pytest
from django.core.files.storage import default_storage

from events.access import Access
from judging.models import Review
from submissions.models import Attachment
from submissions.selectors.projects import numbers
from submissions.services.corrections import correct_answer
from tests.factories import make_document
from tests.imports.files import load
from tests.meeting.room import agenda, meet
from tests.results.panel import ask_for
from tests.world import API, Api, body, signed_in

ANSWER, PAGE = f"{API}/projects/kite/answers/amount", "/admin/event/hack/projects/kite/answers"
WHY = "A slip of the point."


@pytest.fixture
def amount(world):
    ask_for(world, kite="3.5")
    return world.event.questions.get()


def correct(world, answer, reason=WHY):
    return Api(world.organizer).put(ANSWER, {"answer": answer, "reason": reason})


def test_it_is_a_logged_version_that_leaves_the_meeting_and_the_reviews_alone(world, amount):
    meet(world)
    listed = agenda(world.judge, "place", "mean")
    reviews = list(Review.objects.order_by("pk").values())
    assert [correct(world, "3500").json()["version"] for _twice in range(2)] == [2, 2]
    assert numbers(amount) == {"kite": Decimal(3500)}
    assert list(Review.objects.order_by("pk").values()) == reviews
    assert agenda(world.judge, "place", "mean") == listed
    versions = Api(world.participant).get(f"{API}/projects/kite/versions").json()["results"]
    assert [(v["correction"], v["content"]["answers"]) for v in versions] == [
        ("", {"amount": "3.5"}),
        (WHY, {"amount": "3500"}),
    ]
    [entry] = [entry for entry in world.log() if entry.action == "project.corrected"]
    assert (entry.actor, entry.data["receipt"], entry.note.text) == (
        "person:organizer",
        versions[1]["receipt"],
        WHY,
    )


def test_the_team_reads_why_and_what_changed_and_others_do_not(world, amount):
    form = {amount.key: "3,500", "reason": WHY}
    assert signed_in(world.organizer).post(f"{PAGE}/amount/", form).status_code == 302
    team = signed_in(world.participant)
    for page in ["entry/", "projects/kite/", "projects/kite/versions/2/"]:
        assert f"<q>{WHY}</q>" in (text := body(team.get(f"/events/hack/{page}")))
    assert "<del>3.5</del><ins>3500</ins>" in text
    assert WHY not in body(signed_in(world.rival).get("/events/hack/projects/kite/"))
    review = body(signed_in(world.judge).get("/events/hack/judge/main/kite/"))
    assert ("Your review still counts" in review, WHY in review) == (True, False)


@pytest.mark.parametrize(("answer", "reason"), [("3.500", WHY), ("3500", " "), (3500, WHY)])
def test_a_doubtful_answer_or_no_reason_is_refused(world, amount, answer, reason):
    assert correct(world, answer, reason).status_code == 400
    assert world.kite.versions.count() == 1


def test_an_entry_that_is_out_stays_out(world, amount):
    ruling = {"project": "kite", "kind": "disqualify", "reason": "Late"}
    Api(world.organizer).post(f"{API}/rulings", ruling)
    assert correct(world, "3500").json()["status"] == "disqualified"


@pytest.mark.parametrize(("typed", "submitted"), [("3.5", "3500"), ("900", "900")])
def test_submitting_again_keeps_it_unless_the_team_had_typed_another(
    world, amount, typed, submitted
):
    world.open_submissions()
    team = Api(world.participant)
    edits = {"summary": "New", "answers": {"amount": typed}, "revision": 0}
    assert team.patch(f"{API}/my/draft", edits).status_code == 200
    assert correct(world, "3500").json()["summary"] != "New"
    assert team.put(f"{API}/my/submission").json()["answers"] == {"amount": submitted}


def test_importing_the_file_again_does_not_undo_it(world):
    event = world.other_event
    question = event.questions.create(external_id="amount", name="Amount", kind="number")
    sheet = "Id,Title,Abstract,Amount\ndunes,Dunes,{},35\n"
    load(sheet.format("Sand"), event=event.slug)
    ids = {"project_id": "dunes", "question_id": "amount"}
    correct_answer(Access.for_operator(event), **ids, answer="3500", reason=WHY)
    for text in ("More sand", "Less sand"):
        report = load(sheet.format(text), event=event.slug)
        assert report["warnings"] == ['"Dunes" keeps the answers that were corrected here.']
        assert (numbers(question), event.projects.get().latest.description) == (
            {"dunes": 3500},
            text,
        )


def test_a_missing_file_is_attached_and_its_judges_read_it(world):
    plan = world.event.questions.create(external_id="plan", name="Plan", kind="file", pdf_only=True)
    chair, page = signed_in(world.organizer), f"{PAGE}/plan/"
    refused = chair.post(page, {plan.key: make_document("plan.docx"), "reason": WHY})
    assert (refused.status_code, Attachment.objects.count()) == (400, 0)
    chair.post(page, {plan.key: make_document("plan.pdf", "By mail."), "reason": WHY})
    file = Attachment.objects.get()
    assert world.event.projects.get(pk=world.kite.pk).latest.details[plan.key] == file.sha256
    assert default_storage.exists(file.stored_as())
    assert "By mail." in body(signed_in(world.judge).get(f"/events/hack/files/{file.sha256}/"))
    by_hash = {"answer": file.sha256, "reason": WHY}
    assert Api(world.organizer).put(f"{API}/projects/loaf/answers/plan", by_hash).status_code == 400
