from datetime import timedelta

import pytest

from submissions.selectors.teams import invite_url
from submissions.services.reminders import warn_about_unsubmitted_drafts
from tests.factories import make_picture
from tests.world import API, Api, body, refusal, signed_in

TICK, HOUR = timedelta(microseconds=1), timedelta(hours=1)
MY = f"{API}/my"

TEAM_CHANGES = {
    "edit": lambda api, w: api.patch(f"{MY}/draft", {"description": "More"}),
    "add image": lambda api, w: api.upload("POST", f"{MY}/draft/images", file=make_picture()),
    "remove image": lambda api, w: api.delete(f"{MY}/draft/images/any"),
    "submit": lambda api, w: api.put(f"{MY}/submission"),
    "retract": lambda api, w: api.delete(f"{MY}/submission"),
    "rename": lambda api, w: api.put(f"{MY}/team", {"name": "New"}),
    "new link": lambda api, w: api.post(f"{MY}/team/link"),
    "hand over": lambda api, w: api.put(f"{MY}/team/captain", {"person": "teammate"}),
    "remove": lambda api, w: api.delete(f"{MY}/team/members/teammate"),
    "leave": lambda api, w: api.delete(f"{MY}/team/members/participant"),
    "join": lambda api, w: Api(w.stranger).post(
        f"/api/v1/team-invitations/{invite_url(w.kite.team).split('/')[-2]}"
    ),
}
CHANGES = TEAM_CHANGES | {
    "register": lambda api, w: Api(w.stranger).post(f"{API}/registration"),
    "form a team": lambda api, w: Api(w.newcomer).post(f"{MY}/team", {"name": "Late"}),
    "one step": lambda api, w: Api(w.newcomer).post(
        f"{API}/projects", {"title": "x", "track": "sea"}
    ),
}


def extend(world, until):
    extension = {"until": until and until.isoformat(), "reason": "Power cut"}
    return Api(world.organizer).put(f"{API}/teams/kite/extension", extension)


def check_both_instants(world, freeze, change, deadline):
    freeze(deadline)
    api = Api(world.participant)
    assert refusal(change(api, world)) == (403, "submissions_closed")
    freeze(deadline - TICK)
    assert change(api, world).status_code < 300


@pytest.mark.parametrize("name", CHANGES)
def test_every_change_is_allowed_until_the_deadline_and_not_at_it(open_world, freeze, name):
    check_both_instants(open_world, freeze, CHANGES[name], open_world.event.submissions_close)


@pytest.mark.parametrize("name", TEAM_CHANGES)
def test_an_extension_moves_both_instants_for_that_team(open_world, freeze, name):
    deadline = open_world.event.submissions_close + HOUR
    extend(open_world, deadline)
    check_both_instants(open_world, freeze, TEAM_CHANGES[name], deadline)


def test_an_extension_is_for_one_team_which_sees_the_reason(world):
    extend(world, world.event.submissions_close + 48 * HOUR)
    assert refusal(Api(world.rival).put(f"{MY}/submission")) == (403, "submissions_closed")
    assert "Power cut" in body(signed_in(world.participant).get("/events/hack/entry/"))
    extend(world, None)
    assert refusal(Api(world.participant).put(f"{MY}/submission")) == (403, "submissions_closed")


def test_an_extension_needs_a_reason_and_a_later_time(world):
    api, path = Api(world.organizer), f"{API}/teams/kite/extension"
    assert "Say why" in api.put(path, {"until": "2099-01-01T00:00:00Z"}).json()["detail"]
    assert "after the event's" in extend(world, world.event.submissions_close).json()["detail"]


@pytest.mark.parametrize("path", ["projects", "my/team", "my/draft/images"])
def test_late_is_told_before_malformed(world, path):
    response = Api(world.participant).generic("POST", f"{API}/{path}", "{", "application/json")
    assert refusal(response) == (403, "submissions_closed")


def test_teams_form_before_submissions_open_but_entries_wait(open_world):
    open_world.change_event(submissions_open=open_world.event.submissions_close - HOUR)
    api = Api(open_world.newcomer)
    assert api.post(f"{MY}/team", {"name": "Early"}).status_code == 201
    assert refusal(api.patch(f"{MY}/draft", {"title": "x"})) == (403, "submissions_not_open")


def test_a_late_form_keeps_what_was_typed(world):
    page = signed_in(world.participant).post("/events/hack/entry/", {"description": "Hours of it"})
    assert page.status_code == 403
    assert "Submissions have closed." in body(page)
    assert "Hours of it</textarea>" in body(page)


def test_unsubmitted_work_is_warned_about_a_day_and_two_hours_before(
    open_world, freeze, mailoutbox
):
    deadline = open_world.event.submissions_close + 48 * HOUR
    open_world.change_event(submissions_close=deadline)
    Api(open_world.participant).patch(f"{MY}/draft", {"description": "Not sent"})
    rival = Api(open_world.rival)
    rival.patch(f"{MY}/draft", {"description": "Sent"})
    rival.put(f"{MY}/submission")
    assert "latest changes are not submitted" in body(
        signed_in(open_world.teammate).get("/events/hack/team/")
    )

    sent = []
    for hours_left in [25, 24, 23, 2, 1, 0]:
        freeze(deadline - hours_left * HOUR)
        warn_about_unsubmitted_drafts()
        sent.append(len(mailoutbox))
    assert sent == [0, 2, 2, 4, 4, 4]
    team = {open_world.participant.user.email, open_world.teammate.user.email}
    assert {mail.to[0] for mail in mailoutbox} == team
    assert "/events/hack/entry/" in mailoutbox[0].body
