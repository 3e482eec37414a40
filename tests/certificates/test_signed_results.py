import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError
from django.db import connection

from audit import triggers
from audit.models import GENESIS, Chain
from audit.signatures import Unverified
from evenhand.certificates import bundles
from evenhand.certificates.evidence import evidence_hash, evidence_of
from evenhand.certificates.models import SignedResults
from evenhand.core.errors import TooLarge
from evenhand.core.hashing import canonical_json, sha256
from evenhand.results.models import Award
from judging.engine import solver
from judging.models import RankingRun
from tests.certificates.helpers import (
    STRANGER,
    command,
    publish_with_winner,
    saved,
    signed_by_a_stranger,
    verdict,
)
from tests.pairwise.duels import agree
from tests.world import API, JUDGE_COMMENT, Api, World, body, refusal, signed_in

SIGNATURE, PAGE = f"{API}/results/signature", "/events/hack/results/signature/"


@pytest.fixture
def bundle(world, published):
    return Api(world.organizer).get(f"{API}/results/bundle").json()


def audit(bundle):
    return bundles.verify_bundle(json.dumps(bundle).encode())


def signed_again(bundle):
    """As an installation would that signs whatever it likes."""
    record = json.loads(bundle["record"]) | {"evidence_hash": evidence_hash(bundle["evidence"])}
    return bundle | vars(STRANGER.sign(record))


def test_publishing_signs_the_result_the_awards_and_the_head_of_the_log(world, published, client):
    signed = Api().get(SIGNATURE).json()
    record, last = json.loads(signed["record"]), world.log()[-1]
    assert last.action == "results.published"
    assert (record["audit_length"], record["audit_head"]) == (last.number, last.hash)
    assert record["result_hash"] == Api().get(f"{API}/results").json()["result_hash"]
    assert record["awards"] == [
        {"prize": "Green", "project": "kite", "title": "Kite", "shared": False}
    ]
    assert client.get(PAGE).context["verdict"].validity == "valid"
    publish_with_winner(world, world.loaf)
    assert verdict(signed).json()["status"] == "replaced"


def test_nothing_about_a_signature_shows_before_publishing(world, client):
    assert refusal(Api().get(SIGNATURE)) == (401, "results_not_published")
    assert client.get(PAGE).status_code == 404


def test_a_consistent_rewrite_of_the_whole_chain_shows(committed, tmp_path):
    world = World()
    publish_with_winner(world, world.kite)
    kept = Api().get(SIGNATURE).json()
    triggers.remove(connection)
    previous = GENESIS
    for entry in world.log():
        entry.actor, entry.previous = "operator", previous
        entry.hash = previous = entry.expected_hash()
        entry.save()
    Chain.objects.filter(key=world.event.chain).update(head=previous)
    with pytest.raises(CommandError, match=r"version 1: The audit log up to row \d+ is not"):
        command("verify_audit", "--event", "hack")
    # With the stored signature gone too, only a copy that somebody kept can tell.
    SignedResults.objects.all().delete()
    assert "intact" in command("verify_audit", "--event", "hack")
    with pytest.raises(CommandError, match="not the one that was signed"):
        command("verify_audit", "--event", "hack", "--signed", saved(tmp_path, kept))
    assert verdict(kept).json()["status"] == "rewritten"


@pytest.mark.parametrize("part", ["ranking", "awards"])
def test_changing_published_results_in_the_database_shows(world, published, client, part):
    if part == "awards":
        Award.objects.update(project=world.loaf)
    else:
        RankingRun.objects.update(result=published.run.result.replace("kite", "loaf"))
    shown = client.get(PAGE).context["verdict"]
    assert shown.validity == "rewritten"
    assert part in shown.fault


def test_results_under_a_strangers_key_are_never_called_valid(published, client):
    foreign = signed_by_a_stranger(published.signed_results)
    assert verdict(foreign).json()["status"] == "unknown_key"
    SignedResults.objects.update(**foreign)
    assert client.get(PAGE).context["verdict"].validity == "signed_elsewhere"


@pytest.mark.parametrize("way", ["api", "admin"])
def test_unsigned_results_still_open_and_can_be_signed_once(world, published, client, way):
    SignedResults.objects.all().delete()
    admin = signed_in(world.organizer)
    assert "Kite" in body(client.get("/events/hack/results/"))
    assert refusal(Api().get(SIGNATURE)) == (409, "results_unsigned")
    assert "Sign now" in body(admin.get("/admin/event/hack/signed-results/"))
    for _twice in range(2):
        if way == "api":
            Api(world.organizer).post(SIGNATURE)
        else:
            admin.post("/admin/event/hack/rounds/main/versions/1/sign/")
    assert world.actions().count("results.signed") == 1
    assert audit(Api(world.organizer).get(f"{API}/results/bundle").json()).judgments == 5


def test_results_that_were_swapped_while_unsigned_cannot_be_signed(world, published):
    SignedResults.objects.all().delete()
    swapped = published.run.result.replace("kite", "loaf")
    RankingRun.objects.update(result=swapped, result_hash=sha256(swapped))
    assert refusal(Api(world.organizer).post(SIGNATURE)) == (409, "run_altered")


def test_a_bundle_names_no_judge_and_holds_no_note(bundle):
    judges = [review[0] for review in bundle["evidence"]["inputs"]["reviews"]]
    assert judges == sorted(judges)
    assert set(judges) == {"judge-1", "judge-2", "judge-3"}
    for hidden in ['"judge"', "peer", "sea-judge", JUDGE_COMMENT, "@", "Team"]:
        assert hidden not in json.dumps(bundle)


def test_the_evidence_for_a_stored_run_never_changes_and_hides_the_judges_order():
    reviews = [[judge, f"p{n}", {"a": n}] for n, judge in enumerate("abcde")]
    inputs = {"reviews": reviews, "comparisons": [["c", "p0", "p1", 1]]}
    row = {"id": "p0", "rank": 1, "reviews": 1, "score": 0.5, "p_top": 1.0, "explanation": "a"}
    run = RankingRun(inputs=canonical_json(inputs), result=canonical_json({"projects": [row]}))
    evidence = evidence_of(run)
    assert [review[1] for review in evidence["inputs"]["reviews"]] == ["p4", "p3", "p0", "p1", "p2"]
    assert evidence_hash(evidence).startswith("fae777f76687359324e0536d30edc0d9")


def test_verify_results_recomputes_the_ranking_where_there_is_no_database(bundle, tmp_path):
    data = tmp_path / "data"
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "evenhand.settings",
        "EVENHAND_DATA_DIR": str(data),
        "DATABASE_URL": f"sqlite:///{data}/absent/none.sqlite3",
    }
    arguments = ["verify_results", saved(tmp_path, bundle), "--format", "json"]
    done = subprocess.run(
        [sys.executable, "-m", "evenhand", *arguments], env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert [(row["title"], row["rank"]) for row in report["standings"][:2]] == [
        ("Kite", 1),
        ("Loaf", 2),
    ]
    assert b"Anybody can make a key" in done.stderr


def test_a_pairwise_ranking_is_recomputed_from_its_comparisons(world):
    world.round.reviews.all().delete()
    world.change_round(mode="pairwise", spans_tracks=True)
    agree(world, world.round, [world.buoy, world.kite, world.loaf], judges=3)
    publish_with_winner(world, world.buoy)
    bundle = Api(world.organizer).get(f"{API}/results/bundle").json()
    assert "fan-" not in json.dumps(bundle)
    assert [row["id"] for row in audit(bundle).standings] == ["buoy", "kite", "loaf", "mend"]
    assert "Buoy" in body(Api().get("/events/hack/widget/?show=results"))


def test_a_bundle_is_held_to_the_key_that_the_auditor_trusts(bundle, published, tmp_path):
    key = published.signed_results.signed.key_id
    printed = command("verify_results", saved(tmp_path, bundle), "--key", key)
    assert "Green: Kite (ranked 1)" in printed
    with pytest.raises(CommandError, match="not one that you gave"):
        command("verify_results", saved(tmp_path, signed_again(bundle)), "--key", key)


def test_a_changed_mark_breaks_the_signature_and_if_signed_again_the_ranking(bundle):
    marks = next(m for _judge, p, m in bundle["evidence"]["inputs"]["reviews"] if p == "kite")
    marks["impact"] -= 1
    with pytest.raises(Unverified, match="not the ones that were signed"):
        audit(bundle)
    with pytest.raises(Unverified, match="'kite' was published with score"):
        audit(signed_again(bundle))


def test_a_signed_ranking_that_the_scores_do_not_give_is_refused(bundle):
    bundle["evidence"]["standings"].reverse()
    bundle["evidence"]["inputs"]["engine_version"] = "1"
    with pytest.raises(Unverified, match=r"another order.*engine '1'"):
        audit(signed_again(bundle))


def test_a_ranking_by_the_previous_engine_is_recomputed_its_way_however_large(bundle, monkeypatch):
    # The bundle was made with a dense factor, which that engine used at any size.
    monkeypatch.setattr(solver, "WIDEST_FACTOR", 1)
    with pytest.raises(Unverified, match="was published with score"):
        audit(bundle)
    bundle["evidence"]["inputs"]["engine_version"] = "2"
    assert audit(signed_again(bundle)).largest_difference < 1e-9


def test_signed_nonsense_in_any_input_is_refused_without_a_crash(bundle):
    inputs = bundle["evidence"]["inputs"]
    for name in ["criteria", "duplicates", "method", "projects", "reviews", "seed", "top"]:
        for value in [None, -1, "x", [[]], [{"id": []}], {"a": 1}]:
            bundle["evidence"]["inputs"] = inputs | {name: value}
            with pytest.raises(Unverified):
                audit(signed_again(bundle))


def test_an_oversized_or_partial_bundle_never_reaches_the_engine(bundle, monkeypatch):
    monkeypatch.setattr(bundles, "analyse", pytest.fail)
    with pytest.raises(TooLarge, match="20 MB"):
        bundles.verify_bundle(b" " * (bundles.MAX_BYTES + 1))
    with pytest.raises(TooLarge, match="more lists and objects"):
        bundles.verify_bundle(b"[]," * 1_000_000)
    with pytest.raises(Unverified, match="signed record alone"):
        audit(Api().get(SIGNATURE).json())
    bundle["evidence"]["inputs"]["projects"] = [0] * (20_001)
    with pytest.raises(TooLarge, match="more than 20000 projects"):
        audit(signed_again(bundle))
