import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django_tasks import task

from evenhand.core.caches import memoize
from evenhand.core.errors import Conflict, NotFound
from evenhand.core.hashing import canonical_json, sha256
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Role
from judging import engine, report
from judging.engine.pairwise import AnyReport
from judging.inputs import Inputs, is_large, is_pairwise, panel_of
from judging.models import RankingRun, Round
from judging.modes import gather_inputs
from judging.report import Names, ResultsTable
from judging.selectors import rounds

Comparison = dict[str, list[engine.Row]]

REAL_CHANCE, MOST_FINALISTS = 0.05, 200


@dataclass(frozen=True)
class RunDocuments:
    """A finished run's documents, parsed. Shared between requests: treat it as read-only."""

    inputs: Inputs
    report: AnyReport
    titles: dict[str, str]

    @cached_property
    def table(self) -> Callable[..., ResultsTable]:
        """Build and cache tables here, since a cache elsewhere would keep old reports alive."""
        result, titles = self.report, self.titles

        @lru_cache(maxsize=32)
        def build(language: str, tracks: Any, **options: Any) -> ResultsTable:
            names = Names(projects=titles, judges={}, tracks=dict(tracks), criteria={})
            return report.standings(result, names, **options)

        return build


def runs(access: Access, round: Round) -> QuerySet[RankingRun]:
    access.require(Permission.MANAGE)
    return round.runs.defer("inputs", "result").order_by("-number")


def run(access: Access, round_id: str, number: int) -> RankingRun:
    for found in runs(access, rounds.round(access, round_id)).filter(number=number):
        return found
    raise NotFound


def finished_run(access: Access, round_id: str, number: int) -> RankingRun:
    found = run(access, round_id, number)
    if not found.is_done:
        raise Conflict(_("This ranking has not finished."), code="run_not_finished")
    return found


def is_current(run: RankingRun) -> bool:
    return run.inputs_hash == sha256(canonical_json(gather_inputs(run.round)))


def current_run(access: Access, round: Round) -> RankingRun | None:
    """Return the finished run of the round's inputs as they are now, if there is one."""
    inputs_hash = sha256(canonical_json(gather_inputs(round)))
    return runs(access, round).filter(inputs_hash=inputs_hash, state=RankingRun.State.DONE).first()


def is_outdated(run: RankingRun) -> bool:
    """Return whether other entries or judgments count now than did in the run.

    Unlike `is_current`, it lets a new engine, title or number of prizes pass.
    """

    def gist(inputs: Inputs) -> str:
        entries = [[project["id"], project["duplicate_of"]] for project in inputs["projects"]]
        return canonical_json([entries, inputs["reviews"], inputs.get("comparisons")])

    return gist(documents(run).inputs) != gist(gather_inputs(run.round))


def require_current(run: RankingRun) -> None:
    if not is_current(run):
        message = _("Scores, entries or rules have changed since this ranking. Rank again.")
        raise Conflict(message, code="run_stale")


def looks_current(run: RankingRun) -> bool:
    """Return `is_current` from the cache, for a page. Writes use `require_current`."""
    return until_next_write(run.round.event, f"run-{run.pk}", lambda: is_current(run))


def documents(run: RankingRun) -> RunDocuments:
    return _documents(run.pk, run.inputs_hash, run.result_hash)


@memoize(megabytes=100)
def _documents(pk: int, *hashes: str) -> RunDocuments:
    stored = RankingRun.objects.values_list("inputs", "result").get(pk=pk)
    inputs, result = map(json.loads, stored)
    return RunDocuments(
        inputs, result, {entry["id"]: entry["title"] for entry in inputs["projects"]}
    )


def standings(
    access: Access,
    run: RankingRun,
    track_id: str | None = None,
    *,
    public: bool = False,
    limit: int | None = None,
) -> ResultsTable:
    """Return the run's table. See `report.standings` for `public` and `limit`."""
    tracks = tuple(access.event.tracks.values_list("external_id", "name"))
    return documents(run).table(get_language(), tracks, track=track_id, public=public, limit=limit)


def ranks_any(run: RankingRun) -> bool:
    return any(row["rank"] for row in documents(run).report["projects"])


def contenders(run: RankingRun) -> list[str]:
    """Return those with a real chance of a place, and at least twice as many as places."""
    stored = documents(run)
    ranked = [row for row in stored.report["projects"] if row["rank"]][:MOST_FINALISTS]
    least = 2 * stored.inputs["top"]
    return [
        str(row["id"])
        for n, row in enumerate(ranked)
        if n < least or (row["p_top"] or 0) >= REAL_CHANCE
    ]


def public_names(access: Access, run: RankingRun) -> Names:
    tracks = dict(access.event.tracks.values_list("external_id", "name"))
    return Names(projects=documents(run).titles, judges={}, tracks=tracks, criteria={})


def organizer_names(access: Access, run: RankingRun) -> Names:
    access.require(Permission.MANAGE)
    public = public_names(access, run)
    judges = access.event.people.filter(role=Role.JUDGE).only(
        "name", "email", "external_id", "event"
    )
    return Names(
        projects=public.projects,
        tracks=public.tracks,
        judges={judge.external_id: str(judge) for judge in judges},
        criteria={criterion.key: criterion.label for criterion in run.round.rubric.criteria},
    )


def methods_compared(access: Access, run: RankingRun) -> Comparison | None:
    """Rank the run's inputs by every method. None means that a job is still at it."""
    access.require(Permission.MANAGE)
    key, inputs = _methods_key(run), documents(run).inputs
    if is_pairwise(inputs):
        raise Conflict(_("The other methods rank scores, not comparisons."), code="not_rubric")
    if not is_large(len(inputs["projects"]), len(inputs["reviews"])):
        return _compare(inputs)
    compared: Comparison | None = cache.get(key)
    if compared is None and cache.add(f"{key}:queued", True, 300):
        compare_methods_later.enqueue(run.pk)
    return compared


@task()
def compare_methods_later(run_id: int) -> None:
    run = RankingRun.objects.defer("inputs", "result").get(pk=run_id)
    cache.set(_methods_key(run), _compare(documents(run).inputs), 7 * 86400)


def _compare(inputs: Inputs) -> Comparison:
    return engine.compare_methods(
        panel_of(inputs), duplicates=inputs["duplicates"], top=inputs["top"], seed=inputs["seed"]
    )


def _methods_key(run: RankingRun) -> str:
    return f"methods:{run.inputs_hash}"


def require_unaltered(run: RankingRun) -> None:
    if (sha256(run.inputs), sha256(run.result)) != (run.inputs_hash, run.result_hash):
        raise Conflict(_("This ranking no longer matches its hashes."), code="run_altered")
