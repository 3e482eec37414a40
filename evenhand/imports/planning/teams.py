"""Teams and their members. People get places in the event, and no account is ever touched."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedPerson, ImportedProject, ImportedTeam
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.finding import title_of
from evenhand.imports.planning.matching import pair_up
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.reading.values import plain_name
from evenhand.imports.report import ChangeKind, Thing
from events.models import Person, Role, new_external_id
from submissions.models import Membership, Project, Team


class TeamPlanner:
    def __init__(self, plan: ImportPlan, stock: ExistingRows) -> None:
        self.plan, self.stock = plan, stock
        self.met: set[str] = set()
        self.rosters: dict[str, tuple[Team, list[Person]]] = {}

    def plan_teams(
        self, listed_rows: list[ImportedTeam], projects: Mapping[ImportedProject, Project | None]
    ) -> dict[ImportedTeam, Team]:
        entries: dict[ImportedTeam, list[ImportedProject]] = {row: [] for row in listed_rows}
        for entry, project in projects.items():
            if not (project and entry.is_mention):
                entries.setdefault(entry.team, []).append(entry)
        if not entries:
            return {}
        held = {
            team: next((p.team for row in rows if (p := projects[row])), None)
            for team, rows in entries.items()
        }
        found, doubtful = pair_up(
            (
                (row, (row.id, "" if row.id else plain_name(row.name), team and team.pk))
                for row, team in held.items()
                if not row.has_one_project
            ),
            ((t, (t.external_id, plain_name(t.name), t.pk)) for t in self.stock.teams.values()),
        )
        for row in entries:
            if row in doubtful:
                problem = _("The event has several teams called {name}. Add a column of team ids.")
                self.plan.ask(problem.format(name=quoted(row.name)))
        stored = {row: held[row] if row.has_one_project else found.get(row) for row in entries}
        # A team with two projects here may have a row for each.
        first_rows: dict[Team, ImportedTeam] = {}
        for row, team in stored.items():
            if team and (first := first_rows.setdefault(team, row)) is not row:
                first.members += row.members
        for team, row in first_rows.items():
            self._change(team, row)
        teams = {row: team or self._create(row, entries[row]) for row, team in stored.items()}
        self._warn_of_shared_members()
        return teams

    def _create(self, row: ImportedTeam, entries: list[ImportedProject]) -> Team:
        name = row.name or title_of(entries[0])
        team = Team(event_id=self.plan.event.pk, external_id=row.id or new_external_id(), name=name)
        self.plan.tell(Thing.TEAMS, ChangeKind.CREATED, name)
        self._set_members(self.plan.add(team), row, [])
        return team

    def _change(self, team: Team, row: ImportedTeam) -> None:
        memberships = self.stock.memberships[team.pk]
        if team.pk not in self.stock.self_run:
            changed = self.plan.update(team, name=row.name or team.name)
            self.plan.tell_changes(
                Thing.TEAMS, team, changed + self._set_members(team, row, memberships)
            )
        else:
            self.plan.tell(Thing.TEAMS, ChangeKind.SKIPPED, team, _("Its members run it here"))

    def _set_members(
        self, team: Team, row: ImportedTeam, memberships: list[Membership]
    ) -> list[str]:
        before = {m.person.external_id: m for m in memberships}
        people = {p.external_id: p for p in self._people(row, [m.person for m in memberships])}
        changes = []
        for key, person in people.items():
            if key not in before:
                self.plan.add(Membership(team=team, person=person, imported=True))
                changes.append(_("{name} joins").format(name=person))
        for key, membership in before.items():
            if key not in people and people and row.lists_everyone:
                self.plan.remove(Membership, membership.pk)
                changes.append(_("{name} leaves").format(name=membership.person))
            else:
                people[key] = membership.person
        self.rosters[team.external_id] = (team, list(people.values()))
        return changes

    def _people(self, row: ImportedTeam, present: list[Person]) -> Iterator[Person]:
        by_name = {fold(person.name): person for person in present if person.name}
        for member in row.members:
            person = self.stock.by_email.get(member.email)
            namesake = by_name.get(fold(member.name)) if by_name else None
            if (
                person is None
                and namesake
                and not (member.email and (namesake.email or namesake.user_id))
            ):
                person = namesake
            if person is None:
                person = self._add_person(member)
                if not member.email:
                    by_name[fold(member.name)] = person
            elif person.role != Role.PARTICIPANT:
                problem = _("{email} is on the team {team}, but is this event's {role}.")
                facts = {"email": quoted(member.email), "team": quoted(row.name or str(member))}
                self.plan.findings.invalid(problem.format(role=person.role, **facts))
                self.plan.tell(
                    Thing.PARTICIPANTS, ChangeKind.SKIPPED, member, _("Has another role")
                )
                continue
            elif person.external_id not in self.met:
                self._update_person(person, member)
            self.met.add(person.external_id)
            yield person

    def _add_person(self, member: ImportedPerson) -> Person:
        person = Person(
            event_id=self.plan.event.pk, role=Role.PARTICIPANT, name=member.name, email=member.email
        )
        if member.email:
            self.stock.by_email[member.email] = person
        self.plan.tell(Thing.PARTICIPANTS, ChangeKind.CREATED, member, member.name and member.email)
        return self.plan.add(person)

    def _update_person(self, person: Person, member: ImportedPerson) -> None:
        """Whoever has taken their place has the last word on their name."""
        said = {"name": member.name or person.name, "email": member.email or person.email}
        changed = [] if person.user_id else self.plan.update(person, **said)
        if "email" in changed:
            self.stock.by_email[person.email] = person
        self.plan.tell_changes(Thing.PARTICIPANTS, person, changed)

    def _warn_of_shared_members(self) -> None:
        others = (
            (team, [m.person for m in self.stock.memberships[team.pk]])
            for team in self.stock.teams.values()
            if team.external_id not in self.rosters
        )
        teams_of = defaultdict(list)
        for team, people in [*self.rosters.values(), *others]:
            for person in people:
                if person.email and person.external_id in self.met:
                    teams_of[person.email].append(team.name)
        warning = _("{email} is on {count} teams: {teams}. The eligibility queue will list them.")
        for email, names in teams_of.items():
            if len(names) > 1:
                self.plan.warn(warning.format(email=email, count=len(names), teams=listed(names)))
