from django.apps import apps
from django.utils import timezone

from audit.models import Entry
from tests.factories import PASSWORD, UserFactory
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.voting.polling import BALLOT, PAGE, VOTE, by_mail, cast, close_vote, open_vote, votes_of
from tests.world import API, Api, body, refusal, signed_in
from voting.models import Ballot, Poll


def everything_stored():
    models = [model for model in apps.get_models() if not model._meta.proxy]
    return {model: list(model._default_manager.values()) for model in models}


def test_no_public_answer_changes_when_somebody_votes(world, freeze):
    targets = Targets(world)
    freeze(timezone.now())
    paths = [
        targets.path(route, parameters)
        for route, parameters in all_routes().items()
        if "visitor" in (allowed(route, "GET") or ())
        and "slug" in parameters
        and route.startswith("api:")
    ]

    def seen():
        return [body(Api().get(path)) for path in paths]

    before = seen()
    for _ in range(3):
        assert cast(Api(UserFactory()), buoy=1).status_code == 200
    assert seen() == before
    assert len(paths) > 5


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
        "ballot,project,votes,verdict",
        *(f"{pseudonym},kite,1," for pseudonym in sorted(order)),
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
