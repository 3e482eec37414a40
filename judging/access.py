"""Decides which projects a judge may reach, at the desk, on the floor and in planning.

A judge reaches a project while they are on its round and either cover its track or the round spans
tracks. A judge with an account also needs django-guardian's grant on that round and that track,
whether they come by session, token or badge. While a round's panel meets, its judges read all that
they reach and have no conflict with, whether or not it was theirs to review.
"""

from collections import defaultdict
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet

from evenhand.core.prepared import prepared
from events.models import Person, Role, Track
from judging.conflicts import barred_teams
from judging.floor.models import Tap
from judging.models import Review, Round
from judging.models.reviews import ReviewQuerySet
from submissions.models import Project, Status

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


def discussed_projects(judge: int, round: Round) -> QuerySet[Project]:
    """Return the projects that the round's panel meeting shows the judge. None, if it is closed."""
    if not hasattr(round, "meeting"):
        return Project.objects.none()
    reached = round.projects().filter(track__in=list(reached_tracks(judge, round.pk)))
    return reached.exclude(pk__in=barred_in_meeting(round)[judge])


def barred_in_meeting(round: Round) -> defaultdict[int, set[int]]:
    """Return the projects that each judge has a conflict with, and their copies, by key.

    A conflict may be declared, detected, or sent from a phone and awaiting an organizer.
    """
    copies, of_team = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    original_of: dict[int, int] = {}
    for key, team, earlier in round.projects().values_list("pk", "team", "duplicate_of"):
        original_of[key] = earlier or key
        copies[earlier or key].add(key)
        of_team[team].add(key)
    held = Tap.objects.filter(
        round__event=round.event_id, kind=Tap.Kind.CONFLICT, status=Tap.Status.HELD
    )
    pairs = [pair for pair in held.values_list("judge", "project") if pair[1] in original_of]
    for judge, teams in barred_teams(round.event).items():
        pairs += [(judge, key) for team in teams for key in of_team[team]]
    barred = defaultdict[int, set[int]](set)
    for judge, key in pairs:
        barred[judge] |= copies[original_of[key]]
    return barred


def _tracks_of(judge: Judge) -> QuerySet[Person, Any]:
    granted = Q(user=None) | Q(user__trackgrant__content_object=F("tracks"))
    return Person.objects.filter(granted, pk=judge, tracks__isnull=False).values("tracks")
