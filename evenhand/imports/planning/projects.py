"""Projects. A change to what one says is a new version, so reviews keep what they scored."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedProject, ImportedTeam
from evenhand.imports.planning.catalogue import CataloguePlanner, fallback_track
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.finding import title_of
from evenhand.imports.planning.plan import Candidacy, ImportPlan
from evenhand.imports.report import ChangeKind, Thing
from events.models import Prize, Track, new_external_id
from judging.floor.services.tables import set_tables
from submissions.models import Content, Project, ProjectVersion, Ruling, Status, Team
from submissions.models.projects import search_text


class PlannedProject(NamedTuple):
    """A project as it will be. Either part may be unsaved."""

    project: Project
    version: ProjectVersion
    table: str


class ProjectPlanner:
    def __init__(
        self, plan: ImportPlan, stock: ExistingRows, tracks: CataloguePlanner[Track]
    ) -> None:
        self.plan, self.stock, self.tracks, self.now = plan, stock, tracks, timezone.now()
        self.prizes = CataloguePlanner(plan, Prize, Thing.PRIZES, kind=Prize.Kind.OPT_IN)
        self.places: dict[str, tuple[str, str]] = {}
        self.candidacies: dict[int, dict[str, int]] = defaultdict(dict)

    def plan_projects(
        self, found: Mapping[ImportedProject, Project | None], teams: Mapping[ImportedTeam, Team]
    ) -> dict[ImportedProject, PlannedProject]:
        stored = Candidacy.objects.filter(project__event=self.plan.event)
        for key, entrant, prize in stored.values_list("pk", "project", "prize__external_id"):
            self.candidacies[entrant][prize] = key
        entries = {}
        for row, project in found.items():
            if project is None:
                entries[row] = self._create(row, teams[row.team])
            elif row.is_mention:
                self.plan.tell(Thing.PROJECTS, ChangeKind.UNCHANGED, "")
                entries[row] = PlannedProject(project, project.latest, self.stock.table(project))
            else:
                entries[row] = self._change(project, row, teams[row.team])
        for project in self.stock.projects:  # Their teams may have been renamed.
            self.plan.update(project, search_team=fold(project.team.name))
        self.plan.afterwards.append(self._finish)
        return entries

    def withdraw(self, project: Project, reason: str) -> list[str]:
        """By a ruling, which the organizer can reverse."""
        if project.status != Status.SUBMITTED or project.duplicate_of_id:
            return []
        kind = Ruling.Kind.WITHDRAW
        self.plan.add(Ruling(event=self.plan.event, project=project, kind=kind, reason=reason))
        for entry in (project, *self.stock.copies.get(project.pk, [])):
            self.plan.update(entry, status=Status.WITHDRAWN)
        return [_("withdrawn")]

    def _create(self, row: ImportedProject, team: Team) -> PlannedProject:
        track = self.tracks.get(row.track) if row.track else fallback_track(self.tracks)
        project = Project(
            event_id=self.plan.event.pk,
            external_id=row.id or new_external_id(),
            team=team,
            track=track,
            submitted_at=row.submitted_at or self.now,
            search_team=fold(team.name),
        )
        content = {"title": title_of(row), **row.content, "track": track.external_id}
        content |= self._enter_for_prizes(self.plan.add(project), row)
        version = self._add_version(project, content, number=1)
        self._seat(project, row)
        self.plan.tell(
            Thing.PROJECTS, ChangeKind.CREATED, version.title, *self._stand(project, row)
        )
        return PlannedProject(project, version, row.table or "")

    def _change(self, project: Project, row: ImportedProject, team: Team) -> PlannedProject:
        version, changed = project.latest, self._seat(project, row) + self._stand(project, row)
        if project.team_id in self.stock.self_run or team.pk in self.stock.self_run:
            said = {"title": row.title, **row.content}
            if any(value and value != version.content.get(name) for name, value in said.items()):
                warning = _("{title} belongs to a team that works here, so it stays as it is.")
                self.plan.warn(warning.format(title=quoted(version.title)))
        else:
            track = self.tracks.get(row.track) if row.track else project.track
            before = version.content
            content = {**before, "title": row.title, **row.content, "track": track.external_id}
            content |= self._enter_for_prizes(project, row)
            if differing := [n for n, value in content.items() if (value or None) != before.get(n)]:
                version = self._add_version(project, content, number=version.number + 1)
            self.plan.update(project, track=track)
            changed += differing + self.plan.update(project, team=team)
        self.plan.tell_changes(Thing.PROJECTS, version.title, changed)
        return PlannedProject(project, version, row.table or self.stock.table(project))

    def _add_version(self, project: Project, content: Content, *, number: int) -> ProjectVersion:
        at = project.submitted_at if number == 1 else self.now
        version = ProjectVersion.of(content, event=self.plan.event, number=number, at=at)
        version.project = project
        self.plan.update(project, search_text=search_text(version))
        return self.plan.add(version)

    def _enter_for_prizes(self, project: Project, row: ImportedProject) -> Content:
        if row.prizes is None:
            return {}
        named = map(self.prizes.get, row.prizes)
        # For any other kind of prize, a project competes without asking.
        wanted = {prize.external_id: prize for prize in named if prize.kind == Prize.Kind.OPT_IN}
        before = self.candidacies.get(project.pk, {})
        for key in [key for key in wanted if key not in before]:
            self.plan.add(Candidacy(project=project, prize=wanted[key]))
        for key in before.keys() - wanted:
            self.plan.remove(Candidacy, before[key])
        return {} if before.keys() == wanted.keys() else {"prizes": list(wanted)}

    def _seat(self, project: Project, row: ImportedProject) -> list[str]:
        """An empty cell takes no table away, as the organizer may have given one since."""
        label, zone = self.stock.places.get(project.pk, ("", ""))
        if not row.table or row.table == label:
            return []
        self.places[project.external_id] = (row.table, zone)
        return [_("table")]

    def _stand(self, project: Project, row: ImportedProject) -> list[str]:
        title = quoted(row.title)
        if row.is_active and project.status != Status.SUBMITTED:
            self.plan.warn(_("{title} is out of judging here, and stays so.").format(title=title))
        elif not row.is_active and project.status == Status.SUBMITTED:
            warning = _(
                "{title} is not active in the file, and so is withdrawn. You can reverse that."
            )
            self.plan.warn(warning.format(title=title))
            return self.withdraw(project, _("It was not active in an imported file."))
        return []

    def _finish(self, log: Log) -> None:
        if self.plan.added(ProjectVersion):
            latest = ProjectVersion.objects.filter(project=OuterRef("pk")).order_by("-number")
            self.plan.event.projects.update(version=Subquery(latest.values("pk")[:1]))
        if self.places:
            set_tables(self.plan.access, places=self.places)
