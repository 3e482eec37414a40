"""Columns that are headed with an event's questions."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from submissions.selectors.projects import numbers
from tests.imports.files import load
from tests.world import signed_in


@pytest.fixture
def event(world):
    ask = world.other_event.questions.create
    ask(external_id="amount", name="Amount (EUR)", kind="number", maximum=50_000)
    ask(external_id="months", name="How many months?", kind="number")
    ask(external_id="field", name="Field", kind="choice", choices="Écologie\nPhysics")
    ask(external_id="first", name="First grant", kind="checkbox")
    return world.other_event


def answers(event):
    return {
        str(project): {n[8:]: v for n, v in project.latest.details.items() if "." in n}
        for project in event.projects.all()
    }


def test_headings_fill_their_questions_and_importing_again_changes_only_what_differs(event):
    head = "Title,AMOUNT (EUR),How many months:,field,First grant\n"
    load(f"{head}Dunes,12000.50,0,ecologie,Yes\nTides,,6,Physics,no\n", event=event.slug)
    assert answers(event) == {
        "Dunes": {"amount": "12000.5", "months": "0", "field": "Écologie", "first": True},
        "Tides": {"months": "6", "field": "Physics"},
    }
    load(f"{head}Dunes,,0,Écologie,no\nTides,,6.0,Physics,no\n", event=event.slug)
    assert answers(event)["Dunes"] == {"amount": "12000.5", "months": "0", "field": "Écologie"}
    assert [project.latest.number for project in event.projects.order_by("pk")] == [2, 1]


def test_columns_of_numbers_that_answer_questions_are_not_taken_for_marks(event):
    load("Title,Amount (EUR),How many months\nDunes,5,3\nTides,4,2\nReefs,1,5\n", event=event.slug)
    assert sorted(numbers(event.questions.get(external_id="amount")).values()) == [1, 4, 5]


@pytest.mark.parametrize(
    ("heading", "cell", "why"),
    [
        ("Amount (EUR)", '"12,000"', "either 12000 or 12."),
        ("Amount (EUR)", "3.500", "either 3500 or 3.5."),
        ("Amount (EUR)", "60000", "at most 50000"),
        ("Field", "Poetry", "not one of the choices"),
        ("First grant", "perhaps", "Write yes or no"),
    ],
)
def test_a_wrong_answer_is_named_and_the_rest_of_its_row_counts(event, heading, cell, why):
    report = load(f"Title,Abstract,{heading}\nDunes,Sand.,{cell}\n", event=event.slug)
    [warning] = report["warnings"]
    assert (warning[:6], heading in warning, why in warning) == ("Row 2:", True, True)
    assert answers(event) == {"Dunes": {}}


@pytest.mark.parametrize(("public", "in_gallery"), [(False, None), (True, "https://a.example/x")])
def test_a_private_answer_is_not_guessed_into_a_public_field(event, public, in_gallery):
    event.questions.create(external_id="code", name="Our repository", kind="url", public=public)
    load("Title,Our repository\nDunes,https://a.example/x\n", event=event.slug)
    assert answers(event) == {"Dunes": {"code": "https://a.example/x"}}
    assert event.projects.get().latest.details.get("repo_url") == in_gallery


def test_one_column_can_be_an_answer_and_a_teams_name_and_the_preview_says_both(event):
    event.questions.create(external_id="lab", name="Team name")
    report = load("Title,Team name\nDunes,Lab 4\n", event=event.slug)
    assert (answers(event), event.teams.get().name) == ({"Dunes": {"lab": "Lab 4"}}, "Lab 4")
    assert report["reading"][-2:] == ['Team: "Team name"', 'The answer to "Team name": "Team name"']


APPLICANTS = "Name,Email,Project title,Amount (EUR)\nElif Kaya,elif@example.org,Youth choir,4500\n"


def test_the_preview_says_what_each_column_will_be(world, event):
    admin = signed_in(world.organizer)
    world.event.questions.create(external_id="amount", name="Amount (EUR)", kind="number")
    upload = SimpleUploadedFile("applicants.csv", APPLICANTS.encode())
    page = admin.post(reverse("admin:imports", args=["hack"]), {"file": upload}, follow=True)
    assert [str(use) for _heading, use in page.context["form"].uses()] == [
        "A member's name",
        "A member's address",
        "Title",
        'The answer to "Amount (EUR)"',
    ]


@pytest.mark.parametrize(("size", "team"), [(1, "Elif Kaya"), (4, "Youth choir")])
def test_a_name_beside_an_address_and_a_title_is_the_persons(event, size, team):
    event.max_team_size = size
    event.save()
    load(APPLICANTS.replace("Elif Kaya", ""), event=event.slug)
    load(APPLICANTS, event=event.slug)
    load(APPLICANTS.replace("Youth choir", "Orchestra"), event=event.slug)
    project = event.projects.order_by("pk").first()
    assert (str(project), project.team.name, project.team.members.get().name) == (
        "Youth choir",
        team,
        "Elif Kaya",
    )
    assert event.projects.order_by("pk").last().team.name == team.replace(
        "Youth choir", "Orchestra"
    )


@pytest.mark.parametrize(
    ("sheet", "title"),
    [
        ("Name,Email,Table\nDunes,a@example.org,4\n", "Dunes"),
        ("Name,Project\nLab,Dunes\n", "Dunes"),
    ],
)
def test_any_other_bare_name_is_nobodys(event, sheet, title):
    load(sheet, "--kind", "projects", event=event.slug)
    assert str(event.projects.get()) == title
    assert not event.people.filter(role="participant").exclude(name="").exists()


@pytest.mark.parametrize(
    ("cells", "amounts"),
    [
        (["3,000", "4,500.5"], [3000, 4500.5]),
        (["3.000", "4.500,5"], [3000, 4500.5]),
        (["3.000", "4500.5"], [4500.5]),
        (["3.000", "4,500.5", "1.200,5"], [1200.5, 4500.5]),
    ],
)
def test_only_a_columns_own_thousands_settle_a_doubt_in_it(event, cells, amounts):
    rows = "".join(f'Plan {n},Text {n},"{cell}"\n' for n, cell in enumerate(cells))
    report = load(f"Title,Abstract,Amount (EUR)\n{rows}", event=event.slug)
    assert sorted(numbers(event.questions.get(external_id="amount")).values()) == amounts
    assert len(report["warnings"]) == len(cells) - len(amounts)
