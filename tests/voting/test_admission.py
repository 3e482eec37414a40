from datetime import timedelta

import pytest
from django.core import mail
from django.test import RequestFactory
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.mailboxes import family, is_within, mailbox
from tests.factories import UserFactory
from tests.voting.polling import (
    BALLOT,
    PAGE,
    PASSES,
    VOTE,
    by_mail,
    cast,
    holder,
    open_vote,
    votes_of,
)
from tests.world import Api, refusal
from voting.services import admission, ballots
from voting.voters import origin_of

SECRET = "a random text from the device"


@pytest.mark.parametrize(("sends_mail", "mode"), [(True, "email"), (False, "participants")])
def test_the_default_tells_people_apart(world, settings, sends_mail, mode):
    settings.MAIL_CONFIGURED = sends_mail
    vote = Api(world.organizer).put(VOTE, {"closes_at": timezone.now() + timedelta(1)}).json()
    assert (vote["mode"], vote["open"]) == (mode, True)
    assert vote["cannot_stop"].startswith("It cannot stop")
    assert world.event.prizes.get().kind == "community"


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"mode": "email"}, "mode"),
        ({"domains": "uni.example"}, "domains"),
        ({"budget": 101}, "budget"),
        ({"closes_at": "2001-01-01T00:00:00Z"}, "closes_at"),
        ({"opens_at": "2101-01-01T00:00:00Z"}, "__all__"),
    ],
)
def test_a_vote_that_could_not_work_is_not_set_up(world, changes, field):
    answer = Api(world.organizer).put(VOTE, {"closes_at": "2100-01-01T00:00:00Z", **changes})
    assert list(answer.json()["errors"]) == [field]
    assert refusal(Api().get(VOTE)) == (401, "no_vote")


def test_the_rules_are_fixed_once_somebody_has_voted(world):
    open_vote(world)
    organizer = Api(world.organizer)
    assert organizer.patch(VOTE, {"budget": 2}).json()["budget"] == 2
    cast(Api(world.stranger), kite=1)
    assert list(organizer.patch(VOTE, {"budget": 5}).json()["errors"]) == ["budget"]
    assert refusal(organizer.delete(VOTE)) == (409, "has_ballots")


def test_passes_end_when_the_way_in_changes(world):
    open_vote(world, "link")
    early = holder(Api().post(PASSES).json()["ballot_pass"])
    Api(world.organizer).patch(VOTE, {"mode": "code"})
    assert refusal(cast(early, kite=1)) == (401, "no_ballot_pass")


def test_only_participants_vote_where_it_is_theirs(world):
    open_vote(world, "participants")
    voters = [world.rival, world.judge, world.organizer, world.stranger, None]
    assert [cast(Api(who), kite=1).status_code for who in voters] == [200, 403, 403, 403, 401]
    assert refusal(Api().post(PASSES)) == (409, "other_mode")


@given(
    name=st.text("abc", min_size=1),
    tag=st.just("") | st.text("a.+").map("+{}".format),
    domain=st.sampled_from(["gmail.com", "GMail.com", "googlemail.com"]),
)
def test_every_spelling_of_a_gmail_address_is_one_mailbox(name, tag, domain):
    assert mailbox(f" {'.'.join(name).title()}{tag}@{domain}") == f"{name}@gmail.com"


def test_other_mailboxes_stay_apart():
    assert mailbox("A.B+x@Uni.example") == "a.b@uni.example"
    assert mailbox("a@bücher.example") == mailbox("a@xn--bcher-kva.example")
    assert family("fan_12@a.example") == family("fan.7@b.example") != family("fen7@a.example")
    allowed = [is_within(f"a@{d}", "uni.example") for d in ("cs.uni.example", "notuni.example")]
    assert allowed == [True, False]


def test_one_mailbox_has_one_ballot_however_it_is_reached(world, mailing):
    open_vote(world, "email")
    cast(by_mail("ada.l@gmail.com"), kite=1)
    assert by_mail("ADAL+two@gmail.com").get(BALLOT).json()["votes"] == {"kite": 1}
    cast(Api(UserFactory(email="adal@gmail.com", verified_at=timezone.now())), loaf=1)
    assert votes_of(world) == {"loaf": 1}
    unverified = Api(UserFactory(email="adal+thief@gmail.com"))
    relayed = Api(UserFactory(email="adal+x%thief.example@gmail.com", verified_at=timezone.now()))
    for thief in (unverified, relayed):
        assert refusal(thief.get(BALLOT)) == (403, "no_ballot_pass")


def test_a_second_account_on_a_mailbox_neither_votes_nor_sees_the_first_ones_ballot(world):
    open_vote(world)
    cast(Api(UserFactory(email="ada@example.org")), kite=1)
    second = Api(UserFactory(email="ada+2@example.org"))
    assert second.get(BALLOT).json()["votes"] == {}
    assert refusal(cast(second, loaf=1)) == (409, "mailbox_has_voted")


def test_mail_goes_only_to_allowed_domains_and_not_too_often(world, mailing, freeze):
    open_vote(world, "email", domains="@Uni.example, firm.example")
    freeze(timezone.now())
    asked = ["a@gmail.com", '"a+"@uni.example', *(f"a+{n}@uni.example" for n in range(4))]
    statuses = [Api().post(PASSES, {"email": email}).status_code for email in asked]
    assert statuses == [400, 400, 202, 202, 202, 429]
    assert len(mail.outbox) == admission.MAILS_PER_MAILBOX
    assert Api().post(PASSES, {"email": "b@uni.example"}).status_code == 202
    outsider = Api(UserFactory(email="c@gmail.com", verified_at=timezone.now()))
    assert refusal(cast(outsider, kite=1)) == (403, "no_ballot_pass")


def test_a_code_works_once_but_survives_a_lost_answer(world):
    open_vote(world, "code")
    organizer = Api(world.organizer)
    organizer.post(f"{VOTE}/codes", {"size": 2})
    listed = organizer.get(f"{VOTE}/codes/1").json()
    code, spare = (row["code"] for row in listed["results"])
    first = Api().post(PASSES, {"code": code.lower().replace("-", " "), "attempt": SECRET}).json()
    assert Api().post(PASSES, {"code": code, "attempt": SECRET}).json() == first
    assert "has been used" in organizer.post(PASSES, {"code": code}).json()["detail"]
    assert "no such code" in Api().post(PASSES, {"code": "AAAA"}).json()["detail"]
    assert cast(holder(first["ballot_pass"]), kite=1).status_code == 200
    assert organizer.get(f"{VOTE}/codes/1").json() == listed
    organizer.delete(f"{VOTE}/codes/1")
    cancelled = Api().post(PASSES, {"code": spare})
    assert (cancelled.status_code, "organizers cancelled" in cancelled.json()["detail"]) == (
        400,
        True,
    )
    assert votes_of(world) == {"kite": 1}


def test_a_forged_pass_is_no_pass(world, client):
    open_vote(world, "link")
    real = Api().post(PASSES).json()["ballot_pass"]
    forged = ("1" if real[0] == "0" else "0") + real[1:]
    assert refusal(cast(holder(forged), kite=1)) == (401, "no_ballot_pass")
    assert client.post(f"{PAGE}link/{forged}/").status_code == 400


def test_a_flood_from_one_known_address_is_bounded(world, monkeypatch, freeze):
    open_vote(world, "link")
    freeze(timezone.now())
    monkeypatch.setattr(ballots, "BALLOTS_PER_NETWORK", 2)
    voters = [holder(Api().post(PASSES).json()["ballot_pass"]) for _ in range(3)]
    for voter in voters:
        voter.defaults["REMOTE_ADDR"] = "81.1.1.1"
    assert [cast(voter, kite=1).status_code for voter in voters] == [200, 200, 429]
    assert cast(voters[0], loaf=1).status_code == 200


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "network"),
    [
        (0, "81.1.1.1", None, "81.1.1.1/32"),
        (0, "81.1.1.1", "82.2.2.2", "81.1.1.1/32"),
        (0, "127.0.0.1", "82.2.2.2", ""),
        (0, "172.17.0.1", None, ""),
        (0, "2a01:1:2:3::9", None, "2a01:1:2:3::/64"),
        (0, "::ffff:81.1.1.1", None, "81.1.1.1/32"),
        (1, "127.0.0.1", "83.3.3.3, 82.2.2.2", "82.2.2.2/32"),
        (1, "127.0.0.1", None, ""),
        (1, "127.0.0.1", "nonsense", ""),
    ],
)
def test_a_forwarded_address_counts_only_from_a_proxy(settings, proxies, peer, forwarded, network):
    settings.PROXY_COUNT = proxies
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": proxies}
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    assert (
        origin_of(RequestFactory().get("/", headers=headers, REMOTE_ADDR=peer)).network == network
    )
