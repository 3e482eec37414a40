import html
import re

import pytest

from judging.floor.models import Table
from tests.results.panel import Panel, winners
from tests.world import API, Api, body, refusal


class Sponsor(Api):
    def __init__(self, token):
        super().__init__()
        self.path, self.page = f"/api/v1/sponsors/{token}", f"/sponsors/{token}/"

    def choose(self, *winners, reserves=()):
        return self.put(f"{self.path}/choice", {"winners": winners, "reserves": reserves})

    def entrants(self):
        return self.get(f"{self.path}/entrants").json()["results"]


@pytest.fixture
def panel(world):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first")
    panel.prizes("maps", "green", kind="opt_in")
    world.event.prizes.get(external_id="maps").projects.set([world.kite, world.loaf, world.mend])
    return panel


@pytest.fixture
def sponsor(panel):
    return Sponsor(panel.api.post(f"{API}/prizes/maps/sponsor-link").json()["token"])


def test_one_step_makes_every_missing_link_and_leaves_those_prizes_to_people(world, panel):
    assert [panel.api.post(f"{API}/sponsor-links").json()["count"] for _ in "12"] == [2, 0]
    panel.rank()
    assert panel.outcome("state") == {"first": "decided", "maps": "undecided", "green": "undecided"}
    links = Api(world.organizer, scope="read").get(f"{API}/sponsor-links").json()["results"]
    assert links == [{"prize": id, "url": None, "token": None} for id in ("maps", "green")]


def test_a_sponsor_sees_their_own_entrants_by_table_and_nothing_else(world, sponsor):
    world.change_event(blind_judging=True, entries_visibility="judges", visibility="draft")
    for project, label in [(world.kite, "10"), (world.loaf, "9"), (world.mend, "11")]:
        Table.objects.create(project=project, label=label)
    assert [(row["id"], row["team"]) for row in sponsor.entrants()] == [
        *(("loaf", ""), ("kite", ""), ("mend", ""))
    ]
    assert "Buoy" not in body(sponsor.get(sponsor.page))
    assert refusal(sponsor.get(f"{API}/projects")) == refusal(Api().get(f"{API}/projects"))
    real, invented = (sponsor.choose(id).json() for id in ("buoy", "invented"))
    assert (real["status"], real) == (400, invented)
    world.open_submissions()
    assert sponsor.entrants() == []


def test_a_reserve_takes_over_without_the_sponsor_learning_of_another_prize(world, panel, sponsor):
    world.change_event(max_prizes_per_team=1)
    panel.rank()
    assert sponsor.choose("kite", reserves=["mend", "loaf"]).status_code == 204
    assert sponsor.get(sponsor.path).json()["choice"]["winners"] == ["kite"]
    assert panel.outcome()["maps"] == ["mend"]
    panel.disqualify("mend")
    panel.rank()
    panel.publish()
    assert winners() == [("first", "kite"), ("maps", "loaf")]
    assert refusal(sponsor.choose("loaf")) == (403, "choice_closed")


def test_a_sponsor_can_change_their_mind_until_the_organizers_decide(panel, sponsor):
    sponsor.choose("kite")
    sponsor.choose("loaf")
    assert panel.outcome()["maps"] == ["loaf"]
    panel.decide("maps", "mend")
    assert refusal(sponsor.choose("kite")) == (403, "choice_closed")
    assert sponsor.get(sponsor.path).json()["choice"] is None


@pytest.mark.parametrize(
    ("winners", "reserves"), [(["kite", "loaf"], []), ([], ["kite"]), (["kite"], ["kite"])]
)
def test_a_choice_that_does_not_fit_the_prize_is_refused(sponsor, winners, reserves):
    assert refusal(sponsor.choose(*winners, reserves=reserves)) == (400, "invalid")


def test_two_colleagues_on_one_link_keep_each_others_notes_and_choice(sponsor, client):
    shown = client.get(sponsor.page).context["form"]
    stale = {f"{prefix}{field.name}": "" for field in shown for prefix in ("", "initial-")}
    client.post(sponsor.page, stale | {"note-kite": "Fast", "winners-1": "kite"})
    client.post(sponsor.page, stale | {"note-loaf": "Tasty"})
    assert [row["note"] for row in sponsor.entrants()] == ["Fast", "Tasty", ""]
    assert sponsor.get(sponsor.path).json()["choice"] == {"winners": ["kite"], "reserves": []}


def test_a_new_link_cancels_the_old_one_and_keeps_the_notes(panel, sponsor):
    sponsor.put(f"{sponsor.path}/entrants/kite", {"note": "Fast"})
    renewed = Sponsor(panel.api.post(f"{API}/prizes/maps/sponsor-link").json()["token"])
    assert sponsor.choose("kite").json() == Sponsor("forged").choose("kite").json()
    assert renewed.entrants()[0]["note"] == "Fast"


@pytest.mark.parametrize(
    ("settings", "is_linked"),
    [({}, True), ({"visibility": "draft"}, False), ({"entries_visibility": "participants"}, False)],
)
def test_an_entrant_links_to_its_page_if_the_sponsor_may_open_it(
    world, sponsor, client, settings, is_linked
):
    world.change_event(**settings)
    page = "/events/hack/projects/kite/"
    assert (f'href="{page}"' in body(client.get(sponsor.page))) == is_linked
    assert (client.get(page).status_code == 200) == is_linked


def test_a_sponsor_still_sees_their_choice_once_it_is_closed(panel, sponsor, client):
    sponsor.choose("loaf", reserves=["mend"])
    panel.rank()
    panel.publish()
    shown = re.findall("<dt>(.*?)</dt><dd.*?>(.*?)</dd>", body(client.get(sponsor.page)))
    assert shown == [("Winner", "Loaf"), ("Reserve 1", "Mend")]


@pytest.mark.parametrize(
    ("overruled", "says"), [(False, "The sponsor's choice."), (True, "The panel's decision.")]
)
def test_the_results_say_whether_the_sponsor_chose(world, panel, sponsor, client, overruled, says):
    world.event.prizes.filter(external_id="maps").update(sponsor="Tern")
    sponsor.choose("loaf")
    if overruled:
        panel.decide("maps", "mend")
    panel.publish()
    page = " ".join(html.unescape(client.get("/events/hack/results/").text).split())
    assert f"A prize from Tern. {says} </p>" in page
    awards = {award["prize"]: award for award in Api().get(f"{API}/awards").json()["results"]}
    assert (awards["maps"]["basis"], awards["maps"]["by_sponsor"]) == ("panel", not overruled)
