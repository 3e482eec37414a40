"""An open community vote for the demo: invented voters, one stuffer and a few comments."""

import random
from collections import Counter
from datetime import timedelta
from typing import Any

from django.utils import timezone

from events.access import Access, Permission
from events.models import Event
from voting.counting import cost
from voting.models import Choices, Comment, Poll
from voting.services.ballots import create_ballot
from voting.services.polls import set_up_poll
from voting.voters import Origin, as_visitor, from_address

DOMAINS = ["example.org", "example.com", "example.net"]


def simulate_vote(event: Event, spec: dict[str, Any]) -> None:
    operator, rng, now = Access.for_operator(event), random.Random(event.slug), timezone.now()
    poll = set_up_poll(operator, changes={**spec["rules"], "closes_at": now + timedelta(days=60)})
    projects = {project.external_id: project for project in event.projects.order_by("pk")}
    appeal = {id: rng.lognormvariate(0, 0.6) for id in projects}
    minute = int(now.timestamp()) // 60
    with as_visitor(operator).writing(Permission.VIEW) as log:
        for _number in range(spec["voters"]):
            address = f"{''.join(rng.sample('abcdefghiklmnoprstu', 8))}@{rng.choice(DOMAINS)}"
            create_ballot(
                log,
                from_address(poll, address),
                Origin(browser=str(rng.randrange(12))),
                choices=_random_choices(poll, appeal, rng),
                minute=minute - rng.randrange(20 * 60),
            )
        for number in range(spec["stuffed"]):
            create_ballot(
                log,
                from_address(poll, f"fan{number}@stuffer.example"),
                Origin(browser="a script"),
                choices={sorted(appeal, key=appeal.__getitem__)[len(appeal) // 2]: 3},
                minute=minute - 300 + number // 10,
            )
        Comment.objects.bulk_create(
            Comment(event=event, **comment | {"project": projects[comment["project"]]})
            for comment in spec["comments"]
        )


def _random_choices(poll: Poll, appeal: dict[str, float], rng: random.Random) -> Choices:
    votes: Counter[str] = Counter()
    for project in rng.choices(list(appeal), list(appeal.values()), k=rng.randint(2, 8)):
        if cost(votes + Counter([project])) <= poll.budget:
            votes[project] += 1
    return dict(sorted(votes.items()))
