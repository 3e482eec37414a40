"""The document's examples are sound requests in the standing world. These operations need more.

Each function brings the world into the right state, and returns any parts of the request.
"""

from datetime import timedelta

from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from evenhand.api.examples import PASSWORD
from evenhand.archives.exporting import ArchiveExport
from evenhand.results.models import Lottery
from events.access import Access
from events.models import Role, User
from judging.models import Budget
from judging.services.rounds import create_first_round
from judging.services.runs import rank_round
from submissions.models import Membership
from tests.accounts.helpers import SECRET, app_code
from tests.factories import EventFactory, UserFactory, make_document, make_picture
from tests.meeting.room import meet
from tests.results.panel import ask_for
from tests.world import API, ROUND, Api
from voting.models import Poll

SOUND = {}
JUDGES = b"Name,Email\nSam,sam@example.org\n"
SCORES = b"Judge,Project,Score\nann,Kite,5\nann,Loaf,2\nbob,Kite,4\nbob,Loaf,1\n"


def for_(*operations):
    def register(prepare):
        SOUND.update(dict.fromkeys(operations, prepare))
        return prepare

    return register


def upload(content):
    return {"body": {"file": content}, "media_type": "multipart/form-data"}


for_("PUT logo", "PUT event_cover", "PUT sponsor_logo", "POST draft_images")(
    lambda world: upload(make_picture().read())
)
for_("PUT draft_file")(lambda world: upload(make_document().read()))
for_("POST imports", "POST judge_sheet")(lambda world: upload(JUDGES))
for_("POST rank_sheet")(lambda world: upload(SCORES))
for_("POST table_import")(lambda world: upload(b"Project,Table\nKite,7\n"))


@for_("PUT corrected_file")
def a_missing_file(world):
    request = upload(make_document().read())
    request["body"]["reason"] = "It came by mail."
    return request


@for_("PUT corrected_answer")
def a_number_question(world):
    world.event.questions.filter(external_id="plan").update(kind="number")


@for_("POST restores")
def an_archive_from_elsewhere(world):
    with transaction.atomic():
        event = EventFactory()
        create_first_round(event)
        archive = b"".join(ArchiveExport(Access.for_operator(event)))
        transaction.set_rollback(True)
    return upload(archive)


@for_("GET plan", "GET planner")
def a_small_event(world):
    return {
        "query": {"projects": 9, "judges": 3, "minutes": 60, "minutes_per_review": 6, "places": 1}
    }


@for_("POST sign_in")
def an_account(world):
    UserFactory(email="sam@example.org", password=PASSWORD)


@for_("PUT second_factor")
def an_authenticator_app(world):
    User.objects.update(password=make_password(PASSWORD), verified_at=timezone.now())
    return {"body": {"secret": SECRET, "code": app_code(), "password": PASSWORD}}


@for_("POST recovery_codes", "POST remove_second_factor")
def a_second_factor(world):
    User.objects.update(has_second_factor=True)
    for user in User.objects.all():
        TOTP.activate(user, SECRET)
    return {"body": {"code": app_code()}}


@for_("POST my_team")
def no_team_yet(world):
    Membership.objects.filter(person=world.rival).delete()


@for_("POST projects")
def no_entry_yet(world):
    no_team_yet(world)
    Api(world.rival).post(f"{API}/my/team", {"name": "Night Ferry"})


@for_("PUT vote", "PATCH vote")
def no_ballots_yet(world):
    world.event.ballots.all().delete()


@for_("POST verify_record")
def a_certificate(world):
    code = world.participant.certificates.get().code
    return {"body": Api().get(f"/api/v1/certificates/{code}/record").json()}


@for_("POST vote_codes")
def a_vote_by_code(world):
    Poll.objects.update(mode=Poll.Mode.CODE)


@for_("POST ballot_passes")
def a_vote_by_link(world):
    Poll.objects.update(mode=Poll.Mode.LINK)


@for_("POST vote_publish", "GET ballots_csv")
def a_closed_vote(world):
    Api(world.organizer).post(f"{API}/vote/close")


@for_("POST verdicts")
def a_ballot(world):
    world.event.ballots.create(external_id="b7c2f", choices={"kite": 1})


@for_("POST focus")
def a_focus_budget(world):
    world.judge.reviews.filter(project=world.mend).delete()
    world.person("fresh", Role.JUDGE, tracks=[world.land, world.sea])
    world.change_round(focus_budget=4, reviews_per_project=1, places=1)


@for_("POST publish_event")
def a_current_ranking(world):
    world.round.taps.update(status="refused")
    world.event.prizes.update(decided_by="scores")
    Budget.objects.all().delete()
    world.change_event(submissions_close=timezone.now() - timedelta(days=1))
    rank_round(world.access(world.organizer), round_id="main")


@for_("POST publish")
def that_rankings_number(world):
    a_current_ranking(world)
    return {"path_parameters": {"number": world.round.runs.latest("number").number}}


@for_("PUT tie", "PUT tie_break")
def a_tie(world):
    world.round.reviews.submitted().update(marks={"impact": 3, "execution": 3, "originality": 3})
    prize = Api(world.organizer).post(f"{API}/prizes", {"name": "Overall"}).json()["id"]
    number = Api(world.organizer).post(f"{ROUND}/runs").json()["number"]
    return {"path_parameters": {"number": number, "prize_id": prize}}


@for_("PUT decision")
def an_entrant(world):
    world.kite.prizes.add(world.event.prizes.get(external_id="land"))


@for_("PUT prize_order")
def one_prize(world):
    Lottery.objects.all().delete()
    world.event.prizes.exclude(external_id="land").delete()
    world.event.prizes.update(external_id="first")


@for_("PUT disclosure")
def an_organizer_on_a_team(world):
    own = world.organizer.email.replace("@", "+hack@")
    world.event.people.filter(pk=world.participant.pk).update(email=own)


@for_("POST sponsor_link", "DELETE sponsor_link")
def a_sponsors_prize(world):
    return {"path_parameters": {"prize_id": "maps"}}


@for_("POST walk_in")
def a_walk_in_code(world):
    token = Api(world.organizer).post(f"{ROUND}/walk-in").json()["token"]
    return {"body": {"token": token, "name": "Sam Okoro"}}


@for_("GET stage")
def a_stage(world):
    Api(world.organizer).put(f"{ROUND}/stage")


@for_("PUT budget", "PUT funding", "PUT lottery")
def requests_and_no_lottery(world):
    Lottery.objects.all().delete()
    ask_for(world, kite=500, loaf=500)


for_("GET meeting", "PUT meeting", "GET meeting_agenda", "GET meeting_entry")(meet)
