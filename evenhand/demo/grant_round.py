"""The demo's grant round: reviewed and ranked, with its funding still to decide."""

import json
import random
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from audit.services import OPERATOR, open_log
from evenhand.core.tabular.findings import Findings
from evenhand.demo.accounts import DemoAccount, assign_roles
from evenhand.demo.stories import write_up
from evenhand.imports.batch import (
    Batch,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
    ImportedTeam,
)
from evenhand.imports.importing import apply_import
from evenhand.imports.options import ImportOptions
from evenhand.lifecycle.services import set_up_event
from evenhand.lifecycle.starting_points import Start, starting_point
from evenhand.results.funding.services import add_budget
from evenhand.results.services.publishing import rank_rounds
from events.access import Access
from events.models import Event
from judging.models import Phase
from judging.models.rounds import FIRST_ROUND
from judging.services.rounds import set_phase
from submissions.models import Question

REVIEWS = 3


@transaction.atomic
def load_grant_round(accounts: Mapping[str, DemoAccount]) -> None:
    spec = json.loads((settings.RESOURCE_DIR / "fixtures" / "grant_round.json").read_bytes())
    if Event.objects.filter(slug=spec["event"]["slug"]).exists():
        return
    start, deadline = starting_point(Start.GRANTS), timezone.now() - timedelta(days=20)
    event = Event(
        **start.event,
        **spec["event"],
        submissions_close=deadline.replace(minute=0, second=0, microsecond=0),
        visibility=Event.Visibility.PUBLIC,
        is_demo=True,
    )
    with open_log(event.chain, actor=OPERATOR):
        set_up_event(event, start)
    event.questions.filter(kind=Question.Kind.FILE).update(required=False)
    operator, amount = Access.for_operator(event), event.questions.get(kind=Question.Kind.NUMBER)
    apply_import(operator, _make_batch(spec, event, amount), ImportOptions())
    terms = {"total": Decimal(spec["budget"]), "currency": "EUR"}
    add_budget(operator, name="Small grants", question=amount.external_id, **terms)
    assign_roles(event, accounts)
    set_phase(operator, round_id=FIRST_ROUND, phase=Phase.CLOSED)
    rank_rounds(operator)


def _make_batch(spec: dict[str, Any], event: Event, amount: Question) -> Batch:
    rng, track = random.Random(event.slug), event.tracks.get()
    batch = Batch(findings=Findings(skip_invalid=False))
    batch.criteria, batch.tracks = (
        event.rounds.get().rubric.criteria,
        {track.external_id: track.name},
    )
    batch.judges = [_person(name, tracks=[track.external_id]) for name in spec["judges"]]
    for applicant, title, summary, requested in spec["applications"]:
        team = ImportedTeam(id=slugify(applicant), name=applicant, members=[_person(applicant)])
        project = ImportedProject(
            id=slugify(title), title=title, team=team, track=track.external_id
        )
        text = write_up(f"We ask for €{requested:,}.", spec["story"], title=title, team=applicant)
        project.content = {"summary": summary, "description": text, amount.key: str(requested)}
        project.submitted_at = event.submissions_close - timedelta(hours=rng.randint(1, 200))
        batch.projects.append(project)
        quality = rng.gauss(0.55, 0.2)
        for judge in rng.sample(batch.judges, REVIEWS):
            marks = {
                c.key: round(c.low + (c.high - c.low) * min(max(rng.gauss(quality, 0.15), 0), 1))
                for c in batch.criteria
            }
            batch.reviews.append(ImportedReview(judge, project, dict(marks), ""))
    return batch


def _person(name: str, **more: Any) -> ImportedPerson:
    return ImportedPerson(id=slugify(name), name=name, email=f"{slugify(name)}@example.org", **more)
