"""The rows that the event has already, each kind read once and only if it is needed."""

from collections import defaultdict
from functools import cached_property

from django.db.models import Q

from events.models import Event, Person, Role
from judging.floor.models import Table
from submissions.models import Membership, Project, Team


class ExistingRows:
    def __init__(self, event: Event) -> None:
        self.event = event

    @cached_property
    def people(self) -> list[Person]:
        return list(self.event.people.order_by("pk"))

    @cached_property
    def judges(self) -> list[Person]:
        return [person for person in self.people if person.role == Role.JUDGE]

    @cached_property
    def by_email(self) -> dict[str, Person]:
        """Return the people by address. Planners add new people to it."""
        return {person.email: person for person in self.people if person.email}

    @cached_property
    def teams(self) -> dict[int, Team]:
        return {team.pk: team for team in self.event.teams.order_by("pk")}

    @cached_property
    def memberships(self) -> dict[int, list[Membership]]:
        people, by_team = {person.pk: person for person in self.people}, defaultdict(list)
        for membership in Membership.objects.filter(team__event=self.event):
            membership.person = people[membership.person_id]
            by_team[membership.team_id].append(membership)
        return by_team

    @cached_property
    def self_managed(self) -> set[int]:
        """Return the teams that have written or joined here, which a file must not change.

        Otherwise an organizer could add an address of their own, and read the team's draft.
        """
        active = Q(draft__isnull=False) | Q(memberships__imported=False)
        return set(self.event.teams.filter(active).values_list("pk", flat=True))

    @cached_property
    def projects(self) -> list[Project]:
        projects = list(self.event.projects.select_related("version").order_by("pk"))
        tracks = self.event.tracks.in_bulk()
        for project in projects:
            project.team, project.track = self.teams[project.team_id], tracks[project.track_id]
        return projects

    @cached_property
    def places(self) -> dict[int, tuple[str, str]]:
        tables = Table.objects.filter(project__event=self.event)
        return {row[0]: row[1:] for row in tables.values_list("project", "label", "zone")}

    def table(self, project: Project) -> str:
        return self.places.get(project.pk, ("", ""))[0]

    @cached_property
    def copies(self) -> dict[int, list[Project]]:
        by_original = defaultdict(list)
        for project in self.projects:
            if project.duplicate_of_id:
                by_original[project.duplicate_of_id].append(project)
        return by_original
