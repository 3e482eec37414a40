"""The panel reads what it discusses, and its doubts about a budget are the funding page's."""

import pytest

from judging.services.conflicts import settle_conflict
from submissions.services.attachments import correct_file
from tests.factories import make_document
from tests.meeting.room import AGENDA, CHAIR, MEETING, PAGE, agenda, meet
from tests.meeting.test_agenda import declared, detected, sent_late_from_a_phone
from tests.results.panel import Panel, ask_for
from tests.world import API, Api, body, signed_in

FUND = f"{API}/prizes/fund"


@pytest.fixture
def panel(world):
    """The entries are private, and Judge was assigned none. Two average requests would fit."""
    panel = Panel(world, kite=5, buoy=3, loaf=3, mend=1)
    world.change_event(entries_visibility="judges")
    ask_for(world, kite=7000, buoy=3000, loaf="3000.50", mend=100)
    panel.prizes("fund")
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "8000", "currency": "EUR"})
    return panel


@pytest.fixture
def reads(world, panel):
    """Return the statuses that somebody gets for Kite's page, its JSON and its private file."""
    plan = world.event.questions.create(external_id="plan", name="Plan", kind="file")
    ids = {"project_id": "kite", "question_id": "plan"}
    kite = correct_file(
        world.access(world.organizer), **ids, upload=make_document("by-ada.pdf"), reason="By mail"
    )
    file = f"/events/hack/files/{kite.latest.details[plan.key]}/"

    def statuses(who):
        browser = signed_in(who)
        answers = [browser.get(f"{PAGE}kite/"), Api(who).get(f"{AGENDA}/kite"), browser.get(file)]
        return [answer.status_code for answer in answers]

    return statuses


REFUSED = [403, 403, 404]


def test_a_judge_reads_an_entry_that_was_not_theirs_only_while_it_is_open(world, panel, reads):
    assert reads(world.judge) == REFUSED
    meet(world)
    assert (reads(world.judge), reads(world.sea_judge)) == ([200] * 3, REFUSED)
    assert Api(world.judge).get(f"{AGENDA}/kite").json()["answers"]["amount"] == "7000"
    panel.api.delete(MEETING)
    assert reads(world.judge) == REFUSED


@pytest.mark.parametrize("conflict", [declared, detected, sent_late_from_a_phone])
def test_a_conflict_shuts_the_entry_and_its_files(world, reads, conflict):
    meet(world)
    conflict(world)
    assert (reads(world.judge), reads(world.peer)) == (REFUSED, [200] * 3)


@pytest.mark.parametrize(("blind", "team"), [(False, "The Flyers"), (True, "")])
def test_a_row_has_the_request_and_names_who_asks_unless_judging_is_blind(
    world, reads, blind, team
):
    world.change_event(blind_judging=blind)
    world.event.teams.filter(pk=world.kite.team_id).update(name="The Flyers")
    meet(world)
    row = agenda(world.judge, "summary", "team_name", "requested")["kite"]
    assert row == [world.kite.latest.summary, team, ["7,000\xa0EUR"]]
    judge = signed_in(world.judge)
    listing, entry = body(judge.get(PAGE)), body(judge.get(f"{PAGE}kite/"))
    assert (f'href="{PAGE}kite/"' in listing, "7,000\xa0EUR" in listing) == (True, True)
    named = ["The Flyers" in listing, "The Flyers" in entry, "by-ada.pdf" in entry]
    assert named == [not blind] * 3
    assert Api(world.judge).get(f"{AGENDA}/kite").json()["team_name"] == team
    assert "The Flyers" in body(signed_in(world.organizer).get(CHAIR))


def doubted(who):
    return {id for id, item in agenda(who).items() if item["in_doubt_for"]}


@pytest.mark.parametrize(("total", "doubts"), [("8000", set()), ("11000", {"buoy", "loaf"})])
def test_in_doubt_means_what_it_does_on_the_funding_page(world, panel, total, doubts):
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": total})
    meet(world)
    rows = panel.api.get(f"{FUND}/funding").json()["results"]
    assert (
        doubted(world.organizer) == {r["id"] for r in rows if r["certainty"] == "doubt"} == doubts
    )


def test_a_judges_doubts_do_not_show_whether_their_conflict_took_the_money(world, panel):
    world.change_round(spans_tracks=True)
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "11000"})
    settle_conflict(world.access(world.organizer), judge_id="judge", team_id="kite")
    meet(world)
    assert (doubted(world.judge), doubted(world.peer)) == (set(), {"buoy", "loaf"})


def test_the_ranking_says_what_its_odds_are_of(world, panel):
    page = body(
        signed_in(world.organizer).get(f"/admin/event/hack/rounds/main/runs/{panel.rank()}/")
    )
    assert all(text in page for text in ["belonging in the top 2.", "do not say whom Fund pays"])
