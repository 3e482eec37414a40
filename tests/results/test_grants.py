"""What everybody is told of a budget, before and after a correction."""

import csv
import json
import re
from decimal import Decimal

import pytest

from audit.models import Entry
from evenhand.audit_log.sentences import describe
from evenhand.results.models import Award, Decision
from evenhand.results.selectors import published_results
from events.access import Access
from events.web.admin import jobs
from tests.archives.zips import elsewhere, export, restore
from tests.judging.test_large_events import when_done
from tests.results.panel import BOARD, RESULTS, Panel, ask_for, notices, winners
from tests.world import API, Api, World, agreed, body, signed_in

FUND, PAGE = f"{API}/prizes/fund", "/admin/event/hack/prizes/fund/funding/"
EVENT, SIGNATURE = "/events/hack/", "/events/hack/results/signature/"


@pytest.fixture
def panel(world):
    return with_budget(world, kite=4000, buoy=3500, loaf=3000, mend=2000)


def with_budget(world, **requests):
    """Kite gets all that it asks for and Buoy a part. Loaf waits, and Mend is declined."""
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    ask_for(world, **requests)
    panel.prizes("fund")
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "8000", "currency": "EUR"})
    panel.rank()
    decide(panel, {"kite": "4000", "buoy": "2500"}, "loaf")
    return panel


def decide(panel, funded, *waitlist):
    decision = {"funded": funded, "waitlist": waitlist, "reason": "As agreed"}
    assert panel.api.put(f"{FUND}/funding", decision).status_code == 204


def withdraw_kite(panel):
    panel.api.post(f"{API}/rulings", {"project": "kite", "kind": "withdraw", "reason": "Moved"})


def correct(panel):
    withdraw_kite(panel)
    panel.rank()
    decide(panel, {"buoy": "2500", "loaf": None})
    assert panel.publish(reason="Kite withdrew").status_code < 300


def words(user, path):
    return " ".join(re.sub("<[^>]*>", " ", body(signed_in(user).get(path))).split())


def answers(user):
    page = body(signed_in(user).get("/events/hack/scorecard/"))
    return [" ".join(text.split()) for text in re.findall(r"notice answer[^>]*>([^<]*)", page)]


def test_taking_a_decision_back_asks_with_what_was_typed(world, panel):
    client = signed_in(world.organizer)
    question = client.post(BOARD, {"action": "undo", "prize": "fund"})
    assert question.context["asked"].consequences == [
        "These lose their amounts, 6,500\xa0EUR in all (2): Buoy, Kite.",
        "The waiting list is deleted (1): Loaf.",
        "The reason is deleted: “As agreed”",
    ]
    assert Decision.objects.get().waitlist == ["loaf"]
    agreed(client, question)
    assert not Decision.objects.exists()


def test_a_lottery_asks_before_it_replaces_a_decision(world, panel):
    form = {"verdict-buoy": "lottery", "verdict-loaf": "lottery"}
    question = signed_in(world.organizer).post(PAGE, form)
    assert "The waiting list is deleted (1): Loaf." in question.context["asked"].consequences
    assert Decision.objects.exists()


def test_the_public_pages_give_totals_and_no_count_of_winners(world, panel):
    panel.prizes("merit", min_score=4.5, is_place=False)
    page = words(world.rival, EVENT)
    assert "Fund 8,000 EUR In all" in page
    assert "Merit For everybody who scores at least 4.50" in page
    assert "1 winner" not in page
    world.event.prizes.filter(external_id="merit").delete()
    panel.rank()
    panel.publish()
    assert "6,500 EUR in 2 grants" in words(world.rival, RESULTS)
    assert 'class="cover' not in body(signed_in(world.rival).get(RESULTS))


def test_the_amounts_are_in_every_record(world, panel):
    panel.publish()
    header, *rows = csv.reader(body(panel.api.get(f"{API}/awards.csv")).splitlines())
    assert header[-3:] == ["basis", "amount", "currency"]
    assert [row[-2:] for row in rows] == [["2500.00", "EUR"], ["4000.00", "EUR"]]
    listed = "Buoy (2,500 EUR), Kite (4,000 EUR)"
    assert f"6,500 of 8,000 EUR given {listed}" in words(world.organizer, BOARD)
    [line] = describe(Entry.objects.filter(action="results.decided"), world.event).values()
    assert f"gave Fund to {listed}" in line.replace("\xa0", " ")
    record = json.loads(panel.api.get(f"{API}/results/signature").json()["record"])
    grant = {"prize": "Fund", "project": "buoy", "title": "Buoy", "shared": False}
    assert record["awards"][0] == grant | {"amount": "2500.00", "currency": "EUR"}
    assert "Buoy · 2,500 EUR" in words(world.rival, SIGNATURE)


@pytest.mark.parametrize("change", [{"amount": Decimal(2501)}, {"amount": None}, {"currency": "$"}])
def test_a_stored_grant_that_was_changed_is_detected(world, panel, client, change):
    panel.publish()
    Award.objects.filter(project=world.buoy).update(**change)
    assert client.get(SIGNATURE).context["verdict"].validity == "rewritten"


def test_another_currency_takes_a_correction(world, panel, client):
    panel.publish()
    panel.api.put(f"{FUND}/budget", {"question": "amount", "total": "8000", "currency": "CHF"})
    assert notices() == ["outdated"]
    assert "6,500 EUR in 2 grants" in words(world.rival, RESULTS)
    assert client.get(SIGNATURE).context["verdict"].validity == "valid"
    panel.publish(reason="It was francs")
    assert "6,500 CHF in 2 grants" in words(world.rival, RESULTS)


def test_a_scorecard_gives_the_published_decision_and_no_later_one(world, panel):
    kite, loaf = world.participant, world.rival
    assert answers(loaf) == []
    panel.publish()
    assert (answers(kite)[0], answers(loaf)) == ("Funded: 4,000 EUR", ["On the waiting list"])

    decide(panel, {"kite": None, "buoy": "2500"})
    assert (answers(loaf), notices()) == (["On the waiting list"], [])
    panel.publish()  # No reason, as nothing public changes.
    assert answers(loaf) == ["Not funded"]
    assert "corrected" not in words(loaf, RESULTS)

    decide(panel, {"kite": None, "loaf": "2500"}, "mend")
    assert answers(loaf) == ["Not funded"]
    panel.publish(reason="A mistake")
    assert answers(loaf) == ["Funded: 2,500 of 3,000 EUR"]
    [card] = Api(loaf).get(f"{API}/my/scorecards").json()["results"]
    grant = {"verdict": "fund", "prize_name": "Fund", "amount": 2500, "currency": "EUR"}
    assert card["funding"] == [grant | {"requested": 3000}]


def test_a_withdrawn_grantee_is_not_called_funded(world, panel):
    panel.publish()
    withdraw_kite(panel)
    assert "Funded: 4,000 EUR" not in answers(world.participant)
    assert "still list 4,000 EUR" in words(world.participant, "/events/hack/scorecard/")
    correct(panel)
    assert "Kite Withdrawn Not funded Version 1, since replaced" in words(
        world.participant, "/events/hack/scorecard/"
    )
    assert answers(world.rival) == ["Funded: 3,000 EUR"]
    assert (
        body(signed_in(world.rival).get("/events/hack/scorecard/")).count("<summary>Version 1") == 1
    )
    assert "Last corrected:" in words(world.organizer, "/admin/event/hack/")


def test_an_archive_keeps_the_grants_and_who_waits(db):
    with elsewhere():
        panel = with_budget(World())
        panel.publish()
        data = export(panel.world.event)
    results = published_results(Access.for_operator(restore(data).event))
    assert [grant.amount_in_words for grant in results.prizes()] == ["2,500\xa0EUR", "4,000\xa0EUR"]
    assert results.waitlist() == {"loaf"}


def letters(user):
    found = Api(user).get(f"{API}/my/announcements").json()["results"]
    return [(letter["subject"], letter["outdated"]) for letter in found]


def test_a_letter_that_a_correction_made_untrue_says_so(world, panel):
    def write(audience, subject):
        panel.api.post(f"{API}/announcements", {"audience": audience, "subject": subject})

    panel.publish()
    decide(panel, {"kite": None, "buoy": "2500"}, "mend")  # Letters go by what is published.
    write("winners", "{project} is funded")
    write("waitlist", "{project} waits")
    assert letters(world.rival) == [("Loaf waits", False)]
    assert "since you wrote" not in words(world.organizer, BOARD)

    correct(panel)
    assert letters(world.participant) == [("Kite is funded", True)]
    assert letters(world.rival) == [("Loaf waits", True)]
    assert "is out of date: the outcome for your entry" in words(world.rival, EVENT)
    for page in (BOARD, RESULTS):
        assert "since you wrote to these (1): Team loaf." in words(world.organizer, page)
    assert "since you wrote" not in words(world.rival, RESULTS)

    write("winners", "{project} is funded")  # The same words, but no second click.
    assert letters(world.rival) == [("Loaf is funded", False), ("Loaf waits", True)]
    assert "since you wrote" not in words(world.organizer, BOARD)


@pytest.mark.parametrize(
    ("funded", "free"), [({"kite": None, "buoy": "2500"}, "5,500"), ({"kite": None}, "8,000")]
)
def test_the_board_says_what_a_withdrawal_frees(world, panel, funded, free):
    decide(panel, funded, "loaf")
    withdraw_kite(panel)
    page = words(world.organizer, BOARD)
    assert f"{free} EUR is free, and 1 request is on the waiting list. Decide the funding" in page
    assert ("rolls down" in page, "Decided" in page) == (False, False)
    assert (
        signed_in(world.organizer).get(PAGE).context["form"]["verdict-loaf"].initial == "waitlist"
    )


def test_what_is_left_follows_a_refused_form(world, panel):
    client = signed_in(world.organizer)
    assert client.get(PAGE).context["form"].left == 1500
    typed = {f"verdict-{id}": "fund" for id in ("kite", "buoy", "loaf")} | {"amount-buoy": "2000"}
    form = client.post(PAGE, typed).context["form"]
    assert (form.spent, form.over) == (9000, 1000)
    assert re.search(r"1\. Kite Participant \d\.\d\d 4,000", words(world.organizer, PAGE))


def test_a_budget_that_is_added_before_any_ranking_leads_back_to_the_prizes(world):
    ask_for(world)
    form = {"name": "Fund", "question": "amount", "total": "100"}
    page = signed_in(world.organizer).post("/admin/event/hack/budgets/add/", form, follow=True)
    assert page.redirect_chain == [("/admin/events/prize/?event=hack", 302)]
    assert "As many as 100 pays" in body(page)


def test_the_board_waits_for_a_large_rounds_ranking(world, monkeypatch):
    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 0)
    client = signed_in(world.organizer)
    started = client.post(BOARD, {"action": "rank"})
    assert "<progress" in body(client.get(started.url))
    page = when_done(client, started)
    assert (page.redirect_chain, "Ranking 1" in body(page)) == ([(BOARD, 302)], True)


@pytest.mark.parametrize("path", [BOARD, "/admin/event/hack/rounds/main/runs/1/publish/"])
def test_a_job_publishes_a_large_event(world, panel, monkeypatch, path):
    monkeypatch.setattr(jobs, "MOST_ROWS_INLINE", 0)
    client = signed_in(world.organizer)
    started = agreed(client, client.post(path, {"action": "publish"}))
    assert not Award.objects.exists()
    page = when_done(client, started)
    assert (page.request["PATH_INFO"], "published" in body(page)) == (RESULTS, True)
    assert winners() == [("fund", "buoy"), ("fund", "kite")]
