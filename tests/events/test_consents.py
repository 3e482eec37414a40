"""Consent boxes, on each way into an event."""

import csv
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from evenhand.lifecycle.services import clone_event
from evenhand.privacy.erasure import erase_account
from evenhand.privacy.export import export_account
from events.invitations import invitation_url
from events.models import Consent, Role
from events.services.events import update_event
from events.services.people import reset_place
from submissions.selectors.teams import invite_url
from tests.factories import UserFactory
from tests.world import API, Api, body, signed_in

RULES, NEWS, PHOTOS = "I accept the rules.", "Sponsors may write to me.", "I may be <photographed>."
REGISTER, PAGE, OWN = "/events/hack/register/", "/events/hack/consents/", f"{API}/my/consents"


@pytest.fixture
def asking(world):
    world.open_submissions()
    world.change_event(required_consents=f" {RULES}\r\n", optional_consents=f"{NEWS}\n\n{PHOTOS}")
    return world


def way_in(world, way):
    """The addresses of its page and of its operation."""
    if way == "register":
        return REGISTER, f"{API}/registration"
    if way == "team":
        link, operation = invite_url(world.kite.team), "team-invitations"
    else:
        invited = world.person("invited", Role.PARTICIPANT, user=None)
        link, operation = invitation_url(invited), "invitations"
    return urlsplit(link).path, f"/api/v1/{operation}/{link.split('/')[-2]}"


def answers(user):
    return list(Consent.objects.filter(person__user=user).values_list("wording", "given"))


@pytest.mark.parametrize("way", ["register", "team", "invitation"])
@pytest.mark.parametrize("by_api", [False, True])
def test_every_way_in_needs_the_required_boxes_and_stores_all_answers(asking, way, by_api):
    (page, operation), user = way_in(asking, way), asking.stranger
    client, path = (Api(user), operation) if by_api else (signed_in(user), page)
    assert "I may be &lt;photographed&gt;." in body(signed_in(user).get(page))
    refused = client.post(path, {"consents": [NEWS]})
    assert (refused.status_code, "You have to agree to this" in body(refused)) == (400, True)
    assert not user.places.exists()
    for _twice in range(2):
        assert client.post(path, {"consents": [RULES, NEWS]}).status_code in (200, 302)
    assert answers(user) == [(RULES, True), (NEWS, True), (PHOTOS, False)]


def test_nobody_agrees_to_words_that_changed_after_their_page_was_made(asking):
    asking.change_event(optional_consents="Sponsors may sell my address.")
    refused = signed_in(asking.stranger).post(REGISTER, {"consents": [RULES, NEWS]})
    assert ("Read them again" in body(refused), body(refused).count(" checked")) == (True, 1)
    assert answers(asking.stranger) == []


def test_a_judge_is_not_asked_and_nor_is_anybody_twice(asking):
    judge = asking.person("invited", Role.JUDGE, user=None)
    assert signed_in(UserFactory()).post(invitation_url(judge)).status_code == 302
    browser, (join, _operation) = signed_in(asking.stranger), way_in(asking, "team")
    browser.post(REGISTER, {"consents": [RULES, NEWS]})
    assert (RULES in body(browser.get(join)), browser.post(join).status_code) == (False, 302)
    assert Consent.objects.count() == 3


def test_the_next_holder_of_a_place_answers_for_themselves(asking):
    Api(asking.participant).put(OWN, {"consents": [RULES, NEWS]})
    place = reset_place(asking.access(asking.organizer), person_id="participant")
    browser, link = signed_in(asking.stranger), invitation_url(place)
    assert browser.post(link).status_code == 400
    browser.post(link, {"consents": [RULES]})
    assert dict(answers(asking.stranger)) == {RULES: True, NEWS: False, PHOTOS: False}


def test_whoever_is_in_already_is_led_to_a_required_box_but_can_still_save(asking):
    browser, entry = signed_in(asking.participant), "/events/hack/entry/"
    assert browser.get(entry)["Location"] == PAGE
    assert browser.post(entry, {"action": "autosave"}).status_code == 200
    browser.post(PAGE, {"consents": [RULES]})
    assert browser.get(entry).status_code == 200
    organizer = asking.access(asking.organizer)
    update_event(organizer, changes={"required_consents": NEWS})
    assert "have not answered the new wording" in organizer.warnings[0]
    assert browser.get(entry)["Location"] == PAGE


def test_consent_is_taken_back_at_any_time_and_the_csv_has_the_whole_story(asking):
    api = Api(asking.participant)
    api.put(OWN, {"consents": [RULES, NEWS]})
    asking.change_event(archived_at=timezone.now())
    assert [api.put(OWN, {"consents": c}).status_code for c in ([], [RULES])] == [400, 204]
    sheet = body(Api(asking.organizer).get(f"{API}/consents.csv"))
    rows = list(csv.DictReader(sheet.splitlines()))
    assert [(row["name"], row["wording"], row["given"], row["latest"]) for row in rows] == [
        ("Participant", RULES, "True", "True"),
        ("Participant", NEWS, "True", "False"),
        ("Participant", PHOTOS, "False", "True"),
        ("Participant", NEWS, "False", "True"),
    ]
    times = Consent.objects.values_list("answered_at", flat=True)
    assert [row["answered_at"] for row in rows] == [at.isoformat() for at in times]


def test_the_answers_are_in_their_persons_data_and_go_with_the_account(asking):
    Api(asking.participant).put(OWN, {"consents": [RULES]})
    [place] = export_account(asking.participant.user)["places"]
    assert place["consents"] == list(Consent.objects.values("wording", "given", "answered_at"))
    assert len(place["consents"]) == 3
    erase_account(asking.participant.user, just_signed_in=True)
    assert not Consent.objects.exists()


def test_a_clone_has_the_whole_application_form(asking):
    asking.change_event(ask_tags="hidden")
    asking.event.questions.create(name="Plan", kind="file", max_megabytes=3, pdf_only=True)
    asking.event.questions.create(name="Amount", kind="number", maximum=500)
    organizer = asking.access(asking.organizer)
    copy = clone_event(organizer, slug="next", name="Next", submissions_close=timezone.now())
    assert (copy.ask_tags, copy.consent_boxes) == (
        "hidden",
        {RULES: True, NEWS: False, PHOTOS: False},
    )
    assert list(copy.questions.values_list("max_megabytes", "pdf_only", "maximum")) == [
        (3, True, None),
        (None, False, 500),
    ]
