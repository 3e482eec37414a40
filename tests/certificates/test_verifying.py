import json
from base64 import b64decode

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from audit.models import Entry, Note
from audit.signatures import Signed, Unverified, key_id
from evenhand.certificates.models import Certificate
from evenhand.certificates.records import CERTIFICATE, read_record, verified_record
from tests.certificates.helpers import (
    STRANGER,
    command,
    issue,
    saved,
    signed_by_a_stranger,
    standing,
    verdict,
)
from tests.world import Api, body, refusal, signed_in

FACTS = {
    "format": "evenhand.certificate/1",
    "issuer": "https://hack.example",
    "signed_at": "2026-03-02T10:00:00+00:00",
    "event": "Harbour Hack",
    "event_uid": "7b0c7a0e-3a52-4d0c-9f55-0d6f0c1d2e3f",
    "held_on": "2026-03-01",
    "code": "abcdefghjkmnpqrstuvw",
    "kind": "judge",
    "name": "李明",
    "projects_judged": 12,
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a0-:T é\0", max_size=30),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


def upload(client, data):
    return client.post("/verify/", {"file": SimpleUploadedFile("record.json", data)})


@pytest.fixture
def record(award):
    return Api().get(f"/api/v1/certificates/{award.code}/record").json()


def test_a_record_verifies_with_the_published_key_and_none_of_our_code(record, client):
    key = load_pem_public_key(client.get("/verify/keys.pem").content)
    key.verify(b64decode(record["signature"]), record["record"].encode())
    said = json.loads(record["record"])
    assert [said[key] for key in ("name", "prize", "project", "team")] == [
        "Participant",
        "Green",
        "Kite",
        "Team kite",
    ]


def test_names_stay_text_and_the_page_is_kept_from_search_engines(world, published, client):
    world.event.people.filter(pk=world.rival.pk).update(name="<b>ليلى</b>")
    world.event.teams.update(name="<i>Team</i>")
    issue(world)
    page = client.get(world.rival.certificates.get().get_absolute_url())
    assert '<p class="name fit-100" dir="auto">&lt;b&gt;ليلى&lt;/b&gt;</p>' in body(page)
    assert "<i>" not in body(page)
    assert page["X-Robots-Tag"] == "noindex"


def test_a_code_is_found_however_it_is_typed(award, client):
    printed = client.get(award.get_absolute_url()).context["code"]
    for typed in [printed, f" {printed.replace('-', ' ')} ", f"{award.url}?utm=x"]:
        assert client.post("/verify/", {"code": typed}).url == award.get_absolute_url()
    wrong = client.post("/verify/", {"code": printed[:-1]})
    assert wrong.status_code == 400
    assert "No certificate here has this code" in body(wrong)


def test_a_draft_events_certificate_is_like_none_and_its_code_is_never_logged(world, award, client):
    world.change_event(visibility="draft")
    real, invented = client.get(award.get_absolute_url()), client.get(f"/certificates/{'z' * 20}/")
    assert (real.status_code, invented.status_code) == (404, 404)
    assert "Participant" not in body(real)
    assert verdict(vars(award.signed)).json()["status"] == "not_on_record"
    assert signed_in(world.participant).get(award.get_absolute_url()).status_code == 200
    logged = str([*Note.objects.values_list("text"), *Entry.objects.values_list("data")])
    assert "/certificates/" in logged
    assert award.code not in logged


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_survives_being_saved_by_any_editor(award, record, client, encoding):
    data = json.dumps(record, indent=2).replace("\n", "\r\n").encode(encoding)
    assert upload(client, data).url == award.get_absolute_url()


def test_an_altered_a_forged_and_an_erased_record_are_told_apart(award, record, client):
    assert verdict(record).json()["status"] == "valid"
    altered = record | {"record": record["record"].replace("Participant", "Impostor")}
    assert refusal(verdict(altered)) == (400, "bad_signature")
    forged = signed_by_a_stranger(award, name="Impostor")
    assert verdict(forged).json()["status"] == "unknown_key"
    assert "Impostor" not in body(upload(client, json.dumps(forged).encode()))
    award.delete()
    assert verdict(record).json()["status"] == "not_on_record"


def test_a_restored_certificate_never_passes_as_signed_here(award, client):
    Certificate.objects.filter(pk=award.pk).update(**signed_by_a_stranger(award))
    assert standing(award) == "signed_elsewhere"
    assert "Signed by another installation" in body(client.get(award.get_absolute_url()))
    # Nor by naming our key beside its own signature, or by borrowing a genuine record.
    Certificate.objects.filter(pk=award.pk).update(public_key=award.public_key)
    assert refusal(Api().get(f"/api/v1/certificates/{award.code}")) == (400, "bad_signature")
    award.code = "z" * 20
    with pytest.raises(Unverified, match="about something else"):
        verified_record(award)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7", "Check it by the code"),
        (b"text", "not a JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"record": 1}', "it has no record, signature, public_key"),
        (b'{"record": "\\ud800", "signature": "?", "public_key": ""}', "does not match"),
        (b" " * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=["pdf", "text", "deep", "incomplete", "garbled", "large"],
)
def test_a_file_that_is_no_record_is_refused_by_its_cause(db, client, data, message):
    assert message in body(upload(client, data))


def test_offline_the_key_alone_decides(tmp_path, record, award, client, django_assert_num_queries):
    (keys := tmp_path / "keys.pem").write_bytes(client.get("/verify/keys.pem").content)
    with django_assert_num_queries(0):
        for key in [keys, award.signed.key_id]:
            printed = command("verify_certificate", saved(tmp_path, record), "--key", key)
            assert "name: Participant" in printed
    with pytest.raises(CommandError, match="not one that you gave"):
        command("verify_certificate", saved(tmp_path, signed_by_a_stranger(award)), "--key", keys)
    with pytest.raises(CommandError, match="no Ed25519 public key"):
        command("verify_certificate", saved(tmp_path, record), "--key", tmp_path / "saved.json")


def test_a_record_in_the_first_format_always_verifies(tmp_path):
    signed = {
        "record": json.dumps(FACTS, sort_keys=True, separators=(",", ":")),
        "signature": "/8LvcWLwAJPBWFGwCj3xBk0K/PJkM9xYAFqkIB5HOpB34KsqrW9fDhBmssfHNdw+"
        "cl9hRIyrfL3LZ+3DiUdkAw==",
        "public_key": "A6EHv/POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg=",
    }
    key = "ff73a0647bbc29aa418634dba8bb1309"
    assert "name: 李明" in command("verify_certificate", saved(tmp_path, signed), "--key", key)


def test_a_name_cannot_add_lines_or_colours_to_the_terminal(tmp_path):
    signed = STRANGER.sign(FACTS | {"name": "A\n  prize: Gold\x1b[2J"})
    key = key_id(STRANGER.public_key)
    printed = command("verify_certificate", saved(tmp_path, vars(signed)), "--key", key)
    assert "\n  name: A prize: Gold[2J\n" in printed


def test_a_later_format_is_named_and_not_guessed_at():
    with pytest.raises(Unverified, match=f"not in the format {CERTIFICATE}"):
        read_record(STRANGER.sign(FACTS | {"format": "evenhand.certificate/2"}))


@given(st.sampled_from(sorted(FACTS)), JSON)
def test_signed_nonsense_is_read_or_refused_and_never_crashes(field, value):
    try:
        assert set(read_record(STRANGER.sign(FACTS | {field: value}))) == set(FACTS)
    except Unverified as refused:
        assert field in str(refused)  # noqa: PT017


@given(st.integers(0, 250), st.sampled_from('a0"{ é'))
def test_any_changed_character_breaks_the_signature(place, character):
    good = STRANGER.sign(FACTS)
    text = good.record[:place] + character + good.record[place + 1 :]
    if text != good.record:
        with pytest.raises(Unverified, match="does not match"):
            read_record(Signed(text, good.signature, good.public_key))


def test_a_team_named_after_its_project_is_not_named_twice(world, published, client):
    world.event.teams.filter(external_id="kite").update(name="Kite")
    issue(world)
    page = body(client.get(world.participant.certificates.get(kind="winner").get_absolute_url()))
    assert ("for the project" in page, "as a member of" in page) == (True, False)


def test_the_sheet_is_in_the_events_language_and_its_page_in_the_readers(world, award, client):
    world.change_event(language="fr")
    page = client.get(award.get_absolute_url(), headers={"Accept-Language": "en"}).text
    assert ('lang="fr">' in page, "presented to" in page, "Check another" in page) == (
        True,
        False,
        True,
    )


def test_signed_results_name_their_round(world, published, client):
    page = client.get(reverse("results_signature", args=["hack"]))
    assert "Harbour Hack, round “Judging”, version 1" in page.text
