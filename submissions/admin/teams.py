from typing import Any

from django.contrib import admin
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from events.web.admin.scoping import ScopedAdmin, access_of
from submissions.models import Project, Status, Team
from submissions.services.teams import correct_team_name, extend_deadline


@admin.register(Team)
class TeamAdmin(ScopedAdmin[Team]):
    allowed_writes = ("change",)
    csv_route = "api:teams_csv"
    fields = ["name", "member_names", "extended_until", "extension_reason"]
    readonly_fields = ["member_names"]
    list_display = ["name", "member_names", "entry", "extended_until"]
    ordering = ["pk"]
    search_fields = ["name", "members__name", "members__email"]
    empty_message = _("No teams yet. Share the event's page, where people register and form them.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        projects = Project.objects.filter(team=OuterRef("pk"))
        teams = super().get_queryset(request).prefetch_related("members")
        ruled_out = projects.filter(status__in=[Status.WITHDRAWN, Status.DISQUALIFIED])
        return teams.annotate(
            entered=Exists(projects.submitted()),
            ruled_out=Subquery(ruled_out.values("status")[:1]),
            draft_is_submitted=F("draft__is_submitted"),
        )

    def update(self, request: HttpRequest, row: Team, changes: dict[str, Any]) -> None:
        if "name" in changes:
            correct_team_name(access_of(request), team_id=row.external_id, name=row.name)
        if changes.keys() - {"name"}:
            extend_deadline(
                access_of(request),
                team_id=row.external_id,
                until=row.extended_until,
                reason=row.extension_reason,
            )

    @admin.display(description=_("members"))
    def member_names(self, team: Team) -> str:
        return ", ".join(str(person) for person in team.members.all()) or str(_("Nobody"))

    @admin.display(description=_("entry"), ordering="entered")
    def entry(self, team: Any) -> str:
        has_changes = team.draft_is_submitted is False
        if team.entered:
            return str(
                _("Submitted, with later changes in draft") if has_changes else _("Submitted")
            )
        if team.ruled_out:
            return str(Status(team.ruled_out).label)
        return str(_("Draft, not submitted") if has_changes else _("None"))
