"""A hidden entry and a hidden rank reach their audience, and nobody else by any way."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from events.access import Access
from events.services.events import update_event
from judging.floor.badges import token_of
from submissions.selectors.projects import PICTURE_PASS_LIFE
from submissions.services.eligibility import create_ruling
from tests.isolation.planted import AUDIENCES, ENTRY, ID, RANK, Planted, with_marked_rank
from tests.isolation.routes import all_routes
from tests.isolation.test_matrix import slow_except
from tests.results.panel import RESULTS, Panel
from tests.voting.polling import BALLOT, PAGE, PASSES, VOTE, cast, holder, open_vote
from tests.world import API, ROUND, Api, body, refusal, signed_in

SEE_ALL_ENTRIES = {
    "public": AUDIENCES,
    "participants": AUDIENCES - {"visitor", "stranger"},
    "judges": set(),
}
SCORECARDS = {"scorecard", "api:scorecards"}


@pytest.fixture
def planted(world, monkeypatch, settings):
    settings.MAIL_CONFIGURED = True
    monkeypatch.setattr("judging.services.runs.fit_and_analyse", with_marked_rank)
    return Planted(world)


def finders(planted, only=""):
    """Who finds the entry, who its rank, and which links lead to a refusal."""
    found = {role: planted.search(role, only) for role in AUDIENCES}
    who = ({role for role in found if found[role][what]} for what in ["entry", "rank"])
    return *who, {(role, link) for role in found for link in found[role]["dead link"]}


@pytest.mark.parametrize("entries", slow_except("judges", SEE_ALL_ENTRIES))
@pytest.mark.parametrize("detail", slow_except("all", ["winners", "leaders", "all"]))
def test_each_audience_finds_what_the_settings_give_it_and_no_more(planted, entries, detail):
    planted.search("visitor", "^(?!api)")  # Fills the caches while everything is public.
    planted.choose(entries_visibility=entries, results_detail=detail, teams_see_rank=False)
    entry = SEE_ALL_ENTRIES[entries] | {"owner", "judge"}
    rank = SEE_ALL_ENTRIES[entries] if detail == "all" else set()
    # The vote is for accounts.
    assert finders(planted, "ballot") == (SEE_ALL_ENTRIES[entries] - {"visitor"}, set(), set())
    planted.publish_the_vote()
    assert finders(planted) == (entry, rank, set())


def test_the_search_finds_every_leak_once_the_rule_is_switched_off(planted, monkeypatch):
    planted.choose(entries_visibility="judges", results_detail="winners")
    monkeypatch.setattr(Access, "sees_entries", True)
    monkeypatch.setattr(Access, "results_detail", "all")
    assert {"ballot", "api:ballot_projects"} <= planted.search("stranger", "ballot")["entry"]
    planted.publish_the_vote()
    found = planted.search("visitor")
    assert found["rank"] == {
        *("results", "vote_results", "widget"),
        *("api:results", "api:results_csv", "api:tally", "api:tally_csv"),
    }
    assert found["entry"] - found["rank"] == {
        *("gallery", "project", "image", "file", "api:file", "comments", "certificate"),
        *("api:projects", "api:project", "api:comments"),
        *("api:certificate", "api:certificate_record"),
    }


def test_a_team_alone_is_told_its_rank(planted):
    planted.choose(entries_visibility="judges", results_detail="winners", teams_see_rank=True)
    assert planted.search("owner")["rank"] == SCORECARDS
    assert planted.search("participant")["rank"] == set()


def test_mail_and_webhooks_carry_neither_the_entry_nor_its_rank(planted):
    planted.publish_the_vote()
    mails, messages = planted.mail_to_others(), planted.webhook_messages()
    assert any("Congratulations on First" in text for text in mails)
    assert any("results.published" in text for text in messages)
    # A message names a project by its id, which opens nothing.
    texts = [*mails, *(text.replace(f'"{ID}"', "") for text in messages)]
    assert [text for text in texts if ENTRY.search(text) or re.search(rf"\b{RANK}\b", text)] == []


@pytest.mark.parametrize("role", ["visitor", "participant", "sea_judge"])
def test_a_hidden_id_and_an_invented_one_get_the_same_bytes(planted, role):
    planted.choose(entries_visibility="judges")
    alike = {}
    for route, parameters in all_routes().items():
        for name in {"project_id", "image_id", "sha256"} & set(parameters):
            for method in ["GET", "POST", "PUT", "DELETE"]:
                paths = (planted.targets.path(route, parameters, made) for made in [None, name])
                real, invented = (planted.visit(role, path, method) for path in paths)
                alike[method, route] = real.comparable == invented.comparable
    assert len(alike) > 40
    assert [request for request, same in alike.items() if not same] == []


def test_winners_are_named_to_everybody(planted):
    planted.choose(entries_visibility="judges", results_detail="winners")
    code = planted.world.participant.certificates.filter(kind="winner", ending="").first().code
    for path in [
        "/events/hack/results/",
        planted.targets.path("widget", ["slug"]) + "?show=results",
        f"{API}/awards",
        f"/api/v1/certificates/{code}",
    ]:
        assert "Kite" in planted.visit("visitor", path).text, path


def test_a_badge_opens_an_entrys_pictures_for_a_while_and_no_others(planted, monkeypatch):
    planted.choose(entries_visibility="judges")
    world = planted.world
    world.judge.walks.update(offered=[world.event.projects.get(external_id=ID).pk])
    badge = {"Authorization": f"Badge {token_of(world.event.badges.get(judge=world.judge))}"}
    page = Client().get(f"{ROUND}/floor/entries/{ID}", headers=badge).json()["html"]
    address = re.search(r'<img src="([^"]*small.webp[^"]*)', page)[1]
    another = world.kite.team.images.get().external_id
    # A phone that has only a badge asks for pictures as a visitor.
    assert [
        planted.visit("visitor", path).status
        for path in [address, address[:-1], address.replace(planted.picture, another)]
    ] == [200, 404, 404]
    later = timezone.now() + PICTURE_PASS_LIFE
    monkeypatch.setattr("time.time", lambda: later.timestamp() + 1)
    assert planted.visit("visitor", address).status == 404


def test_a_team_is_not_told_which_hidden_entry_its_own_was_compared_with(world):
    organizer, page = world.access(world.organizer), signed_in(world.participant)
    create_ruling(organizer, project_id="kite", other_id="loaf", kind="keep", reason="Unrelated")
    assert "Loaf" in body(page.get("/events/hack/team/"))
    world.change_event(entries_visibility="judges")
    assert "Loaf" not in body(page.get("/events/hack/team/"))


@pytest.mark.parametrize(
    ("entries", "mode", "status"),
    [
        ("participants", "participants", 200),
        ("participants", "link", 400),
        ("judges", "participants", 400),
    ],
)
def test_a_vote_cannot_be_set_up_for_people_who_do_not_see_the_entries(
    world, entries, mode, status
):
    open_vote(world)
    world.change_event(entries_visibility=entries)
    response = Api(world.organizer).patch(VOTE, {"mode": mode})
    assert response.status_code == status
    assert ("change who sees the entries" in body(response)) == (status == 400)


def test_hiding_the_entries_shuts_outsiders_out_of_a_running_vote_and_says_so(world):
    open_vote(world, "link")
    voter = holder(Api().post(PASSES).json()["ballot_pass"])
    cast(voter, kite=1)
    organizer = signed_in(world.organizer)
    world.change_event(entries_visibility="participants")
    answers = [voter.get(BALLOT), cast(voter, loaf=1), cast(voter, made_up=1), voter.post(PASSES)]
    assert [refusal(answer) for answer in answers] == [(401, "entries_hidden")] * 4
    assert "Only those who see the entries can vote" in body(signed_in(None).get(PAGE))
    assert cast(Api(world.participant), loaf=1).status_code == 200
    assert world.event.ballots.count() == 2
    assert "outsiders cannot vote" in body(organizer.get("/admin/event/hack/vote/"))


@pytest.mark.parametrize(
    ("before", "change", "warning"),
    [
        ("judges", {"entries_visibility": "public"}, "Everybody who can see the event"),
        ("judges", {"entries_visibility": "participants"}, "Every participant and judge"),
        ("public", {"entries_visibility": "participants"}, "A ballot lists the entries"),
        ("public", {"results_detail": "all"}, "More ranks become visible"),
    ],
)
def test_an_organizer_is_told_who_gains_or_loses_sight(world, before, change, warning):
    open_vote(world)
    world.change_event(entries_visibility=before, results_detail="leaders")
    organizer = world.access(world.organizer)
    update_event(organizer, changes=change)
    assert [text[: len(warning)] for text in organizer.warnings] == [warning]


@pytest.mark.parametrize(
    ("entries", "detail", "named"),
    [("public", "leaders", True), ("public", "winners", False), ("participants", "all", False)],
)
def test_finalists_are_named_with_the_leaders_and_never_by_their_round(
    world, entries, detail, named
):
    panel = Panel(world, kite=5, buoy=3, loaf=2, mend=1)
    panel.prizes("first")
    final = panel.final(["first"], kite=5, mend=3)
    world.change_event(entries_visibility=entries, results_detail=detail)
    panel.publish_round()
    assert ("Mend" in body(Api().get(RESULTS))) == named
    for path in ["/events/hack/", f"{API}/rounds", f"{API}/rounds/{final}"]:
        assert not re.search(r"\bmend\b", body(Api().get(path)), re.IGNORECASE), path


@pytest.mark.parametrize(("prize_at_sea", "shown"), [(False, []), (True, ["buoy"])])
def test_a_tracks_leaders_are_those_near_some_prize(world, prize_at_sea, shown):
    panel = Panel(world, kite=5, loaf=3, mend=2, buoy=1)
    panel.prizes("first")
    panel.prizes(*["sea"] * prize_at_sea, kind="track", track=world.sea)
    world.change_event(results_detail="leaders")
    panel.publish()
    land, sea = (Api().get(f"{API}/results?track={track}").json() for track in ["land", "sea"])
    assert [[row["id"] for row in each["results"]] for each in (land, sea)] == [["kite"], shown]
    assert ("Buoy" in sea["headline"]) == prize_at_sea
