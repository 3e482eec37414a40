import re

import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone

from tests.factories import UserFactory
from tests.voting.polling import PAGE, by_mail, cast, holder, open_vote
from tests.world import body
from voting import voters
from voting.models import Ballot
from voting.services.polls import issue_codes

pytestmark = pytest.mark.usefixtures("mailing")


def link_for(address):
    Client().post(f"{PAGE}enter/", {"email": address})
    return re.search(r"/events/\S+", mail.outbox[-1].body)[0]


def shown(device):
    """The votes on the ballot that the device gets, or None if it gets no ballot."""
    context = device.get(PAGE).context
    return context["ballot"].votes if "ballot" in context else None


def sign_out(device):
    device.post("/accounts/logout/")


def test_whoever_signs_in_after_a_vote_by_mailed_link_gets_their_own_ballot(world, client):
    open_vote(world, "email")
    client.post(link_for("first@uni.example"))
    client.post(PAGE, {"set": "kite 1"})
    client.force_login(UserFactory(verified_at=timezone.now()))
    assert shown(client) == {}
    client.post(PAGE, {"set": "loaf 1"})
    assert sorted(list(ballot.choices) for ballot in Ballot.objects.all()) == [["kite"], ["loaf"]]


@pytest.mark.parametrize(("address", "votes"), [("sam", {"kite": 1}), ("other", None)])
def test_an_unverified_account_keeps_only_a_link_to_its_own_address(world, client, address, votes):
    open_vote(world, "email")
    client.post(link_for("sam@uni.example"))
    client.post(PAGE, {"set": "kite 1"})
    client.force_login(UserFactory(email=f"{address}@uni.example", verified_at=None))
    assert shown(client) == votes


def test_a_link_that_was_opened_while_signed_in_leaves_with_that_account(world, client):
    open_vote(world, "email")
    client.force_login(world.stranger)
    client.post(link_for("sam@uni.example"))
    client.post(PAGE, {"set": "kite 1"})
    sign_out(client)
    assert shown(client) is None
    client.force_login(world.stranger)
    assert shown(client) == {"kite": 1}


def test_in_link_mode_an_account_finds_its_ballot_again(world, client):
    open_vote(world, "link")
    client.force_login(world.stranger)
    client.post(PAGE, {"set": "kite 1"})
    sign_out(client)
    assert shown(client) == {}
    client.force_login(world.stranger)
    assert shown(client) == {"kite": 1}


@pytest.mark.parametrize(
    ("mode", "claim", "signed_in", "signed_out"),
    [
        ("link", "mine", {"kite": 1}, {}),
        ("link", "other", {}, {"kite": 1}),
        ("code", "mine", {"kite": 1}, None),
        ("code", "other", None, {"kite": 1}),
    ],
)
def test_whose_a_nameless_ballot_is_gets_asked(world, client, mode, claim, signed_in, signed_out):
    open_vote(world, mode)
    if mode == "code":
        issue_codes(world.access(world.organizer), size=1)
        client.post(f"{PAGE}enter/", {"code": world.event.codes.get().text, "attempt": "a" * 20})
    client.get(PAGE)
    client.post(PAGE, {"set": "kite 1"})
    client.force_login(world.stranger)
    assert "Is this your ballot?" in body(client.get(PAGE))
    client.post(PAGE, {"claim": claim})
    assert ("Is this your ballot?" in body(client.get(PAGE)), shown(client)) == (False, signed_in)
    sign_out(client)
    assert shown(client) == signed_out


def test_a_tab_that_shows_one_ballot_does_not_vote_on_another(world, client):
    open_vote(world, "email")
    client.post(link_for("first@uni.example"))
    first = client.get(PAGE).context["shown"]
    client.post(link_for("second@uni.example"))
    client.post(PAGE, {"set": "kite 1", "shown": first})
    assert not Ballot.objects.exists()


@pytest.mark.parametrize(
    ("domains", "status"),
    [("cs.uni.example", 200), ("uni.example", 200), ("law.uni.example", 401), ("x.example", 401)],
)
def test_a_link_that_was_sent_follows_the_domains_as_they_are_now(world, client, domains, status):
    open_vote(world, "email")
    voter, link = by_mail("sam@cs.uni.example"), link_for("sam@cs.uni.example")
    open_vote(world, "email", domains=domains)
    assert cast(voter, kite=1).status_code == status
    assert (f"Only addresses at {domains}" in body(client.get(link))) == (status == 401)


@pytest.mark.parametrize(("domains", "status"), [("cs.uni.example", 200), ("x.example", 401)])
def test_a_pass_in_the_older_form_goes_by_its_provider(world, domains, status):
    poll = open_vote(world, "email", domains=domains)
    sam = voters.from_address(poll, "sam@cs.uni.example")
    older = voters._signer(poll).sign(f"{sam.key}-{sam.mailbox}-{sam.family}-{sam.domain}")
    assert cast(holder(older), kite=1).status_code == status
