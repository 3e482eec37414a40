"""What happens to teams' choices when an organizer changes what was on offer."""

import pytest

from tests.world import API, Api, agreed, body, signed_in

DRAFT, RECEIPT = f"{API}/my/draft", "/events/hack/projects/kite/versions/2/"


@pytest.fixture
def question(open_world):
    """Kite has submitted the answer Web, with a sponsor's prize, and Loaf has it in a draft."""
    event = open_world.event
    event.prizes.create(external_id="sponsor", name="Best map", kind="opt_in")
    question = event.questions.create(
        external_id="on", name="Platform", kind="choice", choices="Web\nPhone\nBoard", public=True
    )
    Api(open_world.participant).patch(DRAFT, {"answers": {"on": "Web"}, "prizes": ["sponsor"]})
    Api(open_world.participant).put(f"{API}/my/submission")
    Api(open_world.rival).patch(DRAFT, {"answers": {"on": "Web"}})
    return question


def offer(world, *choices):
    Api(world.organizer).patch(f"{API}/questions/on", {"choices": "\n".join(choices)})


def answer(world):
    return Api(world.organizer).get(f"{API}/projects/kite").json()["answers"]["on"]


def test_rewording_a_choice_says_how_many_picked_it_and_their_answers_follow(open_world, question):
    admin = signed_in(open_world.organizer)
    form = {"name": "Platform", "kind": "choice", "choices": "Browser\nPhone\nBoard", "public": 1}
    asked = admin.post(f"/admin/submissions/question/{question.pk}/change/", form)
    assert "“Web” becomes “Browser” in the answers of teams: 2." in body(asked)
    assert answer(open_world) == "Web"
    agreed(admin, asked)

    assert answer(open_world) == "Browser"
    assert body(Api(open_world.organizer).get(f"{API}/entries.csv")).count(",Browser") == 1
    assert "Browser" in body(signed_in(open_world.participant).get(RECEIPT))
    assert 'value="Browser" selected' in body(
        signed_in(open_world.rival).get("/events/hack/entry/")
    )
    rival = Api(open_world.rival)
    assert rival.get(DRAFT).json()["answers"] == {"on": "Browser"}
    assert rival.put(f"{API}/my/submission").json()["answers"] == {"on": "Browser"}


@pytest.mark.parametrize(
    ("steps", "now"),
    [
        (["Site Phone Board", "Browser Phone Board"], "Browser"),
        (["Site Phone Board", "Web Phone Board"], "Web"),
        (["Board Phone Web"], "Web"),
        (["Watch Webs Phone Board"], "Webs"),
        (["Phone Board"], "Web"),
        (["Phone Board Watch"], "Web"),
    ],
)
def test_only_a_rewording_changes_an_answer(open_world, question, steps, now):
    for step in steps:
        offer(open_world, *step.split())
    assert answer(open_world) == now


def test_deleting_a_prize_names_its_entrants_and_leaves_no_id_on_receipts(open_world, question):
    admin, prize = signed_in(open_world.organizer), open_world.event.prizes.get()
    asked = admin.get(f"/admin/events/prize/{prize.pk}/delete/")
    assert "their choice is dropped (1): Kite." in body(asked)
    agreed(admin, asked)
    receipt = body(signed_in(open_world.participant).get(RECEIPT))
    assert ("(since removed)" in receipt, "sponsor" in receipt) == (True, False)
