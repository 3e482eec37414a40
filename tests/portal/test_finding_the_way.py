"""The checklist and the tabs, which lead an organizer from one feature to the next."""

import re
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from events.models import Prize, Role
from tests.world import API, ROUND, Api, signed_in

HOME = "/admin/event/hack/"


def current_tabs(page):
    masthead = page.text.partition("</header>")[0]
    return re.findall(r'aria-current="page">([^<]+)<', masthead)


def next_stages(world):
    page = signed_in(world.organizer).get(HOME)
    return re.findall(r'<li class="card next">\s*<div>\s*<h2>([^<]+)</h2>', page.text)


@pytest.mark.parametrize(
    ("path", "tab", "title"),
    [
        (HOME, "Overview", "Overview"),
        (f"{HOME}export/", "Overview", "Export"),
        (f"{HOME}invite/", "People", "Invite judges from a file"),
        (f"{HOME}eligibility/", "Projects", "Eligibility"),
        (f"{HOME}rounds/main/rubric/", "Judging", "Rubric"),
        (f"{HOME}comments/", "Community", "Comments"),
        (f"{HOME}widget/", "Share", "Widget"),
        ("/admin/events/track/?event=hack", "Tracks", "Tracks"),
        ("/admin/judging/review/?event=hack", "Reviews", "Reviews"),
        ("/admin/judging/exclusion/?event=hack", "Judging", "Exclusions"),
    ],
)
def test_a_page_stands_under_one_tab_and_is_named_in_its_title(world, path, tab, title):
    page = signed_in(world.organizer).get(path)
    assert current_tabs(page) == [tab]
    assert f"<title>{title} · Harbour Hack</title>" in page.text


def test_the_checklist_goes_on_to_the_vote_and_the_certificates(world):
    api = Api(world.organizer)
    closing = timezone.now() + timedelta(hours=1)
    assert api.put(f"{API}/vote", {"mode": "link", "closes_at": closing}).status_code < 300
    number = api.post(f"{ROUND}/runs").json()["number"]
    assert api.post(f"{ROUND}/runs/{number}/publish").status_code < 300
    assert next_stages(world) == ["Community vote"]

    api.patch(f"{API}/vote", {"closes_at": timezone.now()})
    assert "Nobody sees its result until" in signed_in(world.organizer).get(HOME).text
    assert api.post(f"{API}/vote/publish").status_code < 300
    assert next_stages(world) == ["Share"]


def test_prize_places_that_differ_from_the_prizes_are_pointed_out(world):
    browser = signed_in(world.organizer)
    Prize.objects.create(event=world.event, name="Best", kind=Prize.Kind.OVERALL, places=2)
    assert "have 2 winners, but prize odds will be for the top 3" in browser.get(HOME).text
    world.change_round(places=2)
    assert "prize odds will be" not in browser.get(HOME).text


@pytest.mark.parametrize("has_mail", [False, True])
def test_mailing_invitations_is_offered_only_with_a_mail_server(world, settings, has_mail):
    settings.MAIL_CONFIGURED = has_mail
    page = signed_in(world.organizer).get("/admin/events/person/?event=hack")
    assert ("Mail their invitation links" in page.text) == has_mail
    assert f'href="{HOME}invite/"' in page.text


@pytest.mark.parametrize(
    ("low", "high", "sentence"),
    [(1, 1, "would very likely rank 1."), (1, 3, "could rank anywhere from 1 to 3.")],
)
def test_a_scorecard_gives_a_range_only_where_there_is_one(low, high, sentence):
    card = {"standing": {"rank": 1, "rank_low": low, "rank_high": high}, "out_of": 7}
    assert sentence in render_to_string("portal/scorecard.html", {"cards": [card]})


def test_published_results_name_their_method_and_link_straight_to_projects(world):
    api = Api(world.organizer)
    api.post(f"{ROUND}/runs/{api.post(f'{ROUND}/runs').json()['number']}/publish")
    browser = signed_in(world.participant)
    page = browser.get("/events/hack/results/").text
    assert "Joint model, from 5 submitted reviews" in page
    assert 'href="/events/hack/projects/kite/"' in page
    assert 'href="/events/hack/scorecard/"' in browser.get("/events/hack/team/").text


def test_the_checklist_counts_judges_and_participants_apart(world):
    world.person("awaited", Role.JUDGE, user=None)
    page = signed_in(world.organizer).get(HOME).text
    assert "4 invited, 3 joined." in page
    assert "2 participants." in page


def test_a_receipt_invites_more_editing_only_until_the_deadline(world):
    browser, receipt = signed_in(world.participant), "/events/hack/projects/kite/versions/1/"
    assert "Keep editing" not in browser.get(receipt).text
    world.open_submissions()
    assert "Keep editing" in browser.get(receipt).text
