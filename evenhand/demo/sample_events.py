"""The built-in demo: four invented events at different stages, dated from today."""

import json
import random
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import cycle, product
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.text import slugify

from evenhand.core.tabular.findings import Findings
from evenhand.demo.accounts import DemoAccount, assign_roles
from evenhand.demo.artwork import add_cover, add_sponsor
from evenhand.demo.floor import open_floor
from evenhand.demo.stories import write_up
from evenhand.demo.vote import simulate_vote
from evenhand.imports.batch import (
    Batch,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
    ImportedTeam,
)
from evenhand.imports.importing import apply_import
from evenhand.imports.options import ImportOptions
from evenhand.results.services.decisions import follow_score_order
from evenhand.results.services.publishing import publish, rank_rounds
from events.access import Access
from events.models import Event
from events.services.catalogue import PRIZES
from judging.engine.allocation import Rules, plan_assignments
from judging.models import Criterion
from judging.models.rounds import FIRST_ROUND
from judging.services.assignments import assign_reviews
from judging.services.rounds import update_round
from submissions.services.questions import QUESTIONS

PAGE_FIELDS = ("tagline", "place", "schedule", "description", "rules", "accent")
EVENT_FIELDS = ("slug", "name", "time_zone", *PAGE_FIELDS)

Spec = dict[str, Any]


def load_demo_events(accounts: Mapping[str, DemoAccount]) -> dict[str, Event]:
    demo = json.loads((settings.RESOURCE_DIR / "fixtures" / "demo.json").read_bytes())
    return {
        spec["slug"]: Event.objects.filter(slug=spec["slug"], is_demo=True).first()
        or _create_demo_event(demo | spec, accounts)
        for spec in demo["events"]
    }


@transaction.atomic
def _create_demo_event(spec: Spec, accounts: Mapping[str, DemoAccount]) -> Event:
    now = timezone.now()
    deadline = now.replace(hour=16, minute=0, second=0, microsecond=0)
    deadline += timedelta(days=spec["days_to_deadline"])
    event = Event(
        **{name: spec[name] for name in EVENT_FIELDS},
        submissions_open=deadline - timedelta(days=30),
        submissions_close=deadline,
        visibility=Event.Visibility.PUBLIC,
        early_gallery=True,
        results_detail=Event.ResultsDetail.ALL,
        is_demo=True,
    )
    operator = Access.for_operator(event)
    apply_import(operator, _make_batch(spec, last_entry=min(now, deadline)), ImportOptions())
    for prize in spec["prizes"]:
        PRIZES.add(operator, values=prize)
    add_cover(operator, spec["cover"])
    for name in spec["sponsors"]:
        add_sponsor(operator, name)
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
    assign_roles(event, accounts)
    # An import's comments are private, and the demo's are meant for the teams.
    event.rounds.get().reviews.update(feedback=F("comment"), comment="")
    if "vote" in spec:
        simulate_vote(event, spec["vote"])
    if "zones" in spec:
        open_floor(operator, spec["zones"])
    if spec["scored"] == 1:
        rank_rounds(operator)
        while follow_score_order(operator):
            pass
        publish(operator)
    return event


def _make_batch(spec: Spec, *, last_entry: datetime) -> Batch:
    rng = random.Random(spec["slug"])
    batch = Batch(findings=Findings(skip_invalid=False))
    batch.criteria = [Criterion(**criterion) for criterion in spec["criteria"]]
    batch.tracks = {slugify(name): name for name in spec["tracks"]}
    tracks = list(batch.tracks)
    for seat, name in enumerate(spec["judges"]):
        judge = ImportedPerson(id=slugify(name), name=name, email=f"{slugify(name)}@example.org")
        judge.tracks = [tracks[(seat + n) % len(tracks)] for n in (0, 1)]
        batch.judges.append(judge)
    names = [" ".join(parts) for parts in product(spec["given_names"], spec["family_names"])]
    random.Random(spec["name"]).shuffle(names)
    for entry, stack in zip(spec["projects"], cycle(spec["stacks"])):
        team = ImportedTeam(id=slugify(entry["team"]), name=entry["team"])
        for number in range(1, rng.randint(3, 4)):
            address = f"{team.id}-{number}@example.org"
            team.members.append(ImportedPerson(name=names.pop(), email=address))
        key, track = slugify(entry["title"]), tracks[entry["track"]]
        project = ImportedProject(id=key, title=entry["title"], team=team, track=track)
        project.content = {
            "summary": entry["summary"],
            "description": write_up(
                entry["description"], spec["story"], *stack, title=project.title, team=team.name
            ),
            "tags": [*entry["tags"], *map(str.lower, stack)],
            "repo_url": f"https://example.org/{team.id}/{key}",
        }
        project.submitted_at = last_entry - timedelta(minutes=rng.randint(5, 2000))
        batch.projects.append(project)
    batch.reviews = list(_simulate_reviews(spec, batch, rng))
    return batch


def _simulate_reviews(spec: Spec, batch: Batch, rng: random.Random) -> Iterator[ImportedReview]:
    """Yield reviews from judges who differ in leniency, as real ones do."""
    judges, projects = batch.judges, batch.projects
    quality = [rng.gauss(0, 0.7) for _project in projects]
    leniency = [rng.gauss(0, 0.4) for _judge in judges]
    panels = {t: [n for n, j in enumerate(judges) if t in (j.tracks or ())] for t in batch.tracks}
    rules = Rules(tracks=dict(enumerate(project.track for project in projects)), panels=panels)
    pairs: list[Any] = plan_assignments(rules, wanted=spec["reviews"], seed=0).pairs
    queues = [
        [pair for pair in rng.sample(pairs, len(pairs)) if pair[0] == seat]
        for seat in range(len(judges))
    ]
    scored = [pair for queue in queues for pair in queue[: round(spec["scored"] * len(queue))]]
    for judge, project in scored:
        level = 3.2 + quality[project] + leniency[judge] + rng.gauss(0, 0.3)
        marks = {c.key: min(5, max(1, round(rng.gauss(level, 0.4)))) for c in batch.criteria}
        comment = rng.choice(spec["comments"]["warm" if level > 3.3 else "cool"])
        yield ImportedReview(judges[judge], projects[project], dict(marks), comment)
