"""Plans projects. Changed content is a new version, so reviews keep what they scored."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedProject, ImportedTeam
from evenhand.imports.planning.catalogue import CataloguePlanner, default_track
from evenhand.imports.planning.plan import BasePlanner, ImportPlan, LinkPlanner, ProjectPrize
from evenhand.imports.planning.project_matching import title_of
from evenhand.imports.report import ItemType
from events.models import Prize, Track, new_external_id
from judging.floor.services.tables import set_tables
from submissions.fields import PROJECT_FIELDS
from submissions.models import Content, Project, ProjectVersion, Question, Ruling, Status, Team
from submissions.models.projects import search_text


class PlannedProject(NamedTuple):
    """A project as it will be. Either part may be unsaved."""

    project: Project
    version: ProjectVersion
    table: str


PlannedProjects = Mapping[ImportedProject, PlannedProject]


class ProjectPlanner(BasePlanner):
    def __init__(self, plan: ImportPlan, tracks: CataloguePlanner[Track]) -> None:
        super().__init__(plan)
        self.tracks, self.now = tracks, timezone.now()
        self.prizes = CataloguePlanner(plan, Prize, ItemType.PRIZES, kind=Prize.Kind.OPT_IN)
        self.prize_links = LinkPlanner(plan, ProjectPrize, "project", "prize")
        questions = Question.objects.filter(event=self.event.pk)
        self.known = {*PROJECT_FIELDS, *(question.key for question in questions)}
        self.places: dict[str, tuple[str, str]] = {}

    def plan_projects(
        self, matches: Mapping[ImportedProject, Project | None], teams: Mapping[ImportedTeam, Team]
    ) -> PlannedProjects:
        planned = {}
        for row, project in matches.items():
            if project is None:
                planned[row] = self._create(row, teams[row.team])
            elif row.is_mention:
                self.report.matched(ItemType.PROJECTS, project)
                planned[row] = PlannedProject(project, project.latest, self.existing.table(project))
            else:
                planned[row] = self._change(project, row, teams[row.team])
        for project in self.existing.projects:  # Their teams may have been renamed.
            self.plan.update(project, search_team=fold(project.team.name))
        self.plan.after_save.append(self._finish)
        return planned

    def plan_hidden(self, row: ImportedProject, project: Project | None) -> None:
        if project and self._withdraw(project, _("It was hidden in an imported file.")):
            detail = _("Hidden in the file, and so withdrawn here")
            self.report.matched(ItemType.PROJECTS, row.title, [detail])
        else:
            self.report.skipped(ItemType.PROJECTS, row.title, _("Hidden in the file"))
        warning = _("Row {row}: {title} is hidden, and is left out.")
        self.report.warn(warning, row=row.number, title=quoted(row.title))

    def _withdraw(self, project: Project, reason: str) -> list[str]:
        """Withdraw the project by a ruling, which the organizer can reverse."""
        if project.status != Status.SUBMITTED or project.duplicate_of_id:
            return []
        kind = Ruling.Kind.WITHDRAW
        self.plan.add(Ruling(event=self.event, project=project, kind=kind, reason=reason))
        for entry in (project, *self.existing.copies.get(project.pk, [])):
            self.plan.update(entry, status=Status.WITHDRAWN)
        return [_("withdrawn")]

    def _create(self, row: ImportedProject, team: Team) -> PlannedProject:
        track = self.tracks.get_or_add(row.track) if row.track else default_track(self.tracks)
        project = Project(
            event_id=self.event.pk,
            external_id=row.id or new_external_id(),
            team=team,
            track=track,
            submitted_at=row.submitted_at or self.now,
            search_team=fold(team.name),
        )
        content = {"title": title_of(row), **row.content, "track": track.external_id}
        content |= self._plan_prizes(self.plan.add(project), row)
        version = self._add_version(project, content, number=1)
        self._plan_table(project, row)
        self.report.created(ItemType.PROJECTS, version.title, *self._plan_status(project, row))
        return PlannedProject(project, version, row.table or "")

    def _change(self, project: Project, row: ImportedProject, team: Team) -> PlannedProject:
        version = project.latest
        changed = self._plan_table(project, row) + self._plan_status(project, row)
        if project.team_id in self.existing.self_managed or team.pk in self.existing.self_managed:
            values = {"title": row.title, **row.content}
            if any(value and value != version.content.get(name) for name, value in values.items()):
                warning = _("{title} belongs to a team that works here, so it stays as it is.")
                self.report.warn(warning, title=quoted(version.title))
        else:
            track = self.tracks.get_or_add(row.track) if row.track else project.track
            before = version.content
            content = {**before, "title": row.title, **row.content, "track": track.external_id}
            content |= self._plan_prizes(project, row)
            content |= self._corrected(project, content)
            if differing := [n for n, value in content.items() if (value or None) != before.get(n)]:
                version = self._add_version(project, content, number=version.number + 1)
            self.plan.update(project, track=track)
            changed += [*dict.fromkeys(name.partition(".")[0] for name in differing)]
            changed += self.plan.update(project, team=team)
        self.report.matched(ItemType.PROJECTS, version.title, changed)
        return PlannedProject(project, version, row.table or self.existing.table(project))

    def _corrected(self, project: Project, content: Content) -> Content:
        """Return the answers that organizers have corrected, which no file may put back."""
        kept = {name: project.latest.content.get(name) for name in self.corrected[project.pk]}
        if any((content.get(name) or None) != value for name, value in kept.items()):
            warning = _("{title} keeps the answers that were corrected here.")
            self.report.warn(warning, title=quoted(project.latest.title))
        return kept

    @cached_property
    def corrected(self) -> defaultdict[int, set[str]]:
        """The fields that a correction has changed, by project."""
        versions = ProjectVersion.objects.filter(project__event=self.event.pk)
        theirs = versions.filter(project__in=versions.exclude(correction="").values("project"))
        names = defaultdict[int, set[str]](set)
        for old, new in pairwise(theirs.order_by("project", "number")):
            if new.correction:
                either = old.details | new.details
                names[new.project_id] |= {
                    n for n in either if old.details.get(n) != new.details.get(n)
                }
        return names

    def _add_version(self, project: Project, content: Content, *, number: int) -> ProjectVersion:
        # A question may have been removed since the file was read.
        content = {name: value for name, value in content.items() if name in self.known}
        at = project.submitted_at if number == 1 else self.now
        version = ProjectVersion.of(content, event=self.event, number=number, at=at)
        version.project = project
        self.plan.update(project, search_text=search_text(version))
        return self.plan.add(version)

    def _plan_prizes(self, project: Project, row: ImportedProject) -> Content:
        if row.prizes is None:
            return {}
        named = map(self.prizes.get_or_add, row.prizes)
        # For any other kind of prize, a project competes without asking.
        wanted = {prize.external_id: prize for prize in named if prize.kind == Prize.Kind.OPT_IN}
        return {"prizes": list(wanted)} if self.prize_links.set(project, wanted.values()) else {}

    def _plan_table(self, project: Project, row: ImportedProject) -> list[str]:
        """Plan the project's table. An empty cell keeps one that the organizer has given."""
        label, zone = self.existing.places.get(project.pk, ("", ""))
        if not row.table or row.table == label:
            return []
        self.places[project.external_id] = (row.table, zone)
        return [_("table")]

    def _plan_status(self, project: Project, row: ImportedProject) -> list[str]:
        title = quoted(row.title)
        if row.is_active and project.status != Status.SUBMITTED:
            self.report.warn(_("{title} is out of judging here, and stays so."), title=title)
        elif not row.is_active and project.status == Status.SUBMITTED:
            warning = _(
                "{title} is not active in the file, and so is withdrawn. You can reverse that."
            )
            self.report.warn(warning, title=title)
            return self._withdraw(project, _("It was not active in an imported file."))
        return []

    def _finish(self, log: Log) -> None:
        if self.plan.added(ProjectVersion):
            latest = ProjectVersion.objects.filter(project=OuterRef("pk")).order_by("-number")
            self.event.projects.update(version=Subquery(latest.values("pk")[:1]))
        if self.places:
            set_tables(self.plan.access, places=self.places)
