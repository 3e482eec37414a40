import re
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from audit.actions import ACTIONS
from audit.models import Entry
from events.cache import clear_caches
from events.webhooks.types import MESSAGE_TYPES
from submissions.models import Membership
from tests.factories import PASSWORD, UserFactory
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.isolation.test_matrix import clients
from tests.voting.polling import (
    BALLOT,
    PAGE,
    TALLY,
    VOTE,
    by_mail,
    cast,
    close_vote,
    open_vote,
    stuff,
    votes_of,
)
from tests.world import API, Api, body, refusal, signed_in
from voting.models import Ballot, Poll

TRAITS = ["key", "mailbox", "family", "domain", "network", "browser", "fresh", "minute"]
NONCE = re.compile(rb'(value|data-csrf)="[\w-]{16,}"')
# One is slow and reads no rows, and the other offers a new secret each time.
UNRELATED = {"api:schema", "second_factor"}


def everything_stored():
    models = [model for model in apps.get_models() if not model._meta.proxy]
    return {model: list(model._default_manager.values()) for model in models}


def everything_shown(world, targets, role):
    """Takes the answer of every page, admin view, operation and download that the role may get."""
    client_for = clients(world, role)
    routes = {r: names for r, names in all_routes().items() if role in (allowed(r, "GET") or ())}

    def shown():
        clear_caches()
        paths = {r: targets.path(r, names) for r, names in routes.items() if r not in UNRELATED}
        return {route: content(client_for(route), path) for route, path in paths.items()}

    return shown


def content(client, path):
    with transaction.atomic():
        data = client.get(path).getvalue()
        transaction.set_rollback(True)  # Some downloads are audited.
    client.cookies.pop("messages", None)  # A redirect's message would show on the next page.
    if data.startswith(b"PK"):
        archive = ZipFile(BytesIO(data))
        return b"".join(map(archive.read, archive.namelist()))
    return NONCE.sub(b"", data)


@pytest.mark.parametrize("role", ["visitor", "participant", "judge", "other_organizer"])
def test_nothing_that_others_see_changes_when_people_vote(world, freeze, role):
    voters = [Api(UserFactory()) for _ in range(3)]
    shown = everything_shown(world, Targets(world), role)
    freeze(timezone.now())
    before = shown()
    assert [cast(voter, buoy=1).status_code for voter in voters] == [200] * 3
    assert shown() == before
    assert {"gallery", "ballot", "widget", "api:vote"} <= before.keys()


def test_nothing_that_an_admin_sees_depends_on_who_cast_which_ballot(world, freeze):
    shown, voter = everything_shown(world, Targets(world), "admin"), Api(world.participant)
    cast(voter, loaf=1)
    cast(Api(world.rival), mend=1, buoy=1)
    close_vote(world)
    freeze(timezone.now())
    before = shown()
    ballots = list(Ballot.objects.exclude(key=None))
    Ballot.objects.update(key=None, mailbox=None)
    for ballot, other in zip(ballots, reversed(ballots), strict=True):
        Ballot.objects.filter(pk=ballot.pk).update(**{t: getattr(other, t) for t in TRAITS})
    assert voter.get(BALLOT).json()["votes"] == {"buoy": 1, "mend": 1}
    assert shown() == before
    for download in ("api:ballots_csv", "api:export"):
        assert ballots[0].external_id.encode() in before[download]


def test_nothing_that_an_organizer_sees_depends_on_the_choices_of_nine_voters(world, freeze):
    shown = everything_shown(world, Targets(world), "organizer")
    stuff(world, 30, choices={"kite": 1})
    voters = [Api(UserFactory()) for _ in range(9)]
    assert [cast(voter, buoy=1).status_code for voter in voters] == [200] * 9
    freeze(timezone.now())
    before = shown()
    assert [cast(voter, loaf=1, mend=1).status_code for voter in voters] == [200] * 9
    assert shown() == before
    assert {"admin:vote", "admin:vote_review", "api:tally", "api:tally_csv"} <= before.keys()


def test_the_counts_move_once_ten_different_ballots_have_changed(world, freeze):
    def counts():
        tally = organizer.get(TALLY).json()
        assert organizer.get(f"{VOTE}/review").json()["ballots"] == tally["ballots"]
        return {row["id"]: row["votes"] for row in tally["results"]}

    poll, organizer = open_vote(world), Api(world.organizer)
    first, *others = (Api(UserFactory()) for _ in range(10))
    for voter in others:
        cast(voter, kite=1)
        cast(voter, loaf=1)
    assert counts() == {}
    assert organizer.get(TALLY).json()["headline"] == "Counts appear once 10 people have voted."
    cast(first, mend=1)
    assert counts() == {"loaf": 9, "mend": 1}

    for voter in others:  # A ballot that is changed back hides nobody.
        cast(voter, kite=1)
        cast(voter, loaf=1)
    cast(first, buoy=1)
    assert counts() == {"loaf": 9, "mend": 1}
    freeze(poll.closes_at)
    assert counts() == {"loaf": 9, "buoy": 1}


def test_one_change_does_not_show_in_the_time_of_a_cluster(world, freeze):
    open_vote(world)
    stuff(world, 40, choices={"kite": 1})
    for voter in (voters := [Api(UserFactory()) for _ in range(20)]):
        cast(voter, buoy=1)
    before = Api(world.organizer).get(f"{VOTE}/review").json()
    assert before["clusters"][0]["burst"]["minutes"] <= 2
    freeze(timezone.now() + timedelta(minutes=5))
    cast(voters[0], buoy=1, mend=1)
    assert Api(world.organizer).get(f"{VOTE}/review").json() == before


def test_no_webhook_follows_a_ballot_or_a_verdict():
    about_ballots = [code for code in ACTIONS if code.startswith("ballot.")]
    assert (len(about_ballots), MESSAGE_TYPES.keys() & about_ballots) == (4, set())
    assert MESSAGE_TYPES["vote.published"] == ["version"]


def test_organizers_cannot_find_a_ballot_by_having_its_votes_struck_out(world):
    open_vote(world)
    cast(Api(world.participant), loaf=1, mend=1, buoy=1)
    close_vote(world)
    Membership.objects.create(team=world.loaf.team, person=world.participant, imported=True)
    look_alike = UserFactory(email=world.participant.user.email.replace("@", "+x@"))
    Membership.objects.create(
        team=world.mend.team, person=world.person("look-alike", "participant", user=look_alike)
    )
    world.event.projects.filter(external_id="buoy").update(duplicate_of=world.kite)
    assert Api(world.organizer).post(f"{VOTE}/publish").status_code == 201
    assert Ballot.objects.get().choices == {"buoy": 1, "loaf": 1, "mend": 1}


def test_voting_writes_nothing_that_names_the_voter(world):
    open_vote(world)
    voter, browser = Api(world.participant), signed_in(world.participant)
    voter.defaults["HTTP_IDEMPOTENCY_KEY"] = "would-store-the-answer"
    before, logged = everything_stored(), len(world.log())
    cast(voter, loaf=1)
    cast(voter, kite=1)
    browser.post(PAGE, {"set": "mend 1"})
    Poll.objects.update(closes_at=timezone.now())
    cast(voter, buoy=1)
    browser.post(PAGE, {"set": "buoy 1"})
    after = everything_stored()
    changed = {model.__name__ for model in after if after[model] != before[model]}
    assert changed == {"Ballot", "Poll", "Entry", "Chain", "Note", "Counter"}
    assert [(entry.actor, entry.action) for entry in world.log()[logged:]] == [
        ("visitor", "ballot.cast"),
        *[("visitor", "request.refused")] * 2,
    ]
    assert Entry.objects.get(action="ballot.cast").data == {}
    written = str([row for model in after for row in after[model] if row not in before[model]])
    for name in ("participant", str(world.participant.user.uid), world.participant.user.email):
        assert name not in written


def test_a_mailed_voters_address_is_kept_nowhere(world, mailing):
    open_vote(world, "email")
    cast(by_mail("zebedee@quiet.example"), kite=1)
    assert "zebedee" not in str(everything_stored())
    assert "quiet.example" not in str(everything_stored())


def test_neither_keys_nor_the_export_follow_the_order_of_voting(world):
    open_vote(world)
    order = []
    for _ in range(12):
        cast(Api(UserFactory()), kite=1)
        order += world.event.ballots.exclude(external_id__in=order).values_list(
            "external_id", flat=True
        )
    assert list(Ballot.objects.order_by("pk").values_list("external_id", flat=True)) != order
    assert refusal(Api(world.organizer).get(f"{API}/ballots.csv")) == (409, "voting_open")
    close_vote(world)
    assert body(Api(world.organizer).get(f"{API}/ballots.csv")).splitlines() == [
        "ballot,project,votes,verdict,title",
        *(f"{pseudonym},kite,1,,Kite" for pseudonym in sorted(order)),
    ]


def test_an_account_neither_exports_its_ballot_nor_takes_it_along(world):
    open_vote(world)
    voter = Api(world.stranger)
    cast(voter, buoy=1)
    exported = signed_in(world.stranger).get("/accounts/export/")
    assert (exported.status_code, "buoy" in body(exported)) == (200, False)
    signed_in(world.stranger).post("/accounts/erase/", {"password": PASSWORD})
    again = UserFactory(email=world.stranger.email)
    assert refusal(cast(Api(again), buoy=1)) == (409, "mailbox_has_voted")
    assert votes_of(world) == {"buoy": 1}


def test_publishing_destroys_the_link_between_voter_and_ballot(world):
    secret, voter = open_vote(world).secret, Api(world.stranger)
    cast(voter, kite=1)
    close_vote(world)
    Api(world.organizer).post(f"{VOTE}/publish")
    assert secret not in str(everything_stored())
    assert list(Ballot.objects.values_list("key", "mailbox")) == [(None, None)]
    assert refusal(voter.get(BALLOT)) == (403, "voting_closed")
    reopened = Api(world.organizer).patch(VOTE, {"closes_at": "2100-01-01T00:00:00Z"})
    assert refusal(reopened) == (403, "vote_sealed")
