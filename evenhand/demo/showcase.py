"""The built-in demo: four invented events at different stages, dated from today."""

import json
import random
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.text import slugify

from evenhand.demo.accounts import DemoAccount
from evenhand.demo.audience import invite_audience
from evenhand.demo.cast import cast
from evenhand.demo.floor import open_floor
from evenhand.imports.dogfood import import_event
from evenhand.results.awards import proposals
from evenhand.results.services.awards import settle_tie
from evenhand.results.services.publishing import publish
from events.access import Access
from events.models import Event
from events.services.catalogue import PRIZES
from judging.engine.allocation import Rules, plan_assignments
from judging.models import Criterion
from judging.models.rounds import FIRST_ROUND
from judging.scoresheets import dogfood
from judging.services.assignments import assign_reviews
from judging.services.rounds import update_round
from judging.services.runs import rank_round
from submissions.services.questions import QUESTIONS

Spec = dict[str, Any]


def load_showcase(accounts: Mapping[str, DemoAccount]) -> dict[str, Event]:
    demo = json.loads((settings.RESOURCE_DIR / "fixtures" / "demo.json").read_bytes())
    return {
        spec["slug"]: Event.objects.filter(slug=spec["slug"], is_demo=True).first()
        or _load(demo | spec, accounts)
        for spec in demo["events"]
    }


@transaction.atomic
def _load(spec: Spec, accounts: Mapping[str, DemoAccount]) -> Event:
    now = timezone.now()
    deadline = now.replace(hour=16, minute=0, second=0, microsecond=0)
    deadline += timedelta(days=spec["days_to_deadline"])
    event = import_event(
        _as_file(spec, deadline, last_entry=min(now, deadline)),
        criteria=[Criterion(**criterion) for criterion in spec["criteria"]],
        more_content={
            _project_id(entry): {"description": entry["description"], "tags": entry["tags"]}
            for entry in spec["projects"]
        },
        rules=spec["rules"],
        accent=spec["accent"],
        description=spec["description"],
        time_zone=spec["time_zone"],
        submissions_open=deadline - timedelta(days=30),
        visibility=Event.Visibility.PUBLIC,
        early_gallery=True,
        is_demo=True,
    ).event
    operator = Access.for_operator(event)
    for prize in spec["prizes"]:
        PRIZES.add(operator, values=prize)
    for question in spec["questions"]:
        QUESTIONS.add(operator, values=question)
    window = {
        "closes_at": deadline + timedelta(days=21),
        "reviews_per_project": spec["reviews"],
        "focus_budget": spec["focus"],
    }
    update_round(operator, round_id=FIRST_ROUND, changes=window)
    if event.has_closed():
        assign_reviews(operator, round_id=FIRST_ROUND)
    cast(event, accounts)
    # The format has one comment per score, and the demo's are meant for the teams.
    event.rounds.get().reviews.update(feedback=F("comment"), comment="")
    if "vote" in spec:
        invite_audience(event, spec["vote"])
    if "zones" in spec:
        open_floor(operator, spec["zones"])
    if spec["scored"] == 1:
        _conclude(operator, spec["tie_break"])
    return event


def _conclude(operator: Access, reason: str) -> None:
    run = rank_round(operator, round_id=FIRST_ROUND)
    which: Spec = {"round_id": FIRST_ROUND, "number": run.number}
    while tie := next((proposal for proposal in proposals(operator, run) if proposal.tied), None):
        leaders = [candidate.id for candidate in tie.tied[: tie.contested_places]]
        settle_tie(operator, **which, prize_id=tie.prize.external_id, chosen=leaders, reason=reason)
    publish(operator, **which)


def _as_file(spec: Spec, deadline: datetime, *, last_entry: datetime) -> dogfood.DogfoodFile:
    chance = random.Random(spec["slug"])
    tracks = [dogfood.Track(slugify(name), name) for name in spec["tracks"]]
    judges = [
        dogfood.Judge(
            slugify(name),
            name,
            f"{slugify(name)}@example.org",
            (tracks[seat % len(tracks)].id, tracks[(seat + 1) % len(tracks)].id),
        )
        for seat, name in enumerate(spec["judges"])
    ]
    teams, projects = [], []
    for entry in spec["projects"]:
        team, key = slugify(entry["team"]), _project_id(entry)
        members = tuple(f"{team}-{n}@example.org" for n in range(1, chance.randint(3, 4)))
        teams.append(dogfood.Team(team, entry["team"], members))
        projects.append(
            dogfood.Project(
                id=key,
                team=team,
                track=tracks[entry["track"]].id,
                title=entry["title"],
                summary=entry["summary"],
                repo_url=f"https://example.org/{team}/{key}",
                submitted_at=last_entry - timedelta(minutes=chance.randint(5, 2000)),
            )
        )
    event = dogfood.Event(spec["slug"], spec["name"], deadline)
    scores = _simulated_scores(spec, judges, projects, chance)
    keys = [criterion["key"] for criterion in spec["criteria"]]
    return dogfood.DogfoodFile(event, tracks, judges, teams, projects, scores, keys, [])


def _simulated_scores(
    spec: Spec, judges: list[dogfood.Judge], projects: list[dogfood.Project], chance: random.Random
) -> list[dogfood.Score]:
    """Marks from judges who differ in leniency, as real ones do."""
    quality = [chance.gauss(0, 0.7) for _project in projects]
    leniency = [chance.gauss(0, 0.4) for _judge in judges]
    rules = Rules(
        tracks={number: project.track for number, project in enumerate(projects)},
        panels={
            project.track: [
                seat for seat, judge in enumerate(judges) if project.track in judge.tracks
            ]
            for project in projects
        },
    )
    pairs: list[Any] = plan_assignments(rules, wanted=spec["reviews"], seed=0).pairs
    queues = [
        [pair for pair in chance.sample(pairs, len(pairs)) if pair[0] == seat]
        for seat in range(len(judges))
    ]
    scored = [pair for queue in queues for pair in queue[: round(spec["scored"] * len(queue))]]
    scores = []
    for judge, project in scored:
        level = 3.2 + quality[project] + leniency[judge] + chance.gauss(0, 0.3)
        marks = {
            c["key"]: min(5, max(1, round(chance.gauss(level, 0.4)))) for c in spec["criteria"]
        }
        comment = chance.choice(spec["comments"]["warm" if level > 3.3 else "cool"])
        scores.append(dogfood.Score(judges[judge].id, projects[project].id, marks, comment))
    return scores


def _project_id(entry: Spec) -> str:
    return slugify(str(entry["title"]))
