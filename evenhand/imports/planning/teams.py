"""Plans teams and their members. People get places in the event, and no account is touched."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedPerson, ImportedProject, ImportedTeam
from evenhand.imports.planning.matching import Keys, match_rows
from evenhand.imports.planning.plan import BasePlanner, ImportPlan
from evenhand.imports.planning.project_matching import title_of
from evenhand.imports.reading.values import name_key
from evenhand.imports.report import ItemType
from events.models import Person, Role, new_external_id
from submissions.models import Membership, Project, Team


class TeamPlanner(BasePlanner):
    def __init__(self, plan: ImportPlan) -> None:
        super().__init__(plan)
        self.seen: set[str] = set()
        self.rosters: dict[str, tuple[Team, list[Person]]] = {}

    def plan_teams(
        self, projects: Mapping[ImportedProject, Project | None]
    ) -> dict[ImportedTeam, Team]:
        names = {row: row.name for row in self.plan.batch.teams}
        owners: dict[ImportedTeam, Team] = {}  # The team of each row's first stored project.
        for project_row, project in projects.items():
            if not (project and project_row.is_mention):
                row = project_row.team
                names.setdefault(row, self._name(row) or title_of(project_row))
                if project:
                    owners.setdefault(row, project.team)
        if not names:
            return {}
        matches, ambiguous = match_rows(
            ((row, _keys(row, owners.get(row))) for row in names if not row.has_one_project),
            ((t, (t.external_id, name_key(t.name), t.pk)) for t in self.existing.teams.values()),
        )
        for row in filter(ambiguous.__contains__, names):
            problem = _("The event has several teams called {name}. Add a column of team ids.")
            self.report.ask(problem, name=quoted(row.name))
        stored = {row: (owners if row.has_one_project else matches).get(row) for row in names}
        # A team with two projects here may have a row for each.
        first_rows: dict[Team, ImportedTeam] = {}
        for row, team in stored.items():
            if team and (first := first_rows.setdefault(team, row)) is not row:
                first.members += row.members
        for team, row in first_rows.items():
            self._change(team, row)
        teams = {row: team or self._create(row, names[row]) for row, team in stored.items()}
        self._warn_of_shared_members()
        return teams

    def _name(self, row: ImportedTeam) -> str:
        """Return the name that the file gives the team. Who enters alone goes by their own."""
        if row.name or self.event.has_teams or len(row.members) != 1:
            return row.name
        [member] = row.members
        known = self.existing.by_email.get(member.email)
        return known.name if known and (known.user_id or not member.name) else member.name

    def _create(self, row: ImportedTeam, name: str) -> Team:
        team = Team(event_id=self.event.pk, external_id=row.id or new_external_id(), name=name)
        self.report.created(ItemType.TEAMS, name)
        self._set_members(self.plan.add(team), row)
        return team

    def _change(self, team: Team, row: ImportedTeam) -> None:
        if team.pk not in self.existing.self_managed:
            changed = self.plan.update(team, name=self._name(row) or team.name)
            self.report.matched(ItemType.TEAMS, team, changed + self._set_members(team, row))
        else:
            self.report.skipped(ItemType.TEAMS, team, _("Its members run it here"))

    def _set_members(self, team: Team, row: ImportedTeam) -> list[str]:
        memberships = self.existing.memberships[team.pk] if team.pk else []
        before = {m.person.external_id: m for m in memberships}
        people = {p.external_id: p for p in self._people(row, [m.person for m in memberships])}
        changes = []
        for key, person in people.items():
            if key not in before:
                self.plan.add(Membership(team=team, person=person, imported=True))
                changes.append(_("{name} joins").format(name=person))
        for key, membership in before.items():
            if key not in people and people and row.lists_all_members:
                self.plan.remove(Membership, membership.pk)
                changes.append(_("{name} leaves").format(name=membership.person))
            else:
                people[key] = membership.person
        self.rosters[team.external_id] = (team, list(people.values()))
        return changes

    def _people(self, row: ImportedTeam, present: list[Person]) -> Iterator[Person]:
        by_name = {fold(person.name): person for person in present if person.name}
        for member in row.members:
            person = self.existing.by_email.get(member.email)
            if person is None and by_name and (namesake := by_name.get(fold(member.name))):
                person = None if member.email and (namesake.email or namesake.user_id) else namesake
            if person is None:
                person = self._add_person(member)
                if not member.email:
                    by_name[fold(member.name)] = person
            elif person.role != Role.PARTICIPANT:
                problem = _("{email} is on the team {team}, but is this event's {role}.")
                email, team = quoted(member.email), quoted(row.name or str(member))
                self.report.invalid(problem, email=email, team=team, role=person.role)
                self.report.skipped(ItemType.PARTICIPANTS, member, _("Has another role"))
                continue
            elif person.external_id not in self.seen:
                self._update_person(person, member)
            self.seen.add(person.external_id)
            yield person

    def _add_person(self, member: ImportedPerson) -> Person:
        person = Person(event_id=self.event.pk, role=Role.PARTICIPANT)
        person.name, person.email = member.name, member.email
        if member.email:
            self.existing.by_email[member.email] = person
        self.report.created(ItemType.PARTICIPANTS, member, member.name and member.email)
        return self.plan.add(person)

    def _update_person(self, person: Person, member: ImportedPerson) -> None:
        """Update a person's name and address, unless an account has claimed their place."""
        values = {"name": member.name or person.name, "email": member.email or person.email}
        changed = [] if person.user_id else self.plan.update(person, **values)
        if "email" in changed:
            self.existing.by_email[person.email] = person
        self.report.matched(ItemType.PARTICIPANTS, person, changed)

    def _warn_of_shared_members(self) -> None:
        others = (
            (team, [m.person for m in self.existing.memberships[team.pk]])
            for team in self.existing.teams.values()
            if team.external_id not in self.rosters
        )
        teams_of = defaultdict(list)
        for team, people in [*self.rosters.values(), *others]:
            for person in people:
                if person.email and person.external_id in self.seen:
                    teams_of[person.email].append(team.name)
        warning = _("{email} is on {count} teams: {teams}. The eligibility queue will list them.")
        for email, names in teams_of.items():
            if len(names) > 1:
                self.report.warn(warning, email=email, count=len(names), teams=listed(names))


def _keys(row: ImportedTeam, owner: Team | None) -> Keys:
    return (row.id, "" if row.id else name_key(row.name), owner and owner.pk)
