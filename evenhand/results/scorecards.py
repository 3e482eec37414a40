"""What each team learns about its own entry. It is fixed when the results are published."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from evenhand.results.models import Publication, Scorecard
from evenhand.results.selectors import publications
from events.access import Access, Permission
from judging.access import live_reviews
from judging.modes import mode_of
from judging.selectors import runs
from judging.workload import Workload

# With fewer, a mean would be one judge's own mark.
FEWEST_MARKS = 2


def record_scorecards(publication: Publication) -> None:
    """Part of publishing, inside that transaction."""
    round, workload = publication.round, Workload(publication.round)
    latest = {}
    counted = live_reviews(round).not_excluded().submitted().order_by("project__submitted_at")
    for judge, project, given, feedback in counted.values_list(
        "judge", "project", "marks", "feedback"
    ):
        if entry := workload.counts_for.get(project):
            latest[judge, entry] = (given, feedback)
    marks: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    words: dict[str, list[str]] = defaultdict(list)
    for (_judge, entry), (given, feedback) in latest.items():
        words[entry] += [feedback] * bool(feedback)
        for key, mark in given.items():
            marks[entry, key].append(mark)
            marks[None, key].append(mark)
    means = {key: fmean(some) for key, some in marks.items() if len(some) >= FEWEST_MARKS}
    Scorecard.objects.bulk_create(
        Scorecard(
            publication_id=publication.pk,
            project_id=project,
            ranked_as=entry,
            # In alphabetical order, which says nothing about who wrote which.
            feedback=sorted(words[entry]),
            criteria=[
                {
                    "label": c.label,
                    "high": c.high,
                    "mean": means.get((entry, c.key)),
                    "everyone": means.get((None, c.key)),
                }
                for c in mode_of(round).criteria
            ],
        )
        for project, entry in workload.entry_of.items()
    )


def own_scorecards(access: Access) -> list[dict[str, Any]]:
    """For each of the viewer's entries, round and version of the results: the newest first."""
    cards = Scorecard.objects.filter(project__team__members=access.member(Permission.ENTER))
    by_publication: dict[int, dict[str, Scorecard]] = defaultdict(dict)
    for card in cards:
        by_publication[card.publication_id][card.ranked_as] = card
    shown, rounds_seen = [], set()
    for publication in publications(access).order_by("-pk"):
        for card in by_publication[publication.pk].values():
            ranked = runs.documents(publication.run).report["projects"]
            position = next(n for n, row in enumerate(ranked) if row["id"] == card.ranked_as)
            won = publication.awards.filter(project__external_id=card.ranked_as)
            shown.append(
                {
                    "round": publication.round,
                    "version": publication.number,
                    "replaced": publication.round_id in rounds_seen,
                    "standing": runs.standings(access, publication.run).rows[position],
                    "out_of": runs.documents(publication.run).report["model"]["counts"]["ranked"],
                    "awards": [award.prize_name for award in won],
                    "criteria": card.criteria,
                    "feedback": card.feedback,
                }
            )
        rounds_seen.add(publication.round_id)
    return shown
