"""Values pairs for judges to compare. A job fits the round, and requests look it up."""

import json
from collections.abc import Sequence

import numpy as np
from django.db.models import QuerySet
from django_tasks import task

from evenhand.core.caches import memoize
from evenhand.core.hashing import sha256
from evenhand.core.prepared import first, prepared
from judging.engine.arrays import Floats, Ints
from judging.engine.pairwise import Guide, guide_for, refit_interval
from judging.inputs import tournament_of
from judging.models import Comparison, PairingGuide, Round
from judging.modes import gather_inputs
from judging.workload import Workload


def pair_values(round: Round, previous: int | None, candidates: Sequence[int]) -> Floats:
    """Return the value of comparing each candidate with the previous project, by their keys."""
    digest, _due_at = first(_stamp(round.pk)) or ("", 0)
    if not digest:
        return np.ones(len(candidates))
    keys, guide = _stored(round.pk, digest)
    wanted = np.array([previous or 0, *candidates])
    places = np.searchsorted(keys[:-1], wanted)
    # The last row stands for every project that has entered since the fit.
    places[keys[places] != wanted] = -1
    return guide.visit_values(None if previous is None else places[0], places[1:])


def refresh_when_due(comparison: Comparison) -> None:
    """Queue a new fit if this comparison makes one due. Call it under the event's lock."""
    round = comparison.round
    _digest, due_at = first(_stamp(round.pk)) or ("", 0)
    if comparison.pk >= due_at:
        due_at = comparison.pk + refit_interval(round.projects().count())
        _store(round, due_at=due_at)
        refresh_guide.enqueue(round.pk)


@task()
def refresh_guide(round_id: int) -> None:
    pairwise = Round.objects.filter(pk=round_id, mode=Round.Mode.PAIRWISE)
    for round in pairwise.select_related("event"):
        workload = Workload(round)
        codes, guide = guide_for(
            tournament_of(gather_inputs(round)), workload.contests(), duplicates=round.duplicates
        )
        known = sorted((pk, codes[id]) for pk, id in workload.entry_of.items() if id in codes)
        rows = guide.figures[[code for _pk, code in known]].tolist()
        document = json.dumps(
            {"keys": [*(pk for pk, _code in known), -1], "rows": [*rows, guide.newcomer]}
        )
        _store(round, document=document, digest=sha256(document))


def _store(round: Round, **values: str | int) -> None:
    PairingGuide.objects.bulk_create(
        [PairingGuide(round=round, **values)],
        update_conflicts=True,
        unique_fields=["round"],
        update_fields=list(values),
    )


@memoize(megabytes=8)
def _stored(round_id: int, digest: str) -> tuple[Ints, Guide]:
    stored = json.loads(PairingGuide.objects.values_list("document", flat=True).get(round=round_id))
    return np.array(stored["keys"]), Guide(*np.array(stored["rows"]).T)


@prepared
def _stamp(round_id: int) -> QuerySet[PairingGuide, tuple[str, int]]:
    return PairingGuide.objects.filter(round=round_id).values_list("digest", "due_at")
