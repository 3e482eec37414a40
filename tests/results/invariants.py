"""What has to hold after every step of the state machine."""

from hypothesis.stateful import invariant

from judging.floor.models import Tap
from judging.meeting.agenda import Agenda
from judging.models import Meeting
from judging.selectors.runs import documents
from tests.archives.zips import export
from tests.results.machine import BUDGET, EventSteps
from tests.results.oracle import order_of
from tests.results.rollback import restore_on_an_empty_site, undone
from tests.results.sight import Sight, counted
from voting.services.polls import close_poll


class WholeEvent(EventSteps):
    @invariant()
    def no_project_holds_two_places_on_one_ladder(self):
        now = self.sight
        assert not now.oracle.placed_twice(now.decided), f"two places: {now.decided}"
        assert now.notices or not now.oracle.placed_twice(now.public), f"two places: {now.public}"

    @invariant()
    def no_team_passes_its_limit(self):
        now = self.sight
        assert not now.oracle.over_limit(now.decided), f"over the limit: {now.decided}"
        assert now.notices or not now.oracle.over_limit(now.public), f"over the limit: {now.public}"

    @invariant()
    def no_meeting_shows_a_judge_their_conflict(self):
        for meeting in Meeting.objects.all():
            for judge, team in self.conflicts:
                shown = {item.id for item in Agenda(self.judge(judge), meeting).items()}
                theirs = self.sight.event.projects.filter(team__external_id=team)
                assert not theirs.filter(external_id__in=shown).exists(), "shown a conflict"

    @invariant()
    def no_budget_is_overspent(self):
        assert sum(award.amount or 0 for award in self.sight.results.prizes()) <= BUDGET

    @invariant()
    def the_outcome_does_not_depend_on_what_came_first(self):
        """The oracle knows no history, and `_publish` holds the public results to it too."""
        now = self.sight
        orders = {
            ranking.round.external_id: order_of(documents(ranking.run).inputs)
            for ranking in now.release.rankings
            if ranking.run
        }
        assert not (wrong := now.oracle.wrong(now.decided, orders)), f"wrong winners: {wrong}"

    @invariant()
    def every_received_mark_counts_or_is_accounted_for(self):
        now = self.sight
        for round, inputs in now.inputs.items():
            due = {
                (judge, project): marks
                for (scored_in, judge, project), marks in self.marks.items()
                if scored_in == round
                and project in [entry["id"] for entry in inputs["projects"]]
                and (judge, now.oracle.projects[project].team.external_id) not in self.conflicts
            }
            assert counted(inputs) == due, "lost marks"
        assert {*Tap.objects.filter(status="held").values_list("key", flat=True)} == {*self.held}

    @invariant()
    def an_untrue_published_result_carries_a_notice(self):
        now = self.sight
        assert now.notices or not now.untruths, f"no notice: {now.untruths}"

    @invariant()
    def a_restored_archive_has_the_same_outcome(self):
        if (here := self.sight) is self._restored:
            return
        self._restored = here
        with undone():
            archive = export(here.event)
            if here.event.poll.is_open and here.event.ballots.exists():
                close_poll(self.organizer)  # As restoring does, or people could vote again.
                here = Sight()
            restore_on_an_empty_site(archive)
            assert Sight().outcome == here.outcome, "restored otherwise"
