from collections.abc import Mapping

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Closed, Invalid
from events.access import Access, May, require_unarchived
from judging import actions
from judging.models import Phase, Review, Round, Rubric
from judging.selectors.reviews import own_review
from judging.services.rounds import require_unpublished
from submissions.models import Project, ProjectVersion

MAX_COMMENT = 10_000


def require_open(round: Round) -> None:
    require_unarchived(round.event)
    require_unpublished(round)
    if round.phase == Phase.UPCOMING:
        raise Closed(_("Judging has not opened yet."), code="judging_not_open")
    if round.phase == Phase.CLOSED:
        raise Closed(_("Judging has closed."), code="judging_closed")


def save_review(
    access: Access,
    *,
    round_id: str,
    project_id: str,
    marks: Mapping[str, int],
    comment: str = "",
    submit: bool = True,
    project_version: int | None = None,
) -> Review:
    """Save a draft, or submit. A submitted review can be revised, but never become a draft.

    `project_version` is the version that the judge was looking at; by default, the latest.
    """
    with access.writing(May.JUDGE) as log:
        review = own_review(access, round_id=round_id, project_id=project_id)
        require_open(review.round)
        rubric, revising = review.round.rubric, review.is_submitted
        submit = submit or revising
        _check_marks(rubric, marks, complete=submit)
        current = {criterion.key for criterion in rubric.criteria}
        retired = {key: mark for key, mark in review.marks.items() if key not in current}
        values: dict[str, object] = {
            "state": Review.State.SUBMITTED if submit else Review.State.DRAFT,
            "marks": {**retired, **marks},
            "comment": comment,
            "project_version_id": _scored_version(review.project, project_version).pk,
            "rubric_id": rubric.pk,
        }
        if all(getattr(review, name) == value for name, value in values.items()):
            return review
        values["submitted_at"] = timezone.now() if submit else None
        for name, value in values.items():
            setattr(review, name, value)
        review.save(update_fields=values)
        if submit:
            action = actions.REVIEW_REVISED if revising else actions.REVIEW_SUBMITTED
            log.record(action, round=round_id, project=project_id, marks=dict(marks))
        else:
            log.record(actions.REVIEW_SAVED, round=round_id, project=project_id)
    return review


def _check_marks(rubric: Rubric, marks: Mapping[str, int], *, complete: bool) -> None:
    unknown = set(marks) - {criterion.key for criterion in rubric.criteria}
    errors = {key: _("The rubric has no such criterion.") for key in unknown}
    for criterion in rubric.criteria:
        if (complete or criterion.key in marks) and marks.get(criterion.key) not in criterion.marks:
            errors[criterion.key] = _("Give a mark from %(low)d to %(high)d.") % vars(criterion)
    if errors:
        raise Invalid({f"marks.{key}": [text] for key, text in errors.items()})


def _scored_version(project: Project, number: int | None) -> ProjectVersion:
    if number in (None, project.latest.number):
        return project.latest
    for version in project.versions.filter(number=number or 0):
        return version
    raise Invalid({"project_version": [_("This project has no such version.")]})
