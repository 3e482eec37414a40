"""The standing cast: one event in judging, and a neighbour that must never see into it."""

from datetime import timedelta

from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone

from audit.models import Entry
from events.access import access_to
from events.accounts.services import issue_token
from events.models import Event, Role
from judging.services.rounds import create_first_round
from tests.factories import (
    EventFactory,
    PersonFactory,
    TrackFactory,
    UserFactory,
    make_project,
    make_review,
)

API = "/api/v1/events/hack"
ROUND = f"{API}/rounds/main"
FULL_MARKS = {"impact": 5, "execution": 4, "originality": 3}
JUDGE_COMMENT = "Only the organizers and this judge may read this."
PEER_COMMENT = "Only the organizers and the peer may read this."


class World:
    def __init__(self, event=None):
        """The benchmarks bring a crowded event for the cast to join."""
        self.event = event or EventFactory(
            slug="hack", name="Harbour Hack", time_zone="Europe/Berlin"
        )
        self.round = event.rounds.get() if event else create_first_round(self.event)
        self.land = TrackFactory(event=self.event, external_id="land")
        self.sea = TrackFactory(event=self.event, external_id="sea")

        self.organizer = self.person("organizer", Role.ORGANIZER)
        self.judge = self.person("judge", Role.JUDGE, tracks=[self.land])
        self.peer = self.person("peer", Role.JUDGE, tracks=[self.land])
        self.sea_judge = self.person("sea-judge", Role.JUDGE, tracks=[self.sea])
        self.participant = self.person("participant", Role.PARTICIPANT)
        self.rival = self.person("rival", Role.PARTICIPANT)

        self.kite = make_project(self.land, "kite", members=[self.participant])
        self.loaf = make_project(self.land, "loaf", members=[self.rival])
        self.mend = make_project(self.land, "mend")
        self.buoy = make_project(self.sea, "buoy")

        make_review(self.round, self.judge, self.kite, [5, 5, 4], comment=JUDGE_COMMENT)
        make_review(self.round, self.judge, self.loaf, [2, 3, 2])
        make_review(self.round, self.judge, self.mend)
        make_review(self.round, self.peer, self.kite, [4, 4, 4], comment=PEER_COMMENT)
        make_review(self.round, self.peer, self.loaf, [1, 2, 2])
        make_review(self.round, self.sea_judge, self.buoy, [3, 3, 3])

        self.other_event = EventFactory(slug="other", name="Other Hack")
        create_first_round(self.other_event)
        self.other_track = TrackFactory(event=self.other_event, external_id="elsewhere")
        self.other_organizer = PersonFactory(event=self.other_event, role=Role.ORGANIZER)
        self.admin = UserFactory(is_superuser=True)
        self.stranger = UserFactory()

    def person(self, external_id, role, **fields):
        return PersonFactory(event=self.event, external_id=external_id, role=role, **fields)

    def access(self, who):
        return access_to(user_of(who), self.event.slug)

    def change_event(self, **fields):
        Event.objects.filter(pk=self.event.pk).update(**fields)
        self.event.refresh_from_db()

    def change_round(self, **fields):
        self.event.rounds.update(**fields)
        self.round.refresh_from_db()

    def open_submissions(self):
        self.change_event(submissions_close=timezone.now() + timedelta(days=1))

    def add_criterion(self):
        rubric = Api(self.organizer).get(f"{ROUND}/rubric").json()
        criteria = [*rubric["criteria"], {"key": "polish", "label": "Polish"}]
        saved = Api(self.organizer).put(f"{ROUND}/rubric", {"criteria": criteria, "reason": "Fair"})
        assert saved.status_code == 200, saved.content

    def progress(self):
        return Api(self.organizer).get(f"{ROUND}/dashboard").json()["progress"]

    def log(self):
        return list(Entry.objects.filter(chain=self.event.chain).order_by("number"))

    def actions(self):
        return [entry.action for entry in self.log()]


class Api(Client):
    """Sends JSON with a bearer token, and neither cookies nor a CSRF token."""

    def __init__(self, who=None, scope="write"):
        headers = {}
        if who:
            _token, secret = issue_token(user_of(who), name="test", scope=scope, days=1)
            headers["Authorization"] = f"Bearer {secret}"
        super().__init__(enforce_csrf_checks=True, headers=headers)

    def post(self, path, data=None):
        return super().post(path, data or {}, "application/json")

    def upload(self, method, path, **fields):
        return self.generic(method, path, encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT)

    def put(self, path, data=None):
        return super().put(path, data or {}, "application/json")

    def patch(self, path, data=None):
        return super().patch(path, data or {}, "application/json")


def signed_in(who):
    client = Client()
    if who:
        client.force_login(user_of(who))
    return client


def user_of(who):
    return getattr(who, "user", who)


def refusal(response):
    assert response["Content-Type"] == "application/problem+json", response.content
    return response.status_code, response.json()["code"]


def body(response):
    return response.getvalue().decode("utf-8-sig")


def agreed(client, question, **options):
    """Press the button of a page that asks before it acts."""
    page = question.context
    form = {**dict(page["fields"]), "confirmed": page["asked"].digest}
    return client.post(question.wsgi_request.get_full_path(), form, **options)


def confirmed(client, path, data=None, **options):
    return agreed(client, client.post(path, data or {}), **options)
