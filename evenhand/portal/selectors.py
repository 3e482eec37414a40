from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Hidden
from evenhand.portal.models import Publication
from events.access import Access, May
from events.models import Event


def publications(access: Access) -> QuerySet[Publication]:
    """Newest first."""
    access.require(May.VIEW)
    published = access.event.publications.select_related("run__round")
    return published.defer("run__inputs", "run__result").order_by("-number")


def pick_version(published: Iterable[Publication], version: str | None) -> Publication:
    """The version asked for, or else the newest."""
    for found in published:
        if not version or version == str(found.number):
            return found
    raise Hidden(_("These results have not been published."), code="results_not_published")


def with_stage(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.annotate(published=Exists(Publication.objects.filter(event=OuterRef("pk"))))
