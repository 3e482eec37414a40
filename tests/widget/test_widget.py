import pytest
from django.urls import reverse
from django.utils import timezone

from evenhand.results.services.publishing import reopen
from events.cache import clear_caches
from judging.services.runs import rank_round
from tests.certificates.helpers import publish_with_winner
from tests.isolation.routes import Targets, all_routes
from tests.world import API, Api, body, refusal, signed_in
from voting.models import Poll

WIDGET = "/events/hack/widget/"
RESULTS = f"{WIDGET}?show=results"


def may_be_framed(response):
    policy = response["Content-Security-Policy"]
    return "X-Frame-Options" not in response or "frame-ancestors 'none'" not in policy


def test_only_the_widget_may_be_framed(world, client):
    targets = Targets(world)
    framed = {
        route
        for route, parameters in all_routes().items()
        if route != "api:schema" and may_be_framed(client.get(targets.path(route, parameters)))
    }
    assert framed == {"widget"}
    page = client.get(WIDGET)
    assert "X-Frame-Options" not in page
    assert "frame-ancestors" not in page["Content-Security-Policy"]
    assert "default-src 'self'" in page["Content-Security-Policy"]


def test_the_gallery_is_paged_and_can_be_one_tracks(world, client):
    def titles(query):
        return [card[1] for card in client.get(f"{WIDGET}?{query}").context["page"]]

    assert titles("size=3&page=2") == ["Buoy"]
    assert titles("track=land") == ["Kite", "Loaf", "Mend"]


def test_an_organizer_sees_no_more_in_it_than_a_visitor(world):
    organizer = signed_in(world.organizer)
    world.change_event(blind_judging=True)
    page = organizer.get(WIDGET)
    assert "Kite" in body(page)
    assert "Team kite" not in body(page)
    assert (dict(page.cookies), page.get("Vary")) == ({}, "Accept-Language")
    world.open_submissions()
    assert "Kite" not in body(organizer.get(WIDGET))
    world.change_event(visibility="draft")
    draft, absent = organizer.get(WIDGET), organizer.get("/events/absent/widget/")
    assert (draft.status_code, draft.content) == (404, absent.content)
    assert may_be_framed(draft)


def test_results_show_once_published_and_say_when_they_are_reopened(world, client):
    organizer = world.access(world.organizer)
    rank_round(organizer, round_id="main")
    assert "Kite" not in body(client.get(RESULTS))
    publish_with_winner(world, world.kite)
    page, full = client.get(RESULTS), Api().get(f"{API}/results").json()
    assert [row["id"] for row in page.context["page"]] == [row["id"] for row in full["results"]]
    assert page.context["headline"] == full["headline"]
    assert "</span>Green</h2>" in body(page)
    assert "reopened" not in body(page)
    reopen(organizer, round_id="main", reason="A late review")
    assert "reopened judging" in body(client.get(RESULTS))


def test_a_vote_changes_nothing_in_it_but_to_name_a_published_winner(world, client):
    before = [client.get(path).content for path in (WIDGET, RESULTS)]
    poll = Poll.objects.create(event=world.event, mode="link", closes_at=timezone.now())
    world.event.ballots.create(choices={"buoy": 1})
    assert [client.get(path).content for path in (WIDGET, RESULTS)] == before
    outcome = poll.tallies.create(
        number=1, ballots=4321, voided=0, standings=[[1, "buoy", "Buoy", 4321, 4321, 1, 2]]
    )
    world.change_event(has_vote=True)
    clear_caches()
    prize = world.event.prizes.create(name="Crowd")
    outcome.wins.create(
        prize=prize, project=world.buoy, prize_name="Crowd", title="Buoy", narrow=True
    )
    assert "Team buoy" in body(client.get(RESULTS))
    assert "its lead could be chance" in body(client.get(RESULTS))
    assert "4321" not in body(client.get(RESULTS))


@pytest.mark.parametrize("query", ["show=votes", "size=49", "theme=<b>", "track=air"])
def test_a_wrong_option_is_named_inside_the_frame(world, client, query):
    page = client.get(f"{WIDGET}?{query}")
    assert (page.status_code, may_be_framed(page)) == (400, True)
    assert f"{query.partition('=')[0]}: " in body(page)
    assert "<b>" not in body(page)


def test_the_admin_and_the_api_give_the_same_escaped_line(world):
    world.change_event(name='"><script>')
    lines = Api().get(f"{API}/widget?show=results&theme=dark&size=12").json()
    assert lines["iframe"] == (
        '<iframe src="http://127.0.0.1:8080/events/hack/widget/?show=results&amp;theme=dark" '
        'title="&quot;&gt;&lt;script&gt;" width="100%" height="640"></iframe>'
    )
    page = signed_in(world.organizer).get("/admin/event/hack/widget/?show=results&theme=dark")
    assert page.context["lines"]._asdict() == lines
    assert refusal(Api().get(f"{API}/widget?size=0")) == (400, "invalid")


def test_its_address_can_set_its_language_without_a_cookie(world, client):
    page = client.get(reverse("widget", args=["hack"]), {"lang": "fr"})
    assert ("Ouvrir la galerie" in page.text, dict(page.cookies)) == (True, {})
