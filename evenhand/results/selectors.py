"""Reads what has been published."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.utils.translation import gettext as _

from audit.actions import Audience
from evenhand.core.errors import Hidden
from evenhand.results.models import Award, Basis, Publication
from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Event, Prize
from judging.models import Round
from voting.models import Win
from voting.selectors.tally import Tally, published_tally


@dataclass(frozen=True)
class PublishedResults:
    """Every version of an event's results. A preview adds those that are not saved yet."""

    publications: list[Publication]  # By round, and the newest version first.
    awards: list[Award]
    tally: Tally | None

    def __bool__(self) -> bool:
        return bool(self.publications or self.tally)

    def newest(self, as_of: datetime | None = None) -> dict[int, Publication]:
        """Return each round's newest version, now or at a time, by the round's key."""
        due = (p for p in self.publications if as_of is None or p.published_at <= as_of)
        return {p.round_id: p for p in sorted(due, key=lambda p: (p.round_id, p.number))}

    def awards_of(self, publication: Publication) -> list[Award]:
        return [award for award in self.awards if award.publication is publication]

    def prizes(self, as_of: datetime | None = None) -> list[Award]:
        """Return the awards that stand, now or at a time, with the top prize first."""
        by_prize = _by_prize(map(_as_award, self.tally.wins if self.tally else ()))
        # A prize can move to another round, and then the later word stands.
        for publication in sorted(self.newest(as_of).values(), key=lambda p: p.published_at):
            by_prize |= _by_prize(self.awards_of(publication))
        standing = (award for awards in by_prize.values() for award in awards)
        return sorted(standing, key=lambda award: award.prize.sort_key)

    def waitlist(self) -> set[str]:
        """Return the ids of the projects that wait for a budget."""
        versions = (award.publication for award in self.prizes() if award.settles_budget)
        return {
            id for version in {v.round_id: v for v in versions}.values() for id in version.waitlist
        }

    def pick(self, round_id: str | None = None, version: str | None = None) -> Publication:
        """Return the version asked for: by default, the earliest round's newest."""
        for found in self.publications:
            in_round = round_id in (None, "", found.round.external_id)
            if in_round and version in (None, "", str(found.number)):
                return found
        raise not_published()


def published_results(access: Access) -> PublishedResults:
    """Return `stored_results` from the cache. Every reader shares them, so change nothing."""
    access.require(Permission.VIEW)
    return until_next_write(
        access.event, "published-results", lambda: stored_results(access), Audience.PUBLIC
    )


def stored_results(access: Access) -> PublishedResults:
    found = list(publications(access))
    by_key = {publication.pk: publication for publication in found}
    stored = Award.objects.filter(publication__in=by_key).select_related(
        "project__team", "project__version"
    )
    stored = stored.prefetch_related(Prefetch("prize", Prize.objects.select_related("budget")))
    awards = list(stored.order_by("pk")) if found else []
    for publication in found:
        publication.round.event, publication.run.round = access.event, publication.round
    for award in awards:
        award.publication = by_key[award.publication_id]
    return PublishedResults(found, awards, published_tally(access))


def publications(access: Access) -> QuerySet[Publication]:
    """Return the event's publications by round, and the newest version first."""
    access.require(Permission.VIEW)
    published = Publication.objects.filter(round__event=access.event).select_related("run", "round")
    return published.defer("run__inputs", "run__result").order_by("round_id", "-number")


def winners(access: Access) -> list[Award]:
    """Return the published awards that stand and that went to a project, top prize first."""
    return [award for award in published_results(access).prizes() if award.project_id]


def pending_rounds(event: Event | OuterRef) -> QuerySet[Round]:
    """Return the rounds whose results are still to come. A tie-break has none of its own."""
    return Round.objects.filter(event=event, publications=None, tie_break_for=None)


def with_stage(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.annotate(
        published=Exists(Publication.objects.filter(round__event=OuterRef("pk"))),
        pending=Exists(pending_rounds(OuterRef("pk"))),
    )


def not_published() -> Hidden:
    return Hidden(_("These results have not been published."), code="results_not_published")


def _by_prize(awards: Iterable[Award]) -> dict[int, list[Award]]:
    grouped: dict[int, list[Award]] = {}
    for award in awards:
        grouped.setdefault(award.prize_id, []).append(award)
    return grouped


def _as_award(win: Win) -> Award:
    shown = {name: getattr(win, name) for name in ("prize", "project", "prize_name", "title")}
    return Award(basis=Basis.VOTE, shared=win.shared, close=win.narrow, **shown)
