"""Asks before any of the three buttons that publish, and says what it would do."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from evenhand.core.text import name_some
from evenhand.results import checks
from evenhand.results.release import Release
from events.access import Access, Permission
from events.web.confirmation import confirm
from judging.selectors import runs


def confirm_publishing(
    request: HttpRequest, access: Access, question: StrOrPromise, release: Release
) -> None:
    """Ask from the plan. A trial run, as in `confirming`, would rank under the event's lock."""
    access.require_writable(Permission.MANAGE)
    notes = (note.detail for note in checks.notes(access, release))
    final = _("This cannot be taken back. You can correct it, but every version stays public.")
    confirm(request, question, *_consequences(release), *notes, final, button=_("Publish"))


def _consequences(release: Release) -> Iterator[str]:
    if closing := [ranking.round for ranking in release.rankings if ranking.closes]:
        yield _listing(_("Rounds that close, so that their judges can change nothing"), closing)
    if release.poll and release.tally and not release.poll.sealed_at:
        sealed = _("Ballots that are sealed for good, so that voting can never reopen: %d.")
        yield sealed % (release.tally.ballots + release.tally.voided)
    awards = release.as_published().prizes()
    if prizes := {award.prize_id: award.prize_name for award in awards if award.project_id}:
        yield _listing(_("Prizes whose winners will be public"), [*prizes.values()])
    ranked = (version.publication.run for version in release.versions if version.has_new_scorecards)
    if entries := {id for run in ranked for id in runs.documents(run).titles}:
        yield _("Entries whose teams get their marks and feedback: %d.") % len(entries)


def _listing(what: str, names: Sequence[object]) -> str:
    return f"{what} ({len(names)}): {name_some(names)}."
