from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from events.admin.catalogue import CatalogueAdmin
from events.web.admin.scoping import ScopedAdmin, TrackFilter
from submissions.models import Project, Question
from submissions.services.questions import QUESTIONS


@admin.register(Project)
class ProjectAdmin(ScopedAdmin[Project]):
    csv_route = "api:entries_csv"
    list_display = [
        "title",
        "external_id",
        "team",
        "track",
        "status_label",
        "number",
        "submitted_at",
    ]
    list_display_links = None
    list_filter = [TrackFilter, "status"]
    list_only = True
    ordering = ["pk"]
    related_pages = [
        (_("Eligibility queue"), "admin:eligibility"),
        (_("Import a file"), "admin:imports"),
    ]
    search_fields = ["version__title", "team__name", "external_id"]
    empty_message = _("No entries yet. They appear here as teams submit them.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        projects = super().get_queryset(request).select_related("version", "team", "track")
        return projects.defer("version__description", "version__details").prefetch_related("event")

    @admin.display(description=_("title"), ordering="version__title")
    def title(self, project: Project) -> str:
        url = reverse("admin:project", args=[project.event.slug, project.external_id])
        return format_html('<a href="{}">{}</a>', url, project)

    @admin.display(description=_("status"), ordering="status")
    def status_label(self, project: Project) -> str:
        return str(_("Merged copy") if project.duplicate_of_id else project.get_status_display())

    @admin.display(description=_("version"))
    def number(self, project: Project) -> int:
        return project.latest.number


@admin.register(Question)
class QuestionAdmin(CatalogueAdmin[Question]):
    catalogue = QUESTIONS
    fieldsets = [
        (None, {"fields": ["name", "help", "kind", "required", "public"]}),
        (_("For a choice"), {"fields": ["choices"]}),
        (_("For a number"), {"fields": ["minimum", "maximum"]}),
        (_("For a file"), {"fields": ["max_megabytes", "pdf_only"]}),
    ]
    list_display = ["name", "kind", "required", "public"]
    empty_message = _(
        "Teams give a title, and the summary, description, pictures, links and tags that you "
        "choose under Details. "
        "Add a question to ask for anything else."
    )
