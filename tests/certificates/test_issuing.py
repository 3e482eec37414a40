import csv
import json

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from evenhand.certificates import issuing
from evenhand.certificates.models import Certificate
from evenhand.results.services.publishing import reopen
from events.cache import clear_caches
from events.mail.models import OutgoingMail
from events.models import Role
from judging.models import Comparison
from judging.services.rounds import add_round
from submissions.services.eligibility import create_ruling
from tests.certificates.helpers import (
    ISSUANCE,
    command,
    issue,
    publish_with_winner,
    run_jobs,
    standing,
)
from tests.concurrency import at_once
from tests.factories import make_project, make_review
from tests.world import API, Api, World, body, refusal, signed_in
from voting.models import Poll

LIST = "/admin/certificates/certificate/?event=hack"
EVERYBODY = [
    ("judge", "Judge"),
    ("judge", "Peer"),
    ("judge", "Sea-Judge"),
    ("participant", "Participant"),
    ("participant", "Rival"),
    ("participant", "Team buoy"),
    ("participant", "Team mend"),
    ("winner", "Participant"),
]


def standing_now(world):
    listed = Api(world.organizer).get(f"{API}/certificates").json()["results"]
    return sorted((row["kind"], row["name"]) for row in listed if row["status"] == "valid")


def rename(person, name):
    person.event.people.filter(pk=person.pk).update(name=name)


def test_nothing_is_issued_before_the_results_are_out(world):
    assert refusal(Api(world.organizer).put(ISSUANCE)) == (409, "results_not_published")
    assert "once results are published" in body(signed_in(world.organizer).get(LIST))
    assert not Certificate.objects.exists()


def test_blind_judging_holds_certificates_back_until_the_last_round(world):
    world.change_event(blind_judging=True)
    add_round(world.access(world.organizer), values={"name": "Final"})
    publish_with_winner(world, world.kite)
    assert refusal(Api(world.organizer).put(ISSUANCE)) == (409, "teams_hidden")


def test_members_winners_working_judges_and_teams_without_members_get_one_each(world, published):
    world.person("idle", Role.JUDGE)
    world.person("teamless", Role.PARTICIPANT)
    signed_in(world.organizer).post("/admin/event/hack/issue-certificates/")
    assert standing_now(world) == EVERYBODY
    assert issue(world) == (0, 0)
    own = Api(world.participant).get(f"{API}/my/certificates").json()["results"]
    assert [(row["kind"], row["prize"]) for row in own] == [
        ("participant", None),
        ("winner", "green"),
    ]


def test_organizers_who_press_together_issue_each_once(committed):
    world = World()
    publish_with_winner(world, world.kite)
    at_once(*[lambda: issuing.issue_certificates(world.access(world.organizer))] * 3)
    assert sorted(Certificate.objects.values_list("kind", "name")) == EVERYBODY


def test_a_judges_record_shows_service_in_published_rounds_and_nothing_else(world):
    final = add_round(world.access(world.organizer), values={"name": "Final"})
    make_review(final, world.judge, world.mend, [1, 1, 1])
    Comparison.objects.create(
        round=world.round,
        judge=world.sea_judge,
        winner=world.buoy,
        loser=world.mend,
        winner_version=world.buoy.version,
        loser_version=world.mend.version,
    )
    publish_with_winner(world, world.kite)
    issue(world)
    record = json.loads(world.judge.certificates.get().record)
    assert {key: record.pop(key) for key in ("kind", "name", "projects_judged")} == {
        "kind": "judge",
        "name": "Judge",
        "projects_judged": 2,
    }
    assert set(record) == {"format", "issuer", "signed_at", "event", "event_uid", "held_on", "code"}
    assert json.loads(world.sea_judge.certificates.get().record)["projects_judged"] == 2


def test_an_address_never_stands_in_for_a_name(world, published):
    rename(world.rival, "")
    issue(world)
    assert ("participant", "Team loaf") in standing_now(world)
    own = Api(world.rival).get(f"{API}/my/certificates").json()["results"]
    assert [row["name"] for row in own] == ["Team loaf"]
    assert not Certificate.objects.filter(record__contains="@").exists()
    assert "1 person has no name" in body(signed_in(world.organizer).get(LIST))
    rename(world.rival, "Rival")
    assert issue(world) == (1, 1)
    assert standing(Certificate.objects.get(name="Team loaf")) == "replaced"


def test_a_prize_that_moves_takes_its_certificate_along_before_any_job_runs(world, award):
    run_jobs()
    reopen(world.access(world.organizer), round_id="main", reason="A late review")
    assert standing(award) == "under_review"
    publish_with_winner(world, world.loaf)
    assert standing(award) == "lapsed"
    run_jobs()
    assert standing_now(world) == [*EVERYBODY[:-1], ("winner", "Rival")]
    assert standing(award) == "lapsed"


def test_republishing_the_same_winner_keeps_the_certificate(world, award):
    publish_with_winner(world, world.kite)
    run_jobs()
    assert (standing(award), Certificate.objects.count()) == ("valid", len(EVERYBODY))


def test_a_disqualified_entrys_certificates_stop_holding_at_once(world, award):
    create_ruling(
        world.access(world.organizer), project_id="kite", kind="disqualify", reason="Copied"
    )
    assert {standing(own) for own in world.participant.certificates.all()} == {"lapsed"}


def test_the_peoples_choice_follows_the_newest_version_of_the_vote(world, award):
    poll = Poll.objects.create(event=world.event, mode="link", closes_at=timezone.now())
    prize = world.event.prizes.create(name="Crowd")
    world.change_event(has_vote=True)

    def publish_vote(number, project):
        outcome = poll.tallies.create(number=number, ballots=9, voided=0, standings=[])
        outcome.wins.create(prize=prize, project=project, prize_name="Crowd", title="Title")
        clear_caches()

    publish_vote(1, world.loaf)
    assert "waiting for a certificate: Crowd" in body(signed_in(world.organizer).get(LIST))
    assert issue(world) == (1, 0)
    assert standing(first := world.rival.certificates.get(prize=prize)) == "valid"
    publish_vote(2, world.mend)
    assert standing(first) == "lapsed"


def test_a_large_event_is_issued_by_jobs_that_may_run_twice(world, published, monkeypatch):
    monkeypatch.setattr(issuing, "BATCH", 1)
    started = Api(world.organizer).put(ISSUANCE).json()
    assert (started["done"], started["total"], started["finished_at"]) == (2, 7, None)
    assert "2 of 7 projects and judges" in body(signed_in(world.organizer).get(LIST))
    issuing.continue_issuing.enqueue(world.event.pk)
    run_jobs()
    finished = Api(world.organizer).get(ISSUANCE).json()
    assert (finished["done"], finished["issued"], bool(finished["finished_at"])) == (7, 8, True)
    assert standing_now(world) == EVERYBODY


def test_a_batch_asks_the_same_queries_whatever_its_size(world, award):
    def queries():
        Certificate.objects.all().delete()
        access = world.access(world.organizer)
        with CaptureQueriesContext(connection) as asked:
            issuing.issue_certificates(access)
        return len(asked)

    before = queries()
    for number in range(6):
        make_project(world.sea, f"p{number}", members=[world.person(f"m{number}", "participant")])
    assert queries() == before


def test_links_go_out_by_mail_once_and_as_a_sheet(world, published, settings):
    settings.MAIL_CONFIGURED, settings.EMAIL_BACKEND = True, "events.mail.outbox.QueueBackend"
    assert command("issue_certificates", "hack", "--send-mail").startswith("Issued 8 certificates")
    issue(world, send_mail=True)
    url = world.rival.certificates.get().url
    assert OutgoingMail.objects.count() == 6
    assert url.encode() in bytes(OutgoingMail.objects.get(recipient=world.rival.email).content)
    rows = csv.DictReader(body(Api(world.organizer).get(f"{API}/certificates.csv")).splitlines())
    assert [row["url"] for row in rows if row["email"] == world.rival.email] == [url]


def test_a_revoked_certificate_stays_revoked_until_it_is_reinstated(world, award, client):
    organizer, path = Api(world.organizer), f"{API}/certificates/{award.external_id}/revocation"
    assert refusal(organizer.put(path, {"reason": " "})) == (400, "invalid")
    for _twice in range(2):
        assert organizer.put(path, {"reason": "Broke the rules"}).status_code == 204
    assert (standing(award), issue(world)) == ("revoked", (0, 0))
    page = body(client.get(award.get_absolute_url()))
    assert "It is not valid" in page
    assert "Broke the rules" not in page
    assert "Certificate of Award" not in page
    assert "Broke the rules" in body(signed_in(world.participant).get("/events/hack/certificates/"))
    assert organizer.delete(path).status_code == 204
    assert standing(award) == "valid"
    assert [a for a in world.actions() if a.startswith("certificate.")] == [
        "certificate.revoked",
        "certificate.reinstated",
    ]


def test_revoking_in_the_admin_and_a_replaced_certificate_cannot_come_back(world, award):
    admin, page = signed_in(world.organizer), f"/admin/event/hack/certificates/{award.external_id}/"
    admin.post(page, {"reason": "By mistake"})
    assert standing(award) == "revoked"
    admin.post(page, {"undo": ""})
    rename(world.participant, "Corrected")
    assert issue(world) == (2, 2)
    assert admin.post(page, {"undo": ""}).status_code == 409
    assert standing(award) == "replaced"


def test_another_events_organizer_cannot_revoke_through_their_own(world, award):
    path = f"/api/v1/events/other/certificates/{award.external_id}/revocation"
    assert refusal(Api(world.other_organizer).put(path, {"reason": "Spite"})) == (404, "not_found")
