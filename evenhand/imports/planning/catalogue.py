"""Plans the tracks and prizes that rows name, adding those that the event lacks."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import quoted
from evenhand.imports.planning.plan import BasePlanner, ImportPlan
from evenhand.imports.reading.values import name_key
from evenhand.imports.report import ItemType
from events.models import Prize, Track, new_external_id

Part = TypeVar("Part", Track, Prize)
# More than this are free text, in a column that was taken for the wrong thing.
MAX_ADDED = 200


class CataloguePlanner(BasePlanner, Generic[Part]):
    def __init__(self, plan: ImportPlan, model: type[Part], item: ItemType, **defaults: str):
        super().__init__(plan)
        self.item, self.defaults = item, defaults
        self.model: type[Part] = model
        self.rows: list[Part] = list(model.objects.filter(event=plan.event))
        self._by_id: dict[str, Part] = {row.external_id: row for row in self.rows}
        self._by_name: dict[str, Part] = {name_key(row.name): row for row in reversed(self.rows)}
        self._reported: set[str] = set()

    def find(self, name: str) -> Part | None:
        return self._by_id.get(name) or self._by_name.get(name_key(name))

    def get_or_add(self, name: str) -> Part:
        row = self.find(name)
        if row is None:
            row = self._add(new_external_id(), name)
            if len(self.plan.added(self.model)) == MAX_ADDED + 1:
                problem = _(
                    "{things}: over {limit} would be added, such as {name}. Check the column."
                )
                self.report.ask(problem, things=self.item.label, limit=MAX_ADDED, name=quoted(name))
        elif row.external_id not in self._reported:
            self._reported.add(row.external_id)
            self.report.matched(self.item, row)
        return row

    def declare(self, names: Mapping[str, str]) -> None:
        """Match or add the rows that a file lists under ids of its own."""
        namesakes = {name_key(row.name): row for row in self.rows if row.external_id not in names}
        for key, name in names.items():
            if row := self._by_id.get(key) or namesakes.pop(name_key(name), None):
                self._by_id[key] = row
                self._reported.add(row.external_id)
                self.report.matched(self.item, name, self.plan.update(row, name=name))
            else:
                self._add(key, name)

    def _add(self, key: str, name: str) -> Part:
        row = self.model(event=self.event, external_id=key, name=name, **self.defaults)
        self.rows.append(self.plan.add(row))
        self._by_id[key] = self._by_name[name_key(name)] = row
        self._reported.add(key)
        self.report.created(self.item, name)
        return row


def default_track(tracks: CataloguePlanner[Track]) -> Track:
    """Return the track for a project that names none: the event's only one, or else General."""
    is_alone = len(tracks.rows) == 1 and tracks.rows[0].pk
    return tracks.get_or_add(tracks.rows[0].external_id if is_alone else _("General"))
