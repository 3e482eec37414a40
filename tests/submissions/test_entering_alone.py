"""With a team size of one, there is no team step."""

import pytest

from evenhand.privacy.erasure import erase_account
from events.accounts.services import update_profile
from events.models import Role
from tests.world import API, Api, agreed, body, signed_in

ENTRY, TEAM = "/events/hack/entry/", "/events/hack/team/"
FORM = {"title": "Tide pools", "track": "sea", "action": "submit"}


@pytest.fixture
def alone(open_world):
    open_world.change_event(max_team_size=1)
    return open_world


def team_names(*people):
    return [team.name for person in people for team in person.teams.all()]


def test_registering_leads_to_the_form_and_the_entry_bears_its_authors_name(alone):
    browser = signed_in(alone.stranger)
    form = browser.post("/events/hack/register/", follow=True)
    person = alone.event.people.get(user=alone.stranger)
    assert (form.redirect_chain[-1][0], "Your team" in body(form)) == (ENTRY, False)
    assert team_names(person) == []
    assert "Version 1 is submitted" in body(browser.post(ENTRY, FORM, follow=True))
    assert team_names(person) == ["Entrant"]  # This account has no name yet.
    update_profile(alone.stranger, changes={"name": "Ines"})
    assert team_names(person) == ["Ines"]


def test_the_entry_is_taken_back_from_its_own_page(alone):
    browser = signed_in(alone.newcomer)
    browser.post(ENTRY, FORM)
    assert "Take back the entry" in body(browser.get(ENTRY))
    agreed(browser, browser.post(TEAM, {"action": "retract"}))
    assert alone.newcomer.teams.get().projects.get().status == "withdrawn"


def test_the_api_needs_no_team_and_still_takes_one(alone):
    api, namesake = Api(alone.newcomer), alone.person("namesake", Role.PARTICIPANT)
    assert api.get(f"{API}/my/draft").json()["title"] == ""
    assert api.patch(f"{API}/my/draft", {"title": "Tide pools"}).status_code == 200
    alone.event.people.filter(pk=namesake.pk).update(name="Newcomer")
    Api(namesake).post(f"{API}/projects", {"title": "Dunes", "track": "sea"})
    third = alone.person("third", Role.PARTICIPANT)
    Api(third).post(f"{API}/my/team", {"name": "Lab 4"})
    assert team_names(alone.newcomer, namesake, third) == ["Newcomer", "Newcomer (2)", "Lab 4"]


def test_after_the_deadline_no_team_is_made(alone):
    alone.change_event(submissions_close=alone.event.created_at, submissions_open=None)
    browser = signed_in(alone.newcomer)
    assert [browser.get(ENTRY).status_code, browser.post(ENTRY, FORM).status_code] == [200, 403]
    assert team_names(alone.newcomer) == []


def test_the_name_is_corrected_and_erased_with_its_person(alone):
    signed_in(alone.newcomer).post(ENTRY, FORM)
    project, seen = alone.newcomer.teams.get().projects, []
    for change in [
        lambda: update_profile(alone.newcomer.user, changes={"name": "NEWCOMER"}),
        lambda: Api(alone.organizer).patch(f"{API}/people/newcomer", {"name": "New Comer"}),
        lambda: erase_account(alone.newcomer.user, just_signed_in=True),
    ]:
        change()
        seen += project.values_list("team__name", "search_team")
    assert seen == [("NEWCOMER", "newcomer"), ("New Comer", "new comer"), ("Entrant", "entrant")]
