"""Judges' places. Whose account holds a place is never for a file to say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import Batch, ImportedPerson
from evenhand.imports.options import Options
from evenhand.imports.planning.catalogue import CataloguePlanner
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.planning.matching import Keys, by_position, pair_up
from evenhand.imports.planning.plan import Coverage, ImportPlan
from evenhand.imports.reading.values import Faulty, short_text
from evenhand.imports.report import ChangeKind, Thing
from events import actions
from events.grants import sync_grants
from events.mail.messages import send_invitation
from events.models import Person, Role, Track, new_external_id


class JudgePlanner:
    def __init__(
        self,
        plan: ImportPlan,
        stock: ExistingRows,
        tracks: CataloguePlanner[Track],
        batch: Batch,
        options: Options,
    ) -> None:
        self.plan, self.stock, self.tracks, self.batch = plan, stock, tracks, batch
        self.add_missing, self.invite = options.add_missing, options.invite
        self.coverage: dict[int, dict[str, int]] = defaultdict(dict)
        self.addresses = Counter(row.email for row in batch.judges if row.email)
        self.created: list[Person] = []
        self.changed: list[tuple[Person, list[str]]] = []

    def plan_judges(
        self, seen: Mapping[ImportedPerson, list[Track]]
    ) -> dict[ImportedPerson, Person]:
        """`seen` has the tracks in which each judge has given a verdict."""
        stored = Coverage.objects.filter(person__event=self.plan.event)
        for link, person, track in stored.values_list("pk", "person", "track__external_id"):
            self.coverage[person][track] = link
        found, doubtful = pair_up(
            ((row, _keys(row)) for row in self.batch.judges),
            ((judge, _stored_keys(judge)) for judge in self.stock.judges),
        )
        usable = {}
        for row in self.batch.judges:
            judge = by_position(row.position, self.stock.judges) if row.position else found.get(row)
            try:
                self._check(row, judge, is_doubtful=row in doubtful)
                usable[row] = (judge, None if row.tracks is None else list(self._tracks(row)))
            except Faulty as fault:
                place = _("Row %d: ") % row.number if row.number else ""
                self.plan.findings.invalid(f"{place}{fault}")
                self.plan.tell(Thing.JUDGES, ChangeKind.SKIPPED, row)
        ids = {person.external_id for person in self.stock.people}
        judges = {}
        for row, (judge, tracks) in usable.items():
            if row.tracks and not tracks:
                tracks = None
            if judge:
                judges[row] = self._change(judge, row, tracks)
            else:
                key = row.id if row.id and row.id not in ids else new_external_id()
                ids.add(key)
                given = seen.get(row, self.tracks.rows) if tracks is None else tracks
                judges[row] = self._create(row, key, given)
        self.plan.afterwards.append(self._finish)
        return judges

    def _check(self, row: ImportedPerson, judge: Person | None, *, is_doubtful: bool) -> None:
        holder = self.stock.by_email.get(row.email)
        if self.addresses[row.email] > 1:
            problem = _("{name} is in the file as more than one judge.")
        elif holder and holder is not judge:
            problem = _("{name} is already this event's {role}, and nobody can have two roles.")
        elif is_doubtful:
            problem = _("{name} could be more than one of the event's judges. Give their address.")
        elif row.position and not judge:
            problem = _(
                "The event has fewer judges than the file has numbers. Import the judges who were "
                "uploaded to Gavel first, or give that file with --judge-list."
            )
        elif judge or row.email or not row.is_mention or self.add_missing or not self.stock.judges:
            return
        else:
            problem = _("The event has no judge {name}. --add-missing would add them.")
        name = quoted(row.email or str(row))
        raise Faulty(problem.format(name=name, role=holder and holder.role))

    def _tracks(self, row: ImportedPerson) -> Iterator[Track]:
        # An event with no tracks or projects of its own yet takes its tracks from this list.
        is_blank = not self.stock.projects and sum(bool(t.pk) for t in self.tracks.rows) < 2
        for text in row.tracks or ():
            # A track's name may itself hold a comma.
            names = [text] if self.tracks.find(text) else [n.strip() for n in text.split(",")]
            unknown = [name for name in names if name and not self.tracks.find(name)]
            if unknown and self.batch.tracks_may_be_prizes:
                warning = _(
                    "{name} judges {challenge} in Jury, which is no track here. To keep them to "
                    "it, add a round for that prize."
                )
                self.plan.warn(warning.format(name=quoted(str(row)), challenge=quoted(text)))
            elif unknown and not (is_blank or self.add_missing):
                problem = _("This event has no track {names}. --add-missing would add it.")
                raise Faulty(problem.format(names=listed(unknown)))
            else:
                yield from (self.tracks.get(short_text(name)) for name in names if name)

    def _create(self, row: ImportedPerson, key: str, tracks: list[Track]) -> Person:
        judge = Person(event=self.plan.event, external_id=key, role=Role.JUDGE)
        judge.name, judge.email, judge.capacity = row.name, row.email, row.capacity
        self.created.append(self.plan.add(judge))
        self._cover(judge, tracks)
        self.plan.tell(Thing.JUDGES, ChangeKind.CREATED, row, row.name and row.email)
        return judge

    def _change(self, judge: Person, row: ImportedPerson, tracks: list[Track] | None) -> Person:
        changed = self.plan.update(
            judge,
            name=(judge.name or row.name) if row.is_mention else (row.name or judge.name),
            capacity=judge.capacity if row.capacity is None else row.capacity,
        )
        if row.email not in ("", judge.email) and judge.user_id:
            warning = _("{name} has joined already, and so keeps their address.")
            self.plan.warn(warning.format(name=quoted(str(judge))))
        elif row.email not in ("", judge.email):
            if judge.email:  # The first link went to the wrong mailbox.
                self.plan.update(judge, invitation_number=judge.invitation_number + 1)
            changed += self.plan.update(judge, email=row.email)
        if tracks is not None and self._cover(judge, tracks):
            changed.append("tracks")
        if changed:
            self.changed.append((judge, changed))
        self.plan.tell_changes(Thing.JUDGES, judge, changed)
        return judge

    def _cover(self, judge: Person, tracks: list[Track]) -> bool:
        before, wanted = self.coverage.get(judge.pk, {}), {t.external_id: t for t in tracks}
        for key in [key for key in wanted if key not in before]:
            self.plan.add(Coverage(person=judge, track=wanted[key]))
        for key in before.keys() - wanted:
            self.plan.remove(Coverage, before[key])
        return before.keys() != wanted.keys()

    def _finish(self, log: Log) -> None:
        # Those who came with the event are covered by the entry that opens its log.
        for judge in [] if self.plan.is_new_event else self.created:
            log.record(actions.PERSON_ADDED, person=judge.external_id, role=Role.JUDGE)
        for judge, fields in self.changed:
            log.record(actions.PERSON_CHANGED, person=judge.external_id, fields=fields)
        readdressed = [judge for judge, fields in self.changed if "email" in fields]
        for judge in [*self.created, *readdressed] if self.invite else []:
            send_invitation(judge)
        if holders := [judge.user_id for judge, _fields in self.changed if judge.user_id]:
            sync_grants(self.plan.event, holders)


def _keys(row: ImportedPerson) -> Keys:
    if row.position:
        return ("",) * 4
    # Two people with one name and two addresses are two people.
    name = fold(row.name)
    return (row.email, row.id or (row.is_mention and row.name), "" if row.email else name, name)


def _stored_keys(judge: Person) -> Keys:
    name = fold(judge.name)
    return (judge.email, judge.external_id, name, "" if judge.email else name)
