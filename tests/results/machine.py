"""A state machine that drives whole events through the services. See also invariants.py.

To extend it, add a rule that calls the new service, and teach `Oracle` whom that should make win.
A rule may be refused, as an organizer may be: the invariants have to hold all the same.
"""

from contextlib import ExitStack, suppress
from datetime import timedelta
from decimal import Decimal
from functools import wraps
from itertools import count
from unittest import mock

from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from audit.models import Entry
from evenhand.core.errors import Refusal
from evenhand.results.funding import services as funding
from evenhand.results.release import board
from evenhand.results.services import decisions, publishing
from evenhand.sponsors.services import choose, make_link
from events.access import Access, Permission
from events.models import Event, Role
from events.services.catalogue import PRIZES, reorder_prizes
from events.services.events import update_event
from judging.floor.models import Tap
from judging.floor.selectors import guests
from judging.floor.services.supervision import set_on_floor, settle_held
from judging.floor.services.tables import number_tables
from judging.floor.services.walk_ins import remove_guest, walk_in
from judging.floor.services.walking import sync_phone
from judging.floor.walk_in_codes import walk_in_code
from judging.meeting.services import close_meeting, open_meeting
from judging.models import Criterion
from judging.services.conflicts import settle_conflict
from judging.services.reviews import save_review
from judging.services.rounds import add_round, create_first_round, set_phase, update_round
from judging.services.runs import rank_round
from submissions.services.eligibility import create_ruling, reverse_ruling
from tests.archives.zips import export
from tests.factories import EventFactory, PersonFactory, TrackFactory, make_project, make_review
from tests.results.rollback import restore_on_an_empty_site, undone
from tests.results.sight import Sight
from voting.services.polls import close_poll, set_up_poll
from voting.services.verdicts import record_verdict

TRACKS = {"land": ["kite", "loaf", "mend"], "sea": ["buoy", "reef", "tern"]}
PROJECTS = [*TRACKS["land"], *TRACKS["sea"]]
DESK_JUDGES, FLOOR_JUDGES = ["ada", "ben", "cy"], ["dee", "eli"]
PRIZE_TERMS = {
    "first": {},
    "second": {},
    "third": {},
    "design": {"is_place": False},
    "mentions": {"is_place": False, "places": 2},
    "sea-gold": {"kind": "track", "track": "sea"},
    "sea-silver": {"kind": "track", "track": "sea"},
    "green": {"kind": "opt_in"},
    "spirit": {"is_place": False, "decided_by": "panel"},
    "merit": {"min_score": 3.5},
    "fund": {"is_place": False},
    "choice": {"kind": "community"},
    "next-choice": {"kind": "community"},
}
# By kind of scoring form: its criteria's terms, and how a mark from 1 to 5 is given on it.
FORMS = {
    "plain": ({}, lambda mark: mark),
    "lowest best": ({"lower_is_better": True}, lambda mark: 6 - mark),
    "points": ({"low": -1, "high": 2, "step": 0.5}, lambda mark: (mark - 2) / 2),
}
BUDGET, GRANT = Decimal(250), Decimal(100)
WHY = "For a reason"

projects, marks = st.sampled_from(PROJECTS), st.integers(1, 5)
marks_for_all = st.lists(marks, min_size=len(PROJECTS), max_size=len(PROJECTS))
limits = st.sampled_from([None, 1, 2])
# Rounds, prizes and rulings come and go, so a rule takes a number and `nth` finds the row.
numbers = st.integers(0, 11)


def nth(rows, number):
    if not (rows := list(rows)):
        raise Refusal("There is none.")
    return rows[number % len(rows)]


def step(**strategies):
    """A rule that the services may refuse."""

    def decorate(act):
        @wraps(act)
        def attempt(self, **drawn):
            with suppress(Refusal):
                act(self, **drawn)

        return rule(**strategies)(attempt)

    return decorate


class EventSteps(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(undone())
        # What the machine has been told, to hold the services to it.
        self.marks = {}  # By round, judge and project: those that were said to count.
        self.held = {}  # By the tap's key: its round, judge and project, and its marks.
        self.conflicts = set()  # Judge and team.
        self.routes = {}  # By round and judge: what a phone has on its screen.
        self.keys = count()
        self._sight = self._restored = None

    def teardown(self):
        self.cleanup.close()

    @property
    def organizer(self):
        return Access.for_operator(Event.objects.get())

    def judge(self, id):
        event = Event.objects.get()
        person = event.people.get(external_id=id)
        return Access(event, f"person:{id}", frozenset({Permission.JUDGE}), None, person)

    def round(self, number):
        return nth(self.organizer.event.rounds.all(), number).external_id

    def prize(self, number):
        return nth(self.organizer.event.prizes.all(), number).external_id

    @property
    def sight(self):
        """It is kept until a write, since many steps are refused."""
        stamp = (
            Entry.objects.count(),
            Event.objects.get().pk,
            self.organizer.event.ballots.count(),
        )
        if not self._sight or self._sight[0] != stamp:
            self._sight = stamp, Sight()
        return self._sight[1]

    # Setting up.

    @initialize(
        prizes=st.lists(st.sampled_from([*PRIZE_TERMS]), min_size=3, max_size=6, unique=True),
        limit=limits,
        duplicates=st.sampled_from(["merge", "drop-earlier"]),
        scores=marks_for_all,
        final=st.none() | st.dictionaries(projects, marks, min_size=2, max_size=4),
        votes=st.dictionaries(projects, st.sampled_from([1, 2, 12]), max_size=3),
        out=st.sampled_from(["", "main", "all"]),
        form=st.sampled_from([*FORMS]),
    )
    def begin(
        self,
        prizes,
        scores,
        limit=None,
        duplicates="merge",
        final=None,
        votes=(),
        out="",
        form="plain",
    ):
        """Six projects, of which Mend and Tern are one team's."""
        event = EventFactory(slug="hack", max_prizes_per_team=limit)
        terms, self.as_given = FORMS[form]
        criteria = [Criterion(key, key, **terms) for key in ("impact", "execution", "originality")]
        create_first_round(
            event,
            criteria,
            points=form == "points",
            reviews_per_project=9,
            spans_tracks=True,
            duplicates=duplicates,
        )
        for name, ids in TRACKS.items():
            track = TrackFactory(event=event, external_id=name)
            for id in ids:
                make_project(track, id)
        event.projects.filter(external_id="tern").update(team=event.teams.get(external_id="mend"))
        for id in DESK_JUDGES + FLOOR_JUDGES:
            PersonFactory(event=event, external_id=id, role=Role.JUDGE, user=None)
        for id in prizes:
            self.add_prize(id=id)
        closes_at = timezone.now() + timedelta(hours=1)
        set_up_poll(self.organizer, changes={"mode": "account", "closes_at": closes_at})
        number_tables(self.organizer)
        self._open_floor("main", dict(zip(PROJECTS, scores, strict=True)))
        if final:
            self.add_final(prize=0, scores=final)
        for project, voters in dict(votes).items():
            self.vote(project=project, voters=voters)
        # Most faults lie beyond the first publishing, so some events begin there.
        if out == "main":
            self.publish_a_round(round=0)
        elif out == "all":
            self.clear_the_board_and_publish(close_vote=bool(votes))

    @step(id=st.sampled_from([*PRIZE_TERMS]))
    def add_prize(self, id):
        values = {"external_id": id, "name": id.title(), **PRIZE_TERMS[id]}
        prize = PRIZES.add(self.organizer, values=values)
        if id == "fund":
            question = prize.event.questions.create(name="How much?", kind="number").external_id
            funding.set_budget(self.organizer, prize_id=id, question=question, total=BUDGET)
        if prize.kind == "opt_in":
            prize.projects.set(
                prize.event.projects.filter(external_id__in=["kite", "loaf", "reef"])
            )

    @step(
        prize=numbers,
        change=st.sampled_from(
            [
                {"places": 2},
                {"places": 1},
                {"is_place": False},
                {"decided_by": "panel"},
                {"decided_by": "scores"},
            ]
        ),
    )
    def change_prize(self, prize, change):
        PRIZES.change(self.organizer, row_id=self.prize(prize), changes=change)

    @step(prize=numbers)
    def move_prize_to_the_top(self, prize):
        order = self.organizer.event.prizes.values_list("external_id", flat=True)
        reorder_prizes(self.organizer, prize_ids=[*dict.fromkeys([self.prize(prize), *order])])

    @step(limit=limits)
    def set_limit(self, limit):
        update_event(self.organizer, changes={"max_prizes_per_team": limit})

    @step(prize=numbers, scores=st.dictionaries(projects, marks, min_size=2, max_size=4))
    def add_final(self, prize, scores):
        if (rounds := self.organizer.event.rounds.count()) < 3:
            values = {"external_id": f"final-{rounds}", "name": f"Final {rounds}"}
            values |= {"scope": "shortlist", "shortlist": [*scores], "prizes": [self.prize(prize)]}
            round = add_round(self.organizer, values=values | {"reviews_per_project": 9})
            self._open_floor(round.external_id, scores)

    @step(round=numbers, prize=numbers)
    def hand_prize_to_a_final(self, round, prize):
        round = nth(self.organizer.event.rounds.all()[1:], round).external_id
        update_round(self.organizer, round_id=round, changes={"prizes": [self.prize(prize)]})

    # Judging.

    def _open_floor(self, round_id, scores):
        """The desk judges' first marks are written directly, which is five times as fast."""
        round = self.organizer.event.rounds.get(external_id=round_id)
        for project in round.projects().filter(external_id__in=scores):
            for judge in round.panel().filter(external_id__in=DESK_JUDGES):
                if (judge.external_id, project.team.external_id) not in self.conflicts:
                    key = round_id, judge.external_id, project.external_id
                    self.marks[key] = self._marks(*key[1:], scores[project.external_id])
                    make_review(round, judge, project, self.marks[key].values())
        set_on_floor(self.organizer, round_id=round_id, on=True)
        for judge in FLOOR_JUDGES:
            self._sync(round_id, judge)

    def _marks(self, judge, project, mark):
        """Judges agree but for a wobble, so equal marks make a close call and others seldom do."""
        wobble = (len(judge) + ord(judge[0]) + ord(project[0])) % 2 * (1 if mark < 5 else -1)
        marks = {"impact": mark, "execution": mark, "originality": mark + wobble}
        return {key: self.as_given(mark) for key, mark in marks.items()}

    def _sync(self, round, judge, taps=()):
        told = sync_phone(self.judge(judge), round_id=round, taps=taps)
        stands = told.itinerary.plan.stands
        if told.route:
            self.routes[round, judge] = [stands[place].project for place in told.route]
        return told.receipts

    @step(round=numbers, project=projects, mark=marks)
    def score_again(self, round, project, mark):
        round = self.round(round)
        for judge in DESK_JUDGES:
            given = self._marks(judge, project, mark)
            save_review(self.judge(judge), round_id=round, project_id=project, marks=given)
            self.marks[round, judge, project] = given

    @step(round=numbers, judge=st.sampled_from(FLOOR_JUDGES), mark=marks, late=st.booleans())
    def send_from_a_phone(self, round, judge, mark, late):
        if late:
            self.pause_close_or_open(round=round, phase="paused")
        round, key = self.round(round), f"key-{next(self.keys)}"
        project = nth(self.routes.get((round, judge), []), 0)
        self.routes[round, judge].remove(project)
        given = self._marks(judge, project, mark)
        tap = {"key": key, "kind": "score", "project": project, "marks": given}
        [receipt] = self._sync(round, judge, [tap])
        if receipt.status == Tap.Status.COUNTED:
            self.marks[round, judge, project] = given
        elif receipt.status == Tap.Status.HELD:
            self.held[key] = (round, judge, project), given
        else:
            assert receipt.problem

    @step(round=numbers, mark=marks)
    def let_a_guest_walk_in_and_score(self, round, mark):
        token = walk_in_code(self.organizer, round_id=self.round(round)).token
        judge = walk_in("hack", token=token, name="Guest", key=str(next(self.keys))).judge
        judge.external_id = f"guest-{next(self.keys)}"  # Its own differs from run to run.
        judge.save()
        self._sync(self.round(round), judge.external_id)
        self.send_from_a_phone(round=round, judge=judge.external_id, mark=mark, late=False)

    @step(round=numbers)
    def remove_a_guest(self, round):
        round = nth(self.organizer.event.rounds.all(), round)
        key = round.external_id, nth(guests(round), 0).external_id
        remove_guest(self.organizer, round_id=key[0], judge_id=key[1])
        self.marks = {said: given for said, given in self.marks.items() if said[:2] != key}
        self.held = {tap: held for tap, held in self.held.items() if held[0][:2] != key}

    @step(round=numbers, phase=st.sampled_from(["paused", "closed", "open"]))
    def pause_close_or_open(self, round, phase):
        set_phase(self.organizer, round_id=self.round(round), phase=phase)

    @step(accept=st.booleans())
    def rule_on_a_held_mark(self, accept):
        key = nth(self.held, 0)
        (round, judge, project), given = self.held[key]
        taps = [Tap.objects.get(key=key).pk]
        settle_held(self.organizer, round_id=round, taps=taps, accept=accept)
        del self.held[key]
        if accept:
            self.marks[round, judge, project] = given

    @step(judge=st.sampled_from(DESK_JUDGES + FLOOR_JUDGES), team=projects, cleared=st.booleans())
    def rule_on_a_conflict(self, judge, team, cleared):
        settle_conflict(self.organizer, judge_id=judge, team_id=team, cleared=cleared)
        (self.conflicts.discard if cleared else self.conflicts.add)((judge, team))

    @step(project=projects)
    def disqualify(self, project):
        create_ruling(self.organizer, project_id=project, kind="disqualify", reason=WHY)

    @step(project=projects, other=projects)
    def merge(self, project, other):
        create_ruling(self.organizer, project_id=project, other_id=other, kind="merge", reason=WHY)

    @step(ruling=numbers)
    def reverse_a_ruling(self, ruling):
        ruling = nth(self.organizer.event.rulings.order_by("pk"), ruling)
        reverse_ruling(self.organizer, ruling_id=ruling.external_id)

    # Voting.

    @step(project=projects, voters=st.sampled_from([1, 2, 12]))
    def vote(self, project, voters):
        event = self.organizer.event
        if event.poll.is_open:
            for _voter in range(voters):
                event.ballots.create(choices={project: 1})
            event.poll.revision += 1
            event.poll.save()

    @step(project=projects)
    def void_ballots(self, project):
        ballots = self.organizer.event.ballots.filter(choices__has_key=project)
        ids = list(ballots.values_list("external_id", flat=True))
        record_verdict(self.organizer, kind="void", ballots=ids, reason=WHY)

    # Deciding.

    @step(round=numbers)
    def open_a_meeting(self, round):
        self.pause_close_or_open(round=round, phase="closed")
        open_meeting(self.organizer, round_id=self.round(round))

    @step(round=numbers)
    def close_a_meeting(self, round):
        close_meeting(self.organizer, round_id=self.round(round))

    @step()
    def rank(self):
        publishing.rank_rounds(self.organizer)

    @step(prize=numbers, winners=st.lists(projects, max_size=2, unique=True))
    def decide(self, prize, winners):
        decisions.decide_prize(
            self.organizer, prize_id=self.prize(prize), winners=winners, reason=WHY
        )

    @step(prize=numbers, picks=st.lists(projects, min_size=2, max_size=3, unique=True))
    def let_a_sponsor_choose(self, prize, picks):
        link = make_link(self.organizer, prize_id=self.prize(prize))
        choose(link, winners=picks[: link.prize.places], reserves=picks[link.prize.places :])

    @step(funded=st.lists(projects, max_size=3, unique=True))
    def fund(self, funded):
        amounts = dict.fromkeys(funded, GRANT)
        funding.decide_funding(self.organizer, prize_id="fund", funded=amounts, reason=WHY)

    @step(pool=st.lists(projects, min_size=2, max_size=4, unique=True), draw=st.booleans())
    def hold_a_lottery(self, pool, draw):
        funding.fix_pool(
            self.organizer, prize_id="fund", funded={}, pool=dict.fromkeys(pool, GRANT)
        )
        with mock.patch.object(funding.secrets, "token_hex", return_value="seeded"):
            (funding.draw_lottery if draw else funding.cancel_pool)(self.organizer, prize_id="fund")

    @step(tie=numbers, without=st.integers(0, 2))
    def settle_a_tie(self, tie, without):
        """Share a prize among the tied, but for the first few."""
        self.rank()
        outcome = nth([o for o in board(self.organizer).outcomes if o.has_open_tie], tie)
        chosen = [project.id for project in outcome.tied][without:]
        decisions.settle_tie(
            self.organizer, prize_id=outcome.prize.external_id, chosen=chosen, reason=WHY
        )

    @step()
    def follow_the_scores(self):
        decisions.follow_score_order(self.organizer)

    @step(decision=numbers)
    def withdraw_a_decision(self, decision):
        prize = nth(self.sight.oracle.decisions.values(), decision).prize
        decisions.withdraw_decision(self.organizer, prize_id=prize.external_id)

    # Publishing.

    def _publish(self, publish, *, rounds):
        """Publishing passes over no held mark, makes nothing untrue, and is done once."""
        before = self.sight
        publish(self.organizer)
        after, entries = self.sight, Entry.objects.count()
        if after is not before:
            assert not [key for key, _marks in self.held.values() if key[0] in rounds], "held marks"
        assert before.untruths or not after.untruths, f"order of publishing: {after.untruths}"
        assert before.notices or not after.notices, "a notice that publishing brought on"
        publish(self.organizer)
        assert Entry.objects.count() == entries, "published twice"

    @step(round=numbers)
    def publish_a_round(self, round):
        round = self.round(round)
        run = rank_round(self.organizer, round_id=round).number
        is_new = not self.organizer.event.rounds.get(external_id=round).published_at
        self._publish(
            lambda access: publishing.publish_round(access, round_id=round, number=run),
            rounds=[round] * is_new,
        )

    @step(share=st.sampled_from([None, True, False]))
    def publish_the_vote(self, share):
        close_poll(self.organizer)
        self._publish(
            lambda access: publishing.publish_vote(access, share_narrow=share, reason=WHY),
            rounds=[],
        )

    @step()
    def publish(self):
        self._publish_everything()

    def _publish_everything(self):
        self._publish(
            lambda access: publishing.publish(access, reason=WHY), rounds=self.sight.inputs
        )
        now = self.sight
        assert (now.untruths, now.notices) == ({}, []), "untrue although just published"
        assert {id: won for id, won in now.decided.items() if won or id in now.public} == now.public

    @rule(close_vote=st.booleans())
    def clear_the_board_and_publish(self, close_vote):
        """An organizer who deals with all that the board asks for gets to publish."""
        while self.held:
            self.rule_on_a_held_mark(accept=False)
        if close_vote:
            close_poll(self.organizer)
        self.rank()
        for _prize in self.sight.states:
            decisions.follow_score_order(self.organizer)
            outcomes = board(self.organizer).outcomes
            if not (open := [o for o in outcomes if o.state in ("undecided", "close_call")]):
                break
            if open[0].state == "undecided":
                winners = [project.id for project in open[0].winners or open[0].proposed]
                prize = open[0].prize.external_id
                winners = [] if prize == "fund" else winners
                decisions.decide_prize(self.organizer, prize_id=prize, winners=winners, reason=WHY)
        try:
            self._publish_everything()
        except Refusal as refusal:
            if refusal.code != "nothing_ranked":
                raise
        else:
            assert not close_vote or self.sight.decided.keys() == self.sight.states.keys()

    @step(round=numbers, scoring=st.booleans())
    def reopen(self, round, scoring):
        publishing.reopen(self.organizer, round_id=self.round(round), reason=WHY, scoring=scoring)

    @rule()
    def carry_on_elsewhere(self):
        restore_on_an_empty_site(export(self.organizer.event))
