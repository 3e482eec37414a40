from collections.abc import Callable

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.keys import current_signer
from audit.services import Log
from audit.signatures import Signer
from evenhand.core.errors import Closed, Conflict, Invalid
from evenhand.results import actions
from evenhand.results.models import Publication
from evenhand.results.scorecards import record_scorecards
from evenhand.results.services.awards import record_awards
from events.access import Access, Permission
from judging.actions import ROUND_REOPENED
from judging.models import Amendment, RankingRun
from judging.selectors import rounds, runs
from judging.selectors.runs import require_unaltered
from judging.services.conflicts import enforce_conflicts
from judging.services.rounds import amend, conclude_if_all_published, require_unpublished

# Apps above this one add their steps when they load. They run in the same transaction.
AFTER_PUBLISHING: list[Callable[[Log, Publication, Signer], object]] = []


def publish(access: Access, *, round_id: str, number: int) -> Publication:
    """Make a run and its awards public, sign them and close the round, in one transaction."""
    access.require_writable(Permission.MANAGE)
    signer = current_signer()
    with access.writing(Permission.MANAGE) as log:
        run = runs.finished_run(access, round_id, number)
        round, earlier = run.round, run.round.publications.order_by("number").last()
        if round.published_at and earlier and earlier.run_id == run.pk:
            return earlier
        require_unpublished(round)
        extended = access.event.teams.filter(extended_until__gt=timezone.now())
        if not access.event.has_closed() or extended.exists():
            message = _("Submissions are still open, for everyone or for a team with an extension.")
            raise Closed(message, code="submissions_open")
        _require_sound(run)
        round.published_at = timezone.now()
        round.save(update_fields=["published_at"])
        publication = Publication.objects.create(
            round=round,
            number=earlier.number + 1 if earlier else 1,
            run=run,
            published_at=round.published_at,
        )
        record_awards(access, publication)
        record_scorecards(publication)
        conclude_if_all_published(access.event)
        log.record(
            actions.PUBLISHED,
            round=round_id,
            run=number,
            version=publication.number,
            inputs=run.inputs_hash,
            result=run.result_hash,
        )
        for step in AFTER_PUBLISHING:
            step(log, publication, signer)
    return publication


def reopen(access: Access, *, round_id: str, reason: str) -> None:
    """Allow changes again. The published results stay up, marked as under review."""
    with access.writing(Permission.MANAGE) as log:
        round = rounds.round(access, round_id)
        if not reason.strip():
            raise Invalid({"reason": [_("Say why. The results page will show it.")]})
        if round.published_at:
            round.published_at = None
            round.save(update_fields=["published_at"])
            amend(round, Amendment.Kind.REOPENED, reason=reason)
            log.record(ROUND_REOPENED, round=round_id, note=reason)
            enforce_conflicts(log, round)  # Any declared since could not touch a published round.


def _require_sound(run: RankingRun) -> None:
    require_unaltered(run)
    runs.require_current(run)
    if not runs.ranks_any(run):
        raise Conflict(_("No project has enough reviews to be ranked."), code="nothing_ranked")
