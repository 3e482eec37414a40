"""What the published results tell an applicant about their request."""

from decimal import Decimal
from typing import NamedTuple

from evenhand.results.models import Award
from evenhand.results.selectors import PublishedResults
from submissions.models import Project, Status
from submissions.models.projects import competing_for


class Answer(NamedTuple):
    verdict: str  # "fund", "waitlist" or "decline".
    prize_name: str = ""
    amount: Decimal | None = None
    requested: Decimal | None = None  # Only if that was more.
    currency: str = ""


def answers_for(results: PublishedResults, project: Project) -> list[Answer]:
    """Return an entry's grants and whether it waits. It has none until a budget is published."""
    if not (settled := [award for award in results.prizes() if award.settles_budget]):
        return []
    original = project.duplicate_of_id or project.pk
    copies = Project.objects.filter(pk=original) | Project.objects.filter(duplicate_of=original)
    ids = dict(copies.values_list("pk", "external_id"))
    answers = [_funded(award) for award in settled if award.project_id in ids]
    if project.status == Status.SUBMITTED and not results.waitlist().isdisjoint(ids.values()):
        answers.append(Answer("waitlist"))
    prizes = {award.prize for award in settled}
    if not answers and any(copies.filter(competing_for(prize)).exists() for prize in prizes):
        answers.append(Answer("decline"))
    return answers


def _funded(grant: Award) -> Answer:
    entered = grant.project.version.details if grant.project and grant.project.version else {}
    asked = Decimal(entered.get(grant.prize.budget.question.key) or 0)
    requested = asked if asked > (grant.amount or 0) else None
    return Answer("fund", grant.prize_name, grant.amount, requested, grant.currency)
