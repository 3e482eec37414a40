from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Hidden
from evenhand.results.models import Award, Publication
from events.access import Access, Permission
from events.models import Event
from judging.models import Round
from judging.selectors.runs import documents
from submissions.models import Status


def publications(access: Access) -> QuerySet[Publication]:
    """By round, and the newest version first."""
    access.require(Permission.VIEW)
    published = Publication.objects.filter(round__event=access.event).select_related("run", "round")
    return published.defer("run__inputs", "run__result").order_by("round_id", "-number")


def pick(
    published: Sequence[Publication], round_id: str | None, version: str | None
) -> Publication:
    """The one asked for: by default, the earliest round's newest version."""
    for found in published:
        if round_id in (None, "", found.round.external_id) and version in (
            None,
            "",
            str(found.number),
        ):
            found.run.round = found.round
            return found
    raise Hidden(_("These results have not been published."), code="results_not_published")


def departed_since(access: Access, shown: Publication) -> list[str]:
    """The titles of entries in these results that have been ruled out since."""
    titles = documents(shown.run).titles
    gone = access.event.projects.filter(
        status__in=[Status.WITHDRAWN, Status.DISQUALIFIED], duplicate_of=None
    )
    return [titles[id] for id in gone.values_list("external_id", flat=True) if id in titles]


def current_awards(access: Access) -> QuerySet[Award]:
    """Those of each round's newest version."""
    access.require(Permission.VIEW)
    newer = Publication.objects.filter(
        round=OuterRef("publication__round"), number__gt=OuterRef("publication__number")
    )
    # A reopened round can hand a prize on, and its old winners then give way to the new ones.
    regiven = Award.objects.filter(prize=OuterRef("prize"), publication__gt=OuterRef("publication"))
    awards = Award.objects.filter(publication__round__event=access.event)
    return _in_order(awards.exclude(Exists(newer)).exclude(Exists(regiven)))


def given_elsewhere(access: Access, round: Round) -> QuerySet[Award]:
    others = current_awards(access).exclude(publication__round=round)
    return others.exclude(prize__in=round.decided_prizes())


def awards_with(access: Access, shown: Publication) -> list[Award]:
    """The current awards, but for `shown`'s round those of that version."""
    others = current_awards(access).exclude(publication__round=shown.round_id)
    others = others.exclude(prize__in=shown.awards.values("prize"))
    return sorted([*others, *_in_order(shown.awards.all())], key=lambda award: award.prize_id)


def with_stage(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.annotate(
        published=Exists(Publication.objects.filter(round__event=OuterRef("pk")))
    )


def _in_order(awards: QuerySet[Award]) -> QuerySet[Award]:
    return awards.select_related("project__team", "prize").order_by("prize_id", "pk")
