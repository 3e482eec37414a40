"""The tracks and prizes that rows name. Those that the event lacks are added."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.reading.values import plain_name
from evenhand.imports.report import ChangeKind, Thing
from events.models import Prize, Track, new_external_id

Part = TypeVar("Part", Track, Prize)
# More than this are free text, in a column that was taken for the wrong thing.
MOST_ADDED = 200


class CataloguePlanner(Generic[Part]):
    def __init__(self, plan: ImportPlan, model: type[Part], thing: Thing, **defaults: str) -> None:
        self.plan, self.thing, self.defaults = plan, thing, defaults
        self.model: type[Part] = model
        self.rows: list[Part] = list(model.objects.filter(event=plan.event))
        self._by_id: dict[str, Part] = {row.external_id: row for row in self.rows}
        self._by_name: dict[str, Part] = {plain_name(row.name): row for row in reversed(self.rows)}
        self._told: set[str] = set()

    def find(self, name: str) -> Part | None:
        return self._by_id.get(name) or self._by_name.get(plain_name(name))

    def get(self, name: str) -> Part:
        row = self.find(name)
        if row is None:
            row = self._add(new_external_id(), name)
            if len(self.plan.added(self.model)) == MOST_ADDED + 1:
                problem = _(
                    "{things}: over {limit} would be added, such as {name}. Check the column."
                )
                self.plan.ask(
                    problem.format(things=self.thing.label, limit=MOST_ADDED, name=quoted(name))
                )
        elif row.external_id not in self._told:
            self._told.add(row.external_id)
            self.plan.tell(self.thing, ChangeKind.UNCHANGED, row)
        return row

    def declare(self, names: Mapping[str, str]) -> None:
        """For a file that has ids of its own for them."""
        namesakes = {plain_name(row.name): row for row in self.rows if row.external_id not in names}
        for key, name in names.items():
            if row := self._by_id.get(key) or namesakes.pop(plain_name(name), None):
                self._by_id[key] = row
                self._told.add(row.external_id)
                self.plan.tell_changes(self.thing, name, self.plan.update(row, name=name))
            else:
                self._add(key, name)

    def _add(self, key: str, name: str) -> Part:
        row = self.model(event=self.plan.event, external_id=key, name=name, **self.defaults)
        self.rows.append(self.plan.add(row))
        self._by_id[key] = self._by_name[plain_name(name)] = row
        self._told.add(key)
        self.plan.tell(self.thing, ChangeKind.CREATED, name)
        return row


def fallback_track(tracks: CataloguePlanner[Track]) -> Track:
    """Every event has a track, and every project is in one."""
    alone = len(tracks.rows) == 1 and tracks.rows[0].pk
    return tracks.get(tracks.rows[0].external_id if alone else _("General"))
