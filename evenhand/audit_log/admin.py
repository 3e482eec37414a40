from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audit.models import SITE_CHAIN, Entry
from evenhand.audit_log.models import SiteEntry
from evenhand.audit_log.sentences import describe
from events.models import User
from events.selectors import audit_entries
from events.templatetags.formatting import when
from events.web.admin.base import ServiceAdmin
from events.web.admin.scoping import ScopedAdmin, access_of


class TopicFilter(admin.SimpleListFilter):
    title = _("topic")
    parameter_name = "topic"
    # Each topic lists the first words of its actions' codes.
    topics = {
        "event track prize question round rubric webhook file": _("Set-up and rules"),
        "person account admin token signing_key announcement": _("People and access"),
        "team draft project": _("Teams and entries"),
        "review reviews judge comparison span floor": _("Reviews"),
        "vote ballot comment": _("Votes and comments"),
        "run results sponsor certificate certificates": _("Rankings and results"),
        "request": _("Refusals"),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(words.split()[0], label) for words, label in self.topics.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        for words in map(str.split, self.topics):
            if words[0] == self.value():
                return queryset.filter(action__regex=rf"^({'|'.join(words)})\.")
        return queryset


class AgeFilter(admin.SimpleListFilter):
    title = _("time")
    parameter_name = "hours"
    ages = {"1": _("Last hour"), "24": _("Last 24 hours"), "168": _("Last 7 days")}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(self.ages.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        if (hours := self.value()) not in self.ages:
            return queryset
        return queryset.filter(at__gte=timezone.now() - timedelta(hours=int(hours or 0)))


class LogAdmin(ServiceAdmin[Any]):
    list_display = ["number", "time", "sentence"]
    list_display_links = None
    list_filter = [TopicFilter, AgeFilter]
    list_only = True
    list_select_related = ["note"]
    ordering = ["-number"]
    search_fields = ["actor"]
    sortable_by = []

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        access = getattr(request, "access", None)
        sentences = describe(list(changelist.result_list), access and access.event)
        for entry in changelist.result_list:
            entry.sentence = sentences[entry.pk]
        return changelist

    @admin.display(description=_("time"))
    def time(self, entry: Entry) -> str:
        return when(entry.at)

    @admin.display(description=_("what happened"))
    def sentence(self, entry: Any) -> str:
        return str(entry.sentence)


@admin.register(Entry)
class EventLogAdmin(LogAdmin, ScopedAdmin[Entry]):
    csv_route = "api:audit_csv"
    search_help_text = _("By or about a person, or about a project.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return audit_entries(access_of(request)).order_by()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Entry], search_term: str
    ) -> tuple[QuerySet[Entry], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        event = access_of(request).event
        people = event.people.filter(
            Q(name__icontains=term) | Q(email__icontains=term) | Q(external_id=term)
        ).values("external_id")
        projects = event.projects.filter(
            Q(version__title__icontains=term) | Q(external_id=term)
        ).values("external_id")
        matches = queryset.alias(person=KT("data__person"), project=KT("data__project")).filter(
            Q(
                actor__in=people.values(
                    actor=Concat(Value("person:"), "external_id", output_field=CharField())
                )
            )
            | Q(person__in=people)
            | Q(project__in=projects)
        )
        return matches, False


@admin.register(SiteEntry)
class SiteLogAdmin(LogAdmin):
    csv_route = "api:site_audit_csv"
    search_help_text = _("By an account's full email address.")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # It names real accounts, which are none of the demo's business.
        return (
            request.user.is_authenticated and request.user.is_superuser and not request.user.is_demo
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[SiteEntry]:
        return SiteEntry.objects.filter(chain=SITE_CHAIN)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[SiteEntry], search_term: str
    ) -> tuple[QuerySet[SiteEntry], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        actors = [user.actor for user in User.objects.filter(email=term.lower())]
        return queryset.filter(actor__in=actors), False
