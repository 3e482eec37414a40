"""Decides which projects a judge may reach, at the desk, on the floor and in planning.

A judge reaches a project while they are on its round and either cover its track or the round spans
tracks. A judge with an account also needs django-guardian's grant on that round and that track,
whether they come by session, token or badge.
"""

from collections import defaultdict
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet

from evenhand.core.prepared import prepared
from events.models import Person, Role, Track
from judging.models import Review, Round
from judging.models.reviews import ReviewQuerySet
from submissions.models import Status

# A judge's key, or a reference to one in the query that is being filtered.
Judge = int | OuterRef


def reaches(judge: Judge, *, round: str = "round", track: str = "project__track") -> Q:
    """Return the condition that the judge reaches a row's round and track, given their paths."""
    in_track = Q(**{f"{round}__spans_tracks": True}) | Q(**{f"{track}__in": _tracks_of(judge)})
    return Q(**{f"{round}__in": rounds_of(judge)}) & in_track


def rounds_of(judge: Judge) -> QuerySet[Person, Any]:
    """Return the keys of the rounds that the judge is on, as a subquery."""
    round = F("event__rounds")
    on_panel = Q(event__rounds__all_judges=True, is_guest=False) | Q(picked_for=round)
    granted = Q(user=None) | Q(user__roundgrant__content_object=round)
    return Person.objects.filter(on_panel, granted, pk=judge, role=Role.JUDGE).values(
        "event__rounds"
    )


@prepared
def reached_tracks(judge: int, round: int) -> QuerySet[Track, int]:
    """Return the keys of the tracks whose projects the judge reaches in the round."""
    reached = reaches(judge, round="event__rounds", track="pk")
    return Track.objects.filter(reached, event__rounds=round).values_list("pk", flat=True)


def tracks_by_judge(round: Round) -> dict[str, list[int]]:
    """Return `reached_tracks` for every judge of the round, by their id."""
    track = "event__tracks" if round.spans_tracks else "tracks"
    reached = reaches(OuterRef("pk"), round="event__rounds", track=track)
    judges = Person.objects.filter(reached, event__rounds=round, role=Role.JUDGE)
    tracks = defaultdict(list)
    for judge, key in judges.order_by("pk").values_list("external_id", track):
        tracks[judge].append(key)
    return tracks


def live_reviews(round: Round) -> ReviewQuerySet:
    """Return the round's reviews that are submitted, or that their judge can still write.

    Taking a track from a judge deletes nothing: the work drops out here, and so comes back with
    the track.
    """
    reviews = Review.objects.active().filter(round=round, project__status=Status.SUBMITTED)
    return reviews.filter(Q(state=Review.State.SUBMITTED) | reaches(OuterRef("judge")))


def _tracks_of(judge: Judge) -> QuerySet[Person, Any]:
    granted = Q(user=None) | Q(user__trackgrant__content_object=F("tracks"))
    return Person.objects.filter(granted, pk=judge, tracks__isnull=False).values("tracks")
