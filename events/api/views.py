from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.images import MAX_BYTES
from evenhand.core.models import max_length_of
from events import selectors
from events.access import Access, Permission
from events.invitations import invitation_url
from events.models import Consent, Event, Person, Role, Track
from events.models.events import ASK_FIELDS, MAX_CONSENT_TEXT
from events.services import events, people
from events.services.consents import change_consents
from events.signed_links import link_builder
from events.web.api.base import Endpoint, IdField, creates, paged
from events.web.api.columns import ColumnSerializer, Row
from events.web.api.filters import BooleanFilter, IdFilter
from events.web.api.permissions import Caller, allow


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = [
            "slug",
            "name",
            "tagline",
            "place",
            "schedule",
            "description",
            "rules",
            "logo_url",
            "cover_url",
            "accent",
            "visibility",
            "time_zone",
            "language",
            "submissions_open",
            "submissions_close",
            "max_team_size",
            *ASK_FIELDS,
            "required_consents",
            "optional_consents",
            "early_gallery",
            "entries_visibility",
            "results_detail",
            "teams_see_rank",
            "blind_judging",
            "max_prizes_per_team",
            "allow_comments",
            "has_vote",
            "archived_at",
        ]
        read_only_fields = ["slug", "has_vote"]

    time_zone = serializers.CharField(required=False, help_text="An IANA name: Europe/Berlin.")


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(
        help_text=f"A JPEG, PNG, WebP or GIF of up to {MAX_BYTES >> 20} MB."
    )


class IdList(serializers.ListField):
    child = serializers.CharField(max_length=max_length_of(Track, "external_id"))

    def to_representation(self, rows: Any) -> list[str]:
        return [row.external_id for row in rows.all()]


class PersonChangeSerializer(serializers.ModelSerializer[Person]):
    tracks = IdList(required=False, max_length=1000)

    class Meta:
        model = Person
        fields = ["name", "email", "capacity", "tracks", "is_guest"]


class PersonSerializer(PersonChangeSerializer, ColumnSerializer[Person]):
    id = IdField()
    invitation_url = serializers.SerializerMethodField(
        help_text="Null once the place is claimed, and for a token that can only read."
    )

    class Meta(PersonChangeSerializer.Meta):
        fields = [*PersonChangeSerializer.Meta.fields, "id", "role", "invitation_url"]

    def get_invitation_url(self, person: Person) -> str | None:
        return None if self.context["view"].access.by_read_token else invitation_url(person)

    computed, needs = ("tracks", "invitation_url"), ("pk", "user", "invitation_number")

    @classmethod
    def compute(cls, rows: list[Row], access: Access) -> None:
        link, by_pk = link_builder("invitation"), {row["pk"]: row for row in rows}
        for pk, row in by_pk.items():
            hidden, number = row["user"] or access.by_read_token, row["invitation_number"]
            row["invitation_url"] = None if hidden else link(pk, number, row["id"])
            row["tracks"] = []
        covered = Person.tracks.through.objects.filter(person__in=by_pk).order_by("track_id")
        for pk, track in covered.values_list("person", "track__external_id"):
            by_pk[pk]["tracks"].append(track)


class MailingSerializer(serializers.Serializer[Any]):
    people = serializers.ListField(
        source="person_ids", child=serializers.CharField(), max_length=5000
    )
    sent = serializers.IntegerField(read_only=True)


class AcceptanceSerializer(serializers.Serializer[Person]):
    event = serializers.CharField(source="event.slug")
    role = serializers.ChoiceField(Role.choices)


class ConsentsSerializer(serializers.Serializer[Any]):
    consents = serializers.ListField(
        child=serializers.CharField(),
        max_length=MAX_CONSENT_TEXT,
        default=list,
        help_text="The ticked lines of the event's `required_consents` and `optional_consents`.",
    )


class ConsentSerializer(serializers.ModelSerializer[Consent]):
    class Meta:
        model = Consent
        fields = ["wording", "given", "answered_at"]


class EventDetail(Endpoint):
    serializer_class = EventSerializer

    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The event's details."""
        return self.one(self.access.event)

    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str) -> Response:
        """Change its details, its deadline or who can see it."""
        return self.one(events.update_event(self.access, changes=self.body()))


class Archive(Endpoint):
    serializer_class = EventSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str) -> Response:
        """Make the event read-only."""
        return self.one(events.set_archived(self.access, archived=True))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str) -> Response:
        """Allow changes again."""
        events.set_archived(self.access, archived=False)
        return Response(status=204)


class Registration(Endpoint):
    serializer_class = AcceptanceSerializer

    @extend_schema(request=ConsentsSerializer)
    @allow(Permission.VIEW)
    def post(self, request: Request, slug: str) -> Response:
        """Become a participant. It needs an account."""
        people.require_can_register(self.access)
        return self.one(people.register(self.access, **self.body(ConsentsSerializer)))


class OwnConsents(Endpoint):
    serializer_class = ConsentSerializer

    @paged
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """Your answers to the consent boxes, the oldest first."""
        return self.page(self.access.member(Permission.ENTER).consents.all())

    @extend_schema(request=ConsentsSerializer, responses={204: None})
    @allow(Permission.ENTER)
    def put(self, request: Request, slug: str) -> Response:
        """Say which boxes you tick now."""
        change_consents(self.access, **self.body(ConsentsSerializer, allow_archived=True))
        return Response(status=204)


class PersonFilter(filters.FilterSet):
    role = filters.ChoiceFilter(choices=Role.choices)
    email = filters.CharFilter(lookup_expr="iexact")
    track = IdFilter("tracks")
    invited = BooleanFilter("user", "isnull", help_text="Not yet joined.")


class PersonList(Endpoint):
    serializer_class = PersonSerializer
    filterset_class = PersonFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """Participants, judges and organizers."""
        return self.page(selectors.people(self.access))

    @creates
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Add somebody. They claim the place with its invitation link."""
        return self.one(people.add_person(self.access, **self.body()), status=201)


class PersonDetail(Endpoint):
    serializer_class = PersonSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, person_id: str) -> Response:
        """One person's place in the event."""
        return self.one(selectors.person(self.access, person_id))

    @extend_schema(request=PersonChangeSerializer)
    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str, person_id: str) -> Response:
        """`tracks` replaces a judge's tracks, with effect from their next request."""
        changes = self.body(PersonChangeSerializer)
        return self.one(people.update_person(self.access, person_id=person_id, changes=changes))

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, person_id: str) -> Response:
        """Remove somebody from the event."""
        people.remove_person(self.access, person_id=person_id)
        return Response(status=204)


class PlaceReset(Endpoint):
    serializer_class = PersonSerializer

    @extend_schema(request=None)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, person_id: str) -> Response:
        """Shut out the account that holds this place, and replace its invitation link."""
        return self.one(people.reset_place(self.access, person_id=person_id))


class Mailing(Endpoint):
    serializer_class = MailingSerializer

    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Mail their invitation links to those of these people who have not joined."""
        body = self.body()
        return self.one({**body, "sent": people.mail_invitations(self.access, **body)})


class Acceptance(Endpoint):
    serializer_class = AcceptanceSerializer

    @extend_schema(request=ConsentsSerializer)
    @allow(Caller.ACCOUNT)
    def post(self, request: Request, token: str) -> Response:
        """Claim the place that an invitation link opens. `token` is the link's last part."""
        body = self.body(ConsentsSerializer)
        return self.one(people.accept_invitation(request.user, token=token, **body))
