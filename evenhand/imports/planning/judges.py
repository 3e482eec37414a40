"""Plans judges and their tracks. A file never says whose account holds a judge's place."""

from collections import Counter
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import ImportedPerson
from evenhand.imports.planning.catalogue import CataloguePlanner
from evenhand.imports.planning.matching import Keys, by_position, match_rows
from evenhand.imports.planning.plan import BasePlanner, ImportPlan, JudgeTrack, LinkPlanner
from evenhand.imports.reading.values import InvalidRow, clean_line
from evenhand.imports.report import ItemType
from events import actions
from events.grants import sync_grants
from events.mail.messages import send_invitation
from events.models import Person, Role, Track, new_external_id

PlannedJudges = Mapping[ImportedPerson, Person]


class JudgePlanner(BasePlanner):
    def __init__(self, plan: ImportPlan, tracks: CataloguePlanner[Track]) -> None:
        super().__init__(plan)
        self.tracks, self.track_links = tracks, LinkPlanner(plan, JudgeTrack, "person", "track")
        self.addresses = Counter(row.email for row in plan.batch.judges if row.email)
        self.created: list[Person] = []
        self.changed: list[tuple[Person, list[str]]] = []

    def plan_judges(self, judged: Mapping[ImportedPerson, list[Track]]) -> PlannedJudges:
        """Return each usable row's judge. `judged` has the tracks in which the file shows them."""
        rows, stored = self.plan.batch.judges, self.existing.judges
        matches, ambiguous = match_rows(
            ((row, _keys(row)) for row in rows), ((judge, _stored_keys(judge)) for judge in stored)
        )
        usable = {}
        for row in rows:
            judge = by_position(row.position, stored) if row.position else matches.get(row)
            try:
                self._check(row, judge, is_ambiguous=row in ambiguous)
                usable[row] = (judge, None if row.tracks is None else list(self._tracks(row)))
            except InvalidRow as fault:
                place = _("Row %d: ") % row.number if row.number else ""
                self.report.findings.invalid(f"{place}{fault}")
                self.report.skipped(ItemType.JUDGES, row)
        ids = {person.external_id for person in self.existing.people}
        judges = {}
        for row, (judge, tracks) in usable.items():
            if row.tracks and not tracks:
                tracks = None
            if judge:
                judges[row] = self._change(judge, row, tracks)
            else:
                key = row.id if row.id and row.id not in ids else new_external_id()
                ids.add(key)
                given = judged.get(row, self.tracks.rows) if tracks is None else tracks
                judges[row] = self._create(row, key, given)
        self.plan.after_save.append(self._finish)
        return judges

    def _check(self, row: ImportedPerson, judge: Person | None, *, is_ambiguous: bool) -> None:
        holder = self.existing.by_email.get(row.email)
        may_add = self.options.add_missing or not self.existing.judges
        if self.addresses[row.email] > 1:
            problem = _("{name} is in the file as more than one judge.")
        elif holder and holder is not judge:
            problem = _("{name} is already this event's {role}, and nobody can have two roles.")
        elif is_ambiguous:
            problem = _("{name} could be more than one of the event's judges. Give their address.")
        elif row.position and not judge:
            problem = _(
                "The event has fewer judges than the file has numbers. Import the judges who were "
                "uploaded to Gavel first, or give that file with --judge-list."
            )
        elif row.is_mention and not (judge or row.email or may_add):
            problem = _("The event has no judge {name}. --add-missing would add them.")
        else:
            return
        name = quoted(row.email or str(row))
        raise InvalidRow(problem.format(name=name, role=holder and holder.role))

    def _tracks(self, row: ImportedPerson) -> Iterator[Track]:
        # An event with no tracks or projects of its own yet takes its tracks from this list.
        is_blank = not self.existing.projects and sum(bool(t.pk) for t in self.tracks.rows) < 2
        for text in row.tracks or ():
            # A track's name may itself hold a comma.
            names = [text] if self.tracks.find(text) else [n.strip() for n in text.split(",")]
            unknown = [name for name in names if name and not self.tracks.find(name)]
            if unknown and self.plan.batch.tracks_may_be_prizes:
                warning = _(
                    "{name} judges {challenge} in Jury, which is no track here. To keep them to "
                    "it, add a round for that prize."
                )
                self.report.warn(warning, name=quoted(str(row)), challenge=quoted(text))
            elif unknown and not (is_blank or self.options.add_missing):
                problem = _("This event has no track {names}. --add-missing would add it.")
                raise InvalidRow(problem.format(names=listed(unknown)))
            else:
                yield from (self.tracks.get_or_add(clean_line(name)) for name in names if name)

    def _create(self, row: ImportedPerson, key: str, tracks: list[Track]) -> Person:
        judge = Person(event=self.event, external_id=key, role=Role.JUDGE)
        judge.name, judge.email, judge.capacity = row.name, row.email, row.capacity
        self.created.append(self.plan.add(judge))
        self.track_links.set(judge, tracks)
        self.report.created(ItemType.JUDGES, row, row.name and row.email)
        return judge

    def _change(self, judge: Person, row: ImportedPerson, tracks: list[Track] | None) -> Person:
        changed = self.plan.update(
            judge,
            name=(judge.name or row.name) if row.is_mention else (row.name or judge.name),
            capacity=judge.capacity if row.capacity is None else row.capacity,
        )
        if row.email not in ("", judge.email) and judge.user_id:
            warning = _("{name} has joined already, and so keeps their address.")
            self.report.warn(warning, name=quoted(str(judge)))
        elif row.email not in ("", judge.email):
            if judge.email:  # The first link went to the wrong mailbox.
                self.plan.update(judge, invitation_number=judge.invitation_number + 1)
            changed += self.plan.update(judge, email=row.email)
        if tracks is not None and self.track_links.set(judge, tracks):
            changed.append("tracks")
        if changed:
            self.changed.append((judge, changed))
        self.report.matched(ItemType.JUDGES, judge, changed)
        return judge

    def _finish(self, log: Log) -> None:
        # Those who came with the event are covered by the entry that opens its log.
        for judge in [] if self.plan.first_round else self.created:
            log.record(actions.PERSON_ADDED, person=judge.external_id, role=Role.JUDGE)
        for judge, fields in self.changed:
            log.record(actions.PERSON_CHANGED, person=judge.external_id, fields=fields)
        readdressed = [judge for judge, fields in self.changed if "email" in fields]
        for judge in [*self.created, *readdressed] if self.options.invite else []:
            send_invitation(judge)
        if holders := [judge.user_id for judge, _fields in self.changed if judge.user_id]:
            sync_grants(self.event, holders)


def _keys(row: ImportedPerson) -> Keys:
    if row.position:
        return ("",) * 4
    # Two people with one name and two addresses are two people.
    name = fold(row.name)
    return (row.email, row.id or (row.is_mention and row.name), "" if row.email else name, name)


def _stored_keys(judge: Person) -> Keys:
    name = fold(judge.name)
    return (judge.email, judge.external_id, name, "" if judge.email else name)
