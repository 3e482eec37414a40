import json

from django_tasks import task

from audit.services import SYSTEM, open_log
from evenhand.core.hashing import canonical_json, sha256
from events.access import Access, Permission
from judging import actions
from judging.inputs import fit_and_analyse, is_large, judgments
from judging.models import RankingRun
from judging.modes import gather_inputs
from judging.orders import keep_orders
from judging.selectors import rounds


def rank_round(access: Access, *, round_id: str) -> RankingRun:
    """Rank the scores as they are now. Asking again gives the same run."""
    with access.writing(Permission.MANAGE) as log:
        round = rounds.round(access, round_id)
        inputs = gather_inputs(round)
        document = canonical_json(inputs)
        run, created = round.runs.get_or_create(
            inputs_hash=sha256(document),
            defaults={"inputs": document, "number": round.runs.count() + 1},
        )
        if created:
            log.record(actions.RUN_STARTED, round=round_id, run=run.number, inputs=run.inputs_hash)
        if run.is_done:
            return run
        run.state = RankingRun.State.PENDING
        run.save(update_fields=["state"])
        if is_large(len(inputs["projects"]), judgments(inputs)):
            compute_run.enqueue(run.pk)
            return run
    # Outside the lock, so that judges are not kept waiting.
    compute_run.call(run.pk)
    run.refresh_from_db()
    return run


@task()
def compute_run(run_id: int) -> None:
    unfinished = RankingRun.objects.filter(pk=run_id).exclude(state=RankingRun.State.DONE)
    for run in unfinished.select_related("round__event"):
        try:
            inputs = json.loads(run.inputs)
            fitted, report = fit_and_analyse(inputs)
            result = canonical_json(report)
            if is_large(len(inputs["projects"]), judgments(inputs)):
                keep_orders(run, fitted.plausible_orders())
        except Exception:
            unfinished.update(state=RankingRun.State.FAILED)
            raise
        digest = sha256(result)
        with open_log(run.round.event.chain, actor=SYSTEM) as log:
            if unfinished.update(state=RankingRun.State.DONE, result=result, result_hash=digest):
                log.record(
                    actions.RUN_FINISHED, round=run.round.external_id, run=run.number, result=digest
                )
