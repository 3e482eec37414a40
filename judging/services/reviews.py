from collections.abc import Mapping
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Conflict, Invalid
from events.access import Access, Permission, require_unarchived
from judging import actions
from judging.models import Phase, Review, Round, Rubric
from judging.models.reviews import CONTENT
from judging.modes import require_rubric
from judging.selectors import rounds
from judging.selectors.reviews import next_project_id, own_review
from judging.services.focus import focus_when_due
from judging.services.rounds import require_no_meeting, require_unpublished
from submissions.models import Project, ProjectVersion

MAX_COMMENT = 10_000


def require_open(round: Round) -> None:
    require_unarchived(round.event)
    require_unpublished(round)
    if round.phase == Phase.UPCOMING:
        raise Closed(_("Judging has not opened yet."), code="judging_not_open")
    if round.phase == Phase.PAUSED:
        raise Closed(_("The organizers have paused judging."), code="judging_paused")
    if round.phase == Phase.CLOSED:
        raise Closed(_("Judging has closed."), code="judging_closed")
    require_no_meeting(round)


def save_review(
    access: Access,
    *,
    round_id: str,
    project_id: str,
    marks: Mapping[str, float],
    answers: Mapping[str, str] | None = None,
    feedback: str = "",
    comment: str = "",
    submit: bool = True,
    project_version: int | None = None,
    revision: int | None = None,
    editor: str = "",
) -> Review:
    """Save a draft, or submit. What was submitted keeps counting until it is submitted again.

    `project_version` is the version that the judge was looking at; by default, the latest.
    With `revision`, it refuses to overwrite what another `editor` has saved since.
    """
    with access.writing(Permission.JUDGE) as log:
        review = own_review(access, round_id=round_id, project_id=project_id)
        require_open(review.round)
        was_in = review.is_submitted
        store_review(
            log,
            review,
            rubric=review.round.rubric,
            marks=marks,
            answers=answers,
            feedback=feedback,
            comment=comment,
            submit=submit,
            project_version=project_version,
            revision=revision,
            editor=editor,
        )
        if submit and not was_in:
            focus_when_due(review.round, lambda: next_project_id(access, review) is None)
    return review


def store_review(
    log: Log,
    review: Review,
    *,
    rubric: Rubric,
    marks: Mapping[str, float],
    answers: Mapping[str, str] | None = None,
    feedback: str = "",
    comment: str = "",
    submit: bool = True,
    project_version: int | None = None,
    revision: int | None = None,
    editor: str = "",
    via: Literal["", "phone", "paper"] = "",
) -> None:
    """Write a review. The caller has settled that it may be written now."""
    answers, revising = answers or {}, review.is_submitted
    check_review(rubric, marks, answers, complete=submit)
    current = {item.key for item in rubric.items}
    retired = {key: mark for key, mark in review.marks.items() if key not in current}
    # Neither a phone nor a sheet shows the earlier answers, so there a blank erases nothing.
    kept = {key: text for key, text in review.answers.items() if via or key not in current}
    said = {
        "marks": {**retired, **marks},
        "answers": kept | {key: text for key, text in answers.items() if text},
        "feedback": feedback,
        "comment": comment,
    }
    before = {name: getattr(review, name) for name in CONTENT}
    unseen = revision not in (None, review.revision) and not (editor and editor == review.editor)
    if unseen and said != before | review.unsent:
        raise Conflict(
            _("You have changed this review in another tab. Reload to see both versions."),
            code="stale_version",
        )
    stamp = {"revision": review.revision + 1, "editor": editor}
    about = {"round": review.round.external_id, "project": review.project.external_id}
    about |= {"via": via} if via else {}
    if revising and not submit:
        if _store(review, {"unsent": {} if said == before else said}, **stamp):
            log.record(actions.REVIEW_SAVED, **about)
        return
    submitted_before = review.submitted_at
    values: dict[str, object] = {
        **said,
        "unsent": {},
        "state": Review.State.SUBMITTED if submit else Review.State.DRAFT,
        "project_version_id": _scored_version(review.project, project_version).pk,
        "rubric_id": rubric.pk,
        "on_paper": via == "paper",
    }
    if not _store(review, values, submitted_at=timezone.now() if submit else None, **stamp):
        return
    if not submit:
        log.record(actions.REVIEW_SAVED, **about)
    elif revising:
        review.history.create(submitted_at=submitted_before or timezone.now(), **before)
        log.record(actions.REVIEW_REVISED, **about, marks=_for_the_log(marks))
    else:
        log.record(actions.REVIEW_SUBMITTED, **about, marks=_for_the_log(marks))


def practise(access: Access, *, round_id: str, marks: Mapping[str, float]) -> float | None:
    """Return the score that these marks would give. Nothing is stored, so it can never count."""
    access.require(Permission.JUDGE)
    round = rounds.round(access, round_id)
    require_rubric(round)
    rubric = round.rubric
    check_review(rubric, marks, {}, complete=True)
    return rubric.scores([marks])[0]


def check_review(
    rubric: Rubric, marks: Mapping[str, float], answers: Mapping[str, str], *, complete: bool
) -> None:
    given = [*(f"marks.{key}" for key in marks), *(f"answers.{key}" for key in answers)]
    labels = {item.field_name: item.label for item in rubric.items}
    errors = {name: _("The rubric has no such criterion.") for name in given if name not in labels}
    for c in rubric.criteria:
        if (complete or c.key in marks) and not c.has_mark(marks.get(c.key)):
            whole = _("Give a mark from %(low)s to %(high)s.")
            stepped = _("Give a mark from %(low)s to %(high)s, in steps of %(step)s.")
            errors[c.field_name] = (whole if c.step == 1 else stepped) % vars(c)
    for question in rubric.questions:
        if (
            (answer := answers.get(question.key))
            and question.options
            and answer not in question.options
        ):
            errors[question.field_name] = _("Choose one of: %s.") % ", ".join(question.options)
    if errors:
        raise Invalid({name: [text] for name, text in errors.items()}, labels)


def _for_the_log(marks: Mapping[str, float]) -> dict[str, int | str]:
    """Spell fractions as text, since the log holds no floats."""
    return {key: str(mark) if mark % 1 else int(mark) for key, mark in marks.items()}


def _store(review: Review, values: Mapping[str, object], **along_with: object) -> bool:
    """Save the values unless the review has them all already."""
    if all(getattr(review, name) == value for name, value in values.items()):
        return False
    for name, value in {**values, **along_with}.items():
        setattr(review, name, value)
    review.save(update_fields=[*values, *along_with] if review.pk else None)
    return True


def _scored_version(project: Project, number: int | None) -> ProjectVersion:
    if number in (None, project.latest.number):
        return project.latest
    for version in project.versions.filter(number=number or 0):
        return version
    raise Invalid({"project_version": [_("This project has no such version.")]})
