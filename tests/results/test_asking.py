"""Each button that publishes says what it will do, and does nothing until that is agreed to."""

import pytest

from tests.results.panel import BOARD, Panel, winners
from tests.voting.polling import close_vote, open_vote, stuff
from tests.world import agreed, body, signed_in

CLOSES = "Rounds that close, so that their judges can change nothing (1): Judging."
SEALS = "Ballots that are sealed for good, so that voting can never reopen: 9."
NAMES = "Prizes whose winners will be public "
FEEDBACK = "Entries whose teams get their marks and feedback: 4."
FINAL = "This cannot be taken back. You can correct it, but every version stays public."
FIRST, CROWD = "First", "People's choice"


@pytest.fixture
def panel(world):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first")
    open_vote(world)
    stuff(world, 9, choices={"loaf": 1})
    close_vote(world)
    panel.rank()
    return panel


@pytest.mark.parametrize(
    ("path", "says", "won"),
    [
        (BOARD, [CLOSES, SEALS, f"{NAMES}(2): {FIRST}, {CROWD}.", FEEDBACK], ["kite", "loaf"]),
        (
            "/admin/event/hack/rounds/main/runs/1/publish/",
            [CLOSES, f"{NAMES}(1): {FIRST}.", FEEDBACK],
            ["kite"],
        ),
        ("/admin/event/hack/vote/", [SEALS, f"{NAMES}(1): {CROWD}."], ["loaf"]),
    ],
)
def test_publishing_asks_with_the_counts(world, panel, path, says, won):
    client, before = signed_in(world.organizer), world.actions()
    question = client.post(path, {"action": "publish"})
    assert question.context["asked"].consequences == [*says, FINAL]
    assert world.actions() == before
    assert agreed(client, question).status_code == 302
    assert [project for _prize, project in winners()] == won


def test_what_holds_publishing_up_is_said_instead_of_asking(world, panel):
    panel.prizes("second", decided_by="panel")
    panel.rank()
    refused = signed_in(world.organizer).post(BOARD, {"action": "publish"})
    assert (refused.status_code, "Second needs a decision." in body(refused)) == (409, True)
