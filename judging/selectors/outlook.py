"""Estimates which prizes are settled, and what more reviews would buy."""

from typing import Any

from django.core.cache import cache
from django_tasks import task

from events.access import Access, Permission
from events.cache import last_change_hash
from judging.engine.allocation.outlooks import SETTLED_CHANCE
from judging.inputs import is_large, judgments
from judging.models import Round
from judging.modes import gather_inputs, mode_of
from judging.workload import Workload

KEPT_FOR, BETWEEN_JOBS = 7 * 86400, 60


def prize_outlook(access: Access, round: Round, *, projects: int, judged: int) -> dict[str, Any]:
    """Return `prizes`, and whether they are `current`. A job refreshes a large round's."""
    access.require(Permission.MANAGE)
    change, kept = last_change_hash(access.event), cache.get(_key(round))
    if kept and change and kept["change"] == change:
        return {"prizes": kept["prizes"], "current": True}
    if not is_large(projects, judged):
        return {"prizes": _refresh(Workload(round)), "current": True}
    if cache.add(f"{_key(round)}:queued", True, BETWEEN_JOBS):
        refresh_outlook.enqueue(round.pk)
    return {"prizes": kept["prizes"] if kept else [], "current": False}


@task()
def refresh_outlook(round_id: int) -> None:
    for round in Round.objects.filter(pk=round_id).select_related("event", "rubric"):
        _refresh(Workload(round))


def _refresh(workload: Workload) -> list[dict[str, Any]]:
    round = workload.round
    change, inputs = last_change_hash(round.event), gather_inputs(round)
    titles = {project["id"]: project["title"] for project in inputs["projects"]}
    found = mode_of(round).outlooks(inputs, workload) if judgments(inputs) else []
    names = {prize.external_id: prize.name for prize in round.decided_prizes()}
    prizes = [
        {
            "prize": prize.key or None,
            "name": names.get(str(prize.key), ""),
            "settled": prize.settled,
            "confidence": prize.confidence,
            "in_doubt": [
                titles[str(p)] for p in prize.leaders if chances.get(p, 0) < SETTLED_CHANCE
            ],
            "contenders": [
                {"id": p, "title": titles[str(p)], "chance": chance, "leads": p in prize.leaders}
                for p, chance in prize.contenders
            ],
            "with_more": [{"reviews": n, "confidence": c} for n, c in prize.with_more.items()],
        }
        for prize in found
        for chances in [dict(prize.contenders)]
    ]
    cache.set(_key(round), {"change": change, "prizes": prizes}, KEPT_FOR)
    return prizes


def _key(round: Round) -> str:
    return f"prospects:{round.event.uid}:{round.external_id}"
