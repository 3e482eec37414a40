"""The checklist and the tabs, which lead an organizer from one feature to the next."""

import re
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from events.models import Role
from judging.floor.models import Table
from tests.factories import make_review
from tests.voting.polling import open_vote
from tests.world import API, ROUND, Api, confirmed, signed_in

HOME = "/admin/event/hack/"


def current_tabs(page):
    masthead = page.text.partition("</header>")[0]
    return re.findall(r'aria-current="(?:page|true)">([^<]+)<', masthead)


def next_stages(world):
    page = signed_in(world.organizer).get(HOME)
    return re.findall(r'<li class="card next">\s*<div>\s*<h2>([^<]+)</h2>', page.text)


@pytest.mark.parametrize(
    ("path", "tab", "title"),
    [
        (HOME, "Overview/Checklist", "Overview"),
        (f"{HOME}export/", "Overview/Checklist", "Export"),
        (f"{HOME}invite/", "Set up/People", "Invite judges from a file"),
        (f"{HOME}eligibility/", "Entries/Projects", "Eligibility"),
        (f"{HOME}imports/", "Entries/Import", "Import a file"),
        (f"{HOME}rounds/main/rubric/", "Judging/Rounds", "Rubric"),
        (f"{HOME}comments/", "Judging/Community", "Comments"),
        (f"{HOME}widget/", "Awards/Share", "Widget"),
        ("/admin/events/track/?event=hack", "Set up/Tracks", "Tracks"),
        ("/admin/events/prize/?event=hack", "Prizes/All prizes", "Prizes"),
        ("/admin/judging/review/?event=hack", "Judging/Reviews", "Reviews"),
        ("/admin/judging/exclusion/?event=hack", "Judging/Rounds", "Exclusions"),
    ],
)
def test_a_page_stands_under_one_tab_and_is_named_in_its_title(world, path, tab, title):
    page = signed_in(world.organizer).get(path)
    assert current_tabs(page) == tab.split("/")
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


def test_prize_odds_are_for_the_overall_prizes_unless_other_places_are_set(world):
    api = Api(world.organizer)

    def places():
        run = api.get(f"{ROUND}/runs/{api.post(f'{ROUND}/runs').json()['number']}").json()
        chances = sum(row["p_top"] or 0 for row in run["report"]["projects"])
        assert api.get(ROUND).json()["places"] == round(chances)
        return round(chances)

    for project in (world.mend, world.buoy):
        make_review(world.round, world.peer, project, [3, 3, 2])
    assert places() == 3
    api.post(f"{API}/prizes", {"name": "Best", "places": 2})
    api.post(f"{API}/prizes", {"name": "Best on land", "kind": "track", "track": "land"})
    assert places() == 2
    api.patch(ROUND, {"places": 1})
    assert places() == 1
    api.patch(ROUND, {"places": None})
    assert places() == 2


def test_eligibility_stays_open_while_a_case_does(world):
    assert "cases need a look" in signed_in(world.organizer).get(HOME).text


def test_a_ranking_of_nothing_is_not_offered_for_publishing(world):
    browser = signed_in(world.organizer)
    assert "Go on to the awards" in browser.post(f"{HOME}rounds/main/rank/", follow=True).text
    world.round.reviews.submitted().update(state="draft")
    page = browser.post(f"{HOME}rounds/main/rank/", follow=True).text
    assert "nothing to publish yet" in page
    assert "Go on to the awards" not in page


def test_a_winners_page_names_its_prize_while_the_results_stand(world):
    api, page = Api(world.organizer), "/events/hack/projects/kite/"
    prize = api.post(f"{API}/prizes", {"name": "Golden Gull"}).json()["id"]
    api.post(f"{ROUND}/runs")
    api.put(f"{ROUND}/runs/1/awards/{prize}", {"chosen": ["kite"], "reason": "The panel met."})
    assert "Golden Gull" not in signed_in(None).get(page).text
    assert api.post(f"{ROUND}/runs/1/publish").status_code < 300
    assert "Golden Gull" in signed_in(None).get(page).text
    assert "Golden Gull" not in signed_in(None).get("/events/hack/projects/loaf/").text
    api.post(f"{ROUND}/reopen", {"reason": "A late review"})
    assert "Golden Gull" not in signed_in(None).get(page).text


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
    assert sentence in render_to_string("results/scorecard.html", {"cards": [card]})


def test_published_results_name_their_method_and_link_straight_to_projects(world):
    api = Api(world.organizer)
    api.post(f"{ROUND}/runs/{api.post(f'{ROUND}/runs').json()['number']}/publish")
    browser = signed_in(world.participant)
    page = browser.get("/events/hack/results/").text
    assert "generous judges, from 5 submitted reviews" in page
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


@pytest.mark.parametrize(
    ("paper", "back"),
    [
        ("sponsor_cards", "awards/sponsors/"),
        ("ceremony_script", "awards/"),
        ("printed_badges", "badges/"),
        ("table_cards", "tables/"),
    ],
)
def test_a_page_to_print_leads_back(world, paper, back):
    page = signed_in(world.organizer).get(reverse(f"admin:{paper}", args=["hack"]))
    assert f'<a href="{HOME}{back}">← Back</a>' in page.text


def test_going_back_to_what_was_deleted_reads_like_any_row_out_of_reach(world):
    client, prize = signed_in(world.organizer), world.event.prizes.create(name="Spare")
    foreign = world.other_event.prizes.create(name="Theirs")
    confirmed(client, f"/admin/events/prize/{prize.pk}/delete/")
    for key in (prize.pk, foreign.pk):
        page = client.get(f"/admin/events/prize/{key}/change/")
        assert page.status_code == 403
        assert "This has been deleted, or it is not yours to manage." in page.text
    assert "No access" in signed_in(world.judge).get(HOME).text


def test_a_ranking_without_reviews_says_so_once(world):
    world.round.reviews.all().delete()
    Api(world.organizer).post(f"{ROUND}/runs")
    page = signed_in(world.organizer).get(f"{HOME}rounds/main/runs/1/")
    assert page.text.count("No project has enough reviews") == 1


@pytest.mark.parametrize("lone", [False, True])
def test_a_track_is_named_only_where_there_is_another(world, lone):
    world.event.tracks.filter(pk=world.land.pk).update(name="Dry land")
    if lone:
        world.event.projects.update(track=world.land)
        world.sea.delete()
    open_vote(world)
    Table.objects.create(project=world.kite, label="1")
    Api(world.organizer).post(f"{ROUND}/runs")
    public = ["", "projects/", "projects/kite/", "widget/", "vote/"]
    pages = {
        world.participant: [f"/events/hack/{path}" for path in public],
        world.judge: ["/events/hack/judge/", "/events/hack/judge/main/kite/"],
        world.organizer: [
            f"{HOME}rounds/main/runs/1/",
            reverse("admin:tables", args=["hack"]),
            reverse("admin:table_cards", args=["hack"]),
        ],
    }
    for who, paths in pages.items():
        for path in paths:
            page = signed_in(who).get(path)
            assert (path, page.status_code, "Dry land" in page.text) == (path, 200, not lone)
