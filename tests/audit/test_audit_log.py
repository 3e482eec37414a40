import csv
import hashlib
import io
import json
from datetime import UTC, datetime

from audit.actions import ACTIONS
from audit.models import Chain, Entry
from audit.verification import first_break
from evenhand.audit_log.admin import TopicFilter
from evenhand.audit_log.sentences import describe
from events.models import Person
from tests.world import API, FULL_MARKS, ROUND, Api, body, signed_in


def busy_day(world):
    organizer = Api(world.organizer)
    Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS, "comment": "Ask Noor"})
    Api(world.peer).get(f"{API}/judges/judge/scores")
    Api(world.stranger).get(f"{API}/scores")
    organizer.patch(f"{API}/people/peer", {"tracks": ["sea"], "name": "Noor Quist"})
    organizer.post(f"{ROUND}/exclusions", {"judge": "peer", "reason": "Noor is a mentor"})
    return organizer


def listed(world, query):
    page = signed_in(world.organizer).get(f"/admin/audit/entry/?event=hack&{query}")
    return [entry.number for entry in page.context["cl"].result_list]


def test_organizers_read_sentences(world):
    sentences = [row["sentence"] for row in busy_day(world).get(f"{API}/audit").json()["results"]]
    assert sentences == [
        "Judge submitted a review of Mend: execution 4, impact 5, originality 3.",
        f"Noor Quist was refused (forbidden): “GET {API}/judges/judge/scores”",
        f"An account outside this event ({str(world.stranger.uid)[:8]}) was refused (forbidden): "
        f"“GET {API}/scores”",
        "Organizer changed the details of Noor Quist: name.",
        "Organizer took the track Land from Noor Quist.",
        "Organizer gave Noor Quist the track Sea.",
        "Organizer excluded all reviews by Noor Quist: “Noor is a mentor”",
    ]
    assert sentences[0] in body(signed_in(world.organizer).get("/admin/audit/entry/?event=hack"))


def test_the_log_filters_by_topic_person_and_project(world):
    busy_day(world)
    assert listed(world, "topic=request") == [3, 2]
    assert listed(world, "q=quist") == [7, 6, 5, 4, 2]
    assert listed(world, "q=mend&hours=1") == [1]


def test_the_csv_has_the_sentences_and_can_be_checked_by_itself(world, monkeypatch):
    monkeypatch.setattr("evenhand.audit_log.sentences.BATCH_SIZE", 3)
    organizer = busy_day(world)
    rows = list(csv.DictReader(io.StringIO(body(organizer.get(f"{API}/audit.csv")))))
    listed = organizer.get(f"{API}/audit").json()["results"]
    assert [row["sentence"] for row in rows] == [entry["sentence"] for entry in listed]
    head = rows[0]["previous"]
    for row in rows:
        hashed = [row["chain"], int(row["number"]), row["at"], row["actor"], row["action"]]
        text = json.dumps([*hashed, json.loads(row["data"])], separators=(",", ":"))
        head = hashlib.sha256((head + text).encode()).hexdigest()
    assert head == Chain.objects.get(key=world.event.chain).head


def test_the_csv_takes_the_logs_filters_and_each_admin_list_links_to_its_own(world):
    refused = body(busy_day(world).get(f"{API}/audit.csv?action=request.refused&after=2"))
    assert [line.split(",")[0] for line in refused.splitlines()] == ["number", "3"]
    admin = signed_in(world.admin)
    assert f'"{API}/audit.csv"' in body(admin.get("/admin/audit/entry/?event=hack"))
    assert '"/api/v1/audit.csv"' in body(admin.get("/admin/portal/siteentry/"))
    assert "issued an API token" in body(admin.get("/api/v1/audit.csv"))


def test_every_action_falls_under_a_topic():
    words = {word for topic in TopicFilter.topics for word in topic.split()}
    assert {code.partition(".")[0] for code in ACTIONS} == words


def test_no_personal_detail_is_hashed_so_a_person_can_be_erased(world):
    organizer = busy_day(world)
    hashed = json.dumps(list(Entry.objects.values_list("actor", "action", "data")))
    assert "Noor" not in hashed
    assert "@" not in hashed
    world.peer.user.delete()
    Person.objects.filter(pk=world.peer.pk).update(name="", email="")
    assert [first_break(chain) for chain in Chain.objects.all()] == [None, None]
    assert "Quist" not in body(organizer.get(f"{API}/audit"))


def test_a_time_in_a_sentence_is_in_the_events_zone(world):
    api = Api(world.organizer)
    world.change_event(submissions_close=datetime(2030, 1, 1, 16, tzinfo=UTC))
    api.patch(API, {"submissions_close": "2030-07-01T16:00:00Z"})
    entry = Entry.objects.filter(data__has_key="new").get()
    assert entry.data["new"] == "2030-07-01 16:00:00 UTC"
    assert describe([entry], world.event)[entry.pk] == (
        "Organizer moved the deadline from 2030-01-01 17:00:00 CET to 2030-07-01 18:00:00 CEST."
    )
