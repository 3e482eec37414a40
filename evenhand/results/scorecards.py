"""What each team learns about its own entry. It is fixed when the results are published."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from evenhand.results.funding.answers import answers_for
from evenhand.results.models import Publication, Scorecard
from evenhand.results.selectors import PublishedResults, pending_rounds, published_results
from events.access import Access, Permission
from judging.access import live_reviews
from judging.models import Round, Rubric
from judging.models.criteria import plain_number
from judging.modes import mode_of
from judging.selectors import runs
from judging.workload import Workload
from submissions.models import Status

# With fewer, a mean would be one judge's own mark.
FEWEST_MARKS = 2
# Left out unless the organizers let teams see where they stand.
RANK_FIELDS = (
    "rank",
    "rank_low",
    "rank_high",
    "p_top",
    "group",
    "movement",
    "score",
    "score_low",
    "score_high",
)


def draft_scorecards(publication: Publication) -> list[Scorecard]:
    """Return every entry's scorecard for a new ranking, not yet saved."""
    round, workload = publication.round, Workload(publication.round)
    latest = {}
    counted = live_reviews(round).not_excluded().submitted().order_by("project__submitted_at")
    for judge, project, given, answers, feedback in counted.values_list(
        "judge", "project", "marks", "answers", "feedback"
    ):
        if entry := workload.counts_for.get(project):
            latest[judge, entry] = (given, _words_for_team(round.rubric, answers, feedback))
    marks: dict[tuple[str | None, str], list[float]] = defaultdict(list)
    words: dict[str, list[str]] = defaultdict(list)
    for (_judge, entry), (given, feedback) in latest.items():
        words[entry] += [feedback] * bool(feedback)
        for key, mark in given.items():
            marks[entry, key].append(mark)
            marks[None, key].append(mark)
    means = {key: fmean(some) for key, some in marks.items() if len(some) >= FEWEST_MARKS}
    return [
        Scorecard(
            publication=publication,
            project_id=project,
            ranked_as=entry,
            # In alphabetical order, which says nothing about who wrote which.
            feedback=sorted(words[entry]),
            criteria=_mean_rows(round, entry, means),
        )
        for project, entry in workload.entry_of.items()
    ]


def _words_for_team(rubric: Rubric, answers: Mapping[str, str], feedback: str) -> str:
    """Return one judge's feedback, followed by the answers that are meant for the team."""
    meant = {q.key: answers[q.key] for q in rubric.questions if q.for_team and q.key in answers}
    lines = [f"{label}: {answer}" for label, answer in rubric.describe_answers(meant)]
    return "\n\n".join(filter(None, [feedback, *lines]))


def _mean_rows(
    round: Round, entry: str, means: Mapping[tuple[str | None, str], float]
) -> list[dict[str, Any]]:
    """Return the entry's mean and everyone's for each criterion, and for the total of points."""
    rubric, whose = round.rubric, {"mean": entry, "everyone": None}
    rows = [
        {"label": c.label, "high": c.high}
        | ({"lower_is_better": True} if c.lower_is_better else {})
        | {name: means.get((who, c.key)) for name, who in whose.items()}
        for c in mode_of(round).criteria
        if c.counts or c.for_team
    ]
    if rows and rubric.points:
        rows.append({"label": _("Total"), "high": plain_number(rubric.out_of or 0)})
        for name, who in whose.items():
            marks = {c.key: means[who, c.key] for c in rubric.counted if (who, c.key) in means}
            rows[-1][name] = rubric.scores([marks])[0]
    return rows


def own_scorecards(access: Access) -> list[dict[str, Any]]:
    """Return what the viewer learns about their team's entries, the newest first."""
    cards = Scorecard.objects.filter(project__team__members=access.member(Permission.ENTER))
    return present_scorecards(access, published_results(access), cards.select_related("project"))


def present_scorecards(
    access: Access, results: PublishedResults, cards: Iterable[Scorecard]
) -> list[dict[str, Any]]:
    """Return one team's scorecards with their standings and prizes, the newest first."""
    by_key, cards = {p.pk: p for p in results.publications if p.pk}, list(cards)
    for card in cards:
        card.publication = by_key.get(card.publication_id) or card.publication
    # Merged copies are ranked as one.
    distinct = {(c.publication.round_id, c.publication.number, c.ranked_as): c for c in cards}
    shown, newest = [], results.newest()
    said: dict[tuple[int, str], list[str]] = defaultdict(list)
    answered: set[int] = set()
    names_round = len(newest) > 1 or pending_rounds(access.event).exclude(pk__in=newest).exists()
    for card in sorted(distinct.values(), key=lambda c: c.publication.published_at, reverse=True):
        round, run = card.publication.round, card.publication.run
        # Prizes can follow, or be corrected, in a later version of the same ranking.
        following = (
            n for key, n, _id in distinct if key == round.pk and n > card.publication.number
        )
        end = min(following, default=math.inf)
        versions = (p for p in results.publications if p.run_id == run.pk and p.number < end)
        publication = max(versions, key=attrgetter("number"))
        stored = runs.documents(run)
        result = stored.report
        entry = {p["id"]: p["duplicate_of"] or p["id"] for p in stored.inputs["projects"]}
        position = next(
            n for n, row in enumerate(result["projects"]) if row["id"] == card.ranked_as
        )
        standing = runs.standings(access, run, public=True).rows[position]
        with_rank = access.event.teams_see_rank
        unsaid = [text for text in card.feedback if text not in said[round.pk, card.ranked_as]]
        said[round.pk, card.ranked_as] += unsaid
        project = card.project
        original = project.duplicate_of_id or project.pk
        is_first = original not in answered
        answered.add(original)
        shown.append(
            {
                "round": round,
                "version": publication.number,
                "replaced": publication is not newest[round.pk],
                "standing": standing
                if with_rank
                else standing | dict.fromkeys(RANK_FIELDS) | {"reason": ""},
                "out_of": result["model"]["counts"]["ranked"],
                "awards": [
                    award.prize_name
                    for award in results.awards_of(publication)
                    if award.project
                    and entry.get(award.project.external_id) == entry[card.ranked_as]
                ],
                "names_round": names_round,
                "departure": project.status != Status.SUBMITTED and project.get_status_display(),
                "funding": answers_for(results, project) if is_first else [],
                "criteria": card.criteria,
                "feedback": card.feedback,
                "unsaid": unsaid,  # The feedback that no newer version has.
            }
        )
    return shown
