from collections import defaultdict

from django.db.models.functions import Coalesce

from events.access import Access
from judging import actions
from judging.models import Review, Round
from judging.planning import plan_assignments
from judging.services.rounds import changing


def assign_reviews(access: Access, *, round_id: str) -> int:
    """Top every project up to the round's number of reviews, moving nothing. Returns how many."""
    with changing(access, round_id) as (log, round):
        tracks = dict(access.event.projects.in_judging().values_list("pk", "track"))
        pair = ("judge", Coalesce("project__duplicate_of", "project"))
        held = set(Review.objects.standing(round).not_excluded().values_list(*pair))
        existing = set(round.reviews.values_list(*pair))
        planned = plan_assignments(
            tracks=tracks,
            judges=_judges_by_track(round, set(tracks.values())),
            held=[(judge, project) for judge, project in held if project in tracks],
            barred=[(judge, project) for judge, project in existing - held if project in tracks],
            wanted=round.reviews_per_project,
            seed=access.event.uid.int,
        )
        Review.objects.bulk_create(
            Review(round=round, judge_id=judge, project_id=project) for judge, project in planned
        )
        if planned:
            log.record(actions.ASSIGNED, round=round_id, count=len(planned))
    return len(planned)


def _judges_by_track(round: Round, tracks: set[int]) -> dict[int, list[int]]:
    panel = round.panel().exclude(pk__in=round.exclusions.filter(project=None).values("judge"))
    if round.spans_tracks:
        everyone = list(panel.values_list("pk", flat=True))
        return dict.fromkeys(tracks, everyone)
    judges = defaultdict(list)
    for judge, track in panel.filter(tracks__isnull=False).values_list("pk", "tracks"):
        judges[track].append(judge)
    return judges
