import re
from datetime import timedelta

from django.core import mail
from django.utils import timezone

from tests.world import API, Api
from voting.selectors.tally import count_ballots
from voting.services.polls import set_up_poll

BALLOT, PASSES, TALLY, VOTE = (
    f"{API}/{path}" for path in ("my/ballot", "vote/passes", "tally", "vote")
)
PAGE = "/events/hack/vote/"


def open_vote(world, mode="account", **rules):
    changes = {"mode": mode, "closes_at": timezone.now() + timedelta(hours=1), **rules}
    return set_up_poll(world.access(world.organizer), changes=changes)


def close_vote(world):
    set_up_poll(world.access(world.organizer), changes={"closes_at": timezone.now()})


def cast(client, **votes):
    return client.put(BALLOT, {"votes": votes})


def holder(ballot_pass, who=None):
    client = Api(who)
    client.defaults["HTTP_BALLOT_PASS"] = ballot_pass
    return client


def by_mail(address):
    assert Api().post(PASSES, {"email": address}).status_code == 202
    return holder(re.search(r"/link/(\S+)/", mail.outbox[-1].body)[1])


def stuff(world, count, **fields):
    """Ballots without voters behind them."""
    return [world.event.ballots.create(**fields).external_id for _ in range(count)]


def votes_of(world):
    """The exact count, which organizers are shown only after the close."""
    return {row.id: row.votes for row in count_ballots(world.event).standings}
