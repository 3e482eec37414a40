"""A person's own data as one document. It asks the same selectors as their pages do."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from audit.models import Entry
from evenhand.certificates.selectors import personal_data
from evenhand.core.models import as_records
from evenhand.privacy.selectors import entries_by
from events.access import Access, Viewer, access_to, require_account
from events.accounts import selectors
from events.accounts.serializers import PlaceSerializer, ProfileSerializer, TokenSerializer
from events.actions import PLACE_RESET
from events.models import Person, User
from judging.api.reviews import ReviewSerializer
from judging.selectors.reviews import own_reviews
from submissions.api.serializers import content_to_api
from submissions.models import ProjectVersion
from submissions.selectors.teams import draft_of
from voting.selectors.comments import export_comments

Record = dict[str, Any]

TAP_FIELDS = ["kind", "said", "status", "made_at"]
AS_DOWNLOAD = {
    "Content-Disposition": 'attachment; filename="evenhand-account.json"',
    "Cache-Control": "no-store",
}


def export_account(viewer: Viewer) -> Record:
    user = require_account(viewer)
    places = list(selectors.own_places(user))
    return {
        "account": ProfileSerializer(user).data,
        "places": [_place(user, place) for place in places],
        "tokens": TokenSerializer(selectors.own_tokens(user), many=True).data,
        "audit": _audit_entries(user, places),
        **export_comments(user),
    }


def _place(user: User, place: Person) -> Record:
    access = access_to(user, place.event.slug)
    reviews: Any = own_reviews(access).started() if access and access.judges else []
    comparisons, taps = place.comparisons.order_by("pk"), place.taps.order_by("pk")
    sides = {"winner": "winner__external_id", "loser": "loser__external_id"}
    return {
        **PlaceSerializer(place).data,
        "consents": as_records(place.consents.all(), "wording", "given", "answered_at"),
        "teams": [
            {
                "id": team.external_id,
                "name": team.name,
                "draft": content_to_api(draft_of(team).content),
                "earlier_texts": as_records(team.earlier_texts.all(), "field", "text"),
                "files": as_records(team.attachments.order_by("pk"), "name", "size", "sha256"),
            }
            for team in place.teams.all()
        ],
        "project_versions": _project_versions(access) if access and access.enters else [],
        "reviews": ReviewSerializer(reviews, many=True).data,
        "comparisons": as_records(comparisons, "made_at", **sides),
        "floor": as_records(taps, *TAP_FIELDS, project="project__external_id"),
        "certificates": personal_data(place),
    }


def _project_versions(access: Access) -> list[Record]:
    versions = ProjectVersion.objects.filter(project__team__members=access.person)
    return [
        {
            "project": version.project.external_id,
            "number": version.number,
            "created_at": version.created_at,
            "correction": version.correction,
            **content_to_api(version.content),
        }
        for version in versions.select_related("project").order_by("project", "number")
    ]


def _audit_entries(user: User, places: Sequence[Person]) -> list[Record]:
    """Return the user's entries, without the fields that could reveal a draft or locked marks."""
    slugs = {place.event.chain: place.event.slug for place in places}
    entries = entries_by(user, places).order_by("at", "pk")
    for place in places:
        # What was done in a place before it was reset may have been somebody else's doing.
        in_event = Q(chain=place.event.chain)
        resets = Entry.objects.filter(
            in_event, action=PLACE_RESET.code, data__person=place.external_id
        )
        if last := resets.order_by("number").last():
            entries = entries.exclude(in_event & Q(number__lt=last.number) & ~Q(actor=user.actor))
    return [
        {"at": at, "event": slugs.get(chain), "action": action, "note": note}
        for at, chain, action, note in entries.values_list("at", "chain", "action", "note__text")
    ]
