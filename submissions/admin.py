from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from events.admin.scoping import ScopedAdmin, TrackFilter
from submissions.models import Project


@admin.register(Project)
class ProjectAdmin(ScopedAdmin[Project]):
    fields = readonly_fields = (
        "external_id",
        "version",
        "team",
        "members",
        "track",
        "status",
        "duplicate_of",
        "submitted_at",
        "page",
    )
    list_display = ["title", "external_id", "team", "track", "status", "original", "submitted_at"]
    list_filter = [TrackFilter, "status"]
    ordering = ["pk"]
    search_fields = ["version__title", "team__name", "external_id"]
    when_empty = _("No entries yet. They appear here as teams submit them.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        projects = super().get_queryset(request).defer("version__description")
        return projects.select_related("version", "team", "track", "duplicate_of")

    @admin.display(description=_("name"), ordering="version__title")
    def title(self, project: Project) -> str:
        return str(project)

    @admin.display(description=_("duplicate of"))
    def original(self, project: Project) -> str | None:
        return project.duplicate_of.external_id if project.duplicate_of else None

    @admin.display(description=_("members"))
    def members(self, project: Project) -> str:
        return ", ".join(str(person) for person in project.team.members.all())

    @admin.display(description=_("page"))
    def page(self, project: Project) -> str:
        url = reverse("project", args=[project.event.slug, project.external_id])
        return format_html('<a href="{}">{}</a>', url, _("Open the project's page"))
