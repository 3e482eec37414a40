"""What a grant round's pages say, where people enter alone and ask for money."""

from django.test import Client

from events.invitations import invitation_url
from events.models import Role
from judging.models import Criterion, Rubric
from tests.results.panel import ask_for
from tests.world import API, Api, body, signed_in

REVIEW = "/events/hack/judge/main/mend/"


def test_nobody_is_called_a_team(world):
    world.change_event(max_team_size=1)
    form = body(signed_in(world.judge).get(REVIEW))
    assert all(text in form for text in ["I know this person", "Feedback for the entrant"])
    assert "Team size" not in body(Client().get("/events/hack/"))


def test_a_rubrics_own_feedback_replaces_the_box_unless_that_holds_text(world):
    own = Criterion("say", "Comment", kind="text", for_team=True)
    rubric = Rubric.of([*world.round.rubric.items, own])
    rubric.save()
    world.change_round(rubric=rubric)
    judge = signed_in(world.judge)
    form = body(judge.get(REVIEW))
    assert [f'name="{name}"' in form for name in ("answers.say", "feedback", "comment")] == [
        True,
        False,
        True,
    ]
    assert "If the panel meets, other judges read" in form
    world.judge.reviews.filter(project=world.mend).update(feedback="From before.")
    assert "From before." in body(judge.get(REVIEW))


def test_the_checklist_asks_for_a_budget_once_entries_ask_for_an_amount(world):
    def step():
        page = signed_in(world.organizer).get("/admin/event/hack/")
        return "Add the budget" in body(page), page.context["stages"]["budget"]

    assert step() == (False, "done")
    ask_for(world, kite=500)
    assert step() == (True, "next")
    Api(world.organizer).post(
        f"{API}/budgets", {"name": "Fund", "question": "amount", "total": 900}
    )
    assert step() == (True, "done")


def test_signing_up_from_an_invitation_starts_with_its_name_and_address(world):
    person = world.person("invited", Role.JUDGE, user=None)
    path = "/" + invitation_url(person).split("/", 3)[3]

    def filled(leads_to):
        form = Client().get("/accounts/signup/", {"next": leads_to}).context["form"]
        return form["name"].value(), form["email"].value()

    assert filled(path) == ("Invited", "invited@people.example")
    assert [filled(other) for other in (f"{path[:-3]}xx/", "/nowhere", "")] == [(None, None)] * 3


def test_eleven_buttons_take_two_even_rows(world):
    rubric = Rubric.of([Criterion("long", "Long", low=0, high=10), Criterion("short", "Short")])
    rubric.save()
    world.change_round(rubric=rubric)
    form = body(signed_in(world.judge).get(REVIEW))
    assert (form.count('class="marks two-rows"'), form.count('class="marks"')) == (1, 1)
