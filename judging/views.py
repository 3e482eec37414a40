from functools import wraps
from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evenhand.core.errors import Forbidden
from events.access import Access, Permission
from events.web.forms import Attempt, posted
from events.web.pages import EventView, event_page
from judging.floor.selectors import phone_rounds
from judging.forms import ReviewForm
from judging.meeting.selectors import own_meetings
from judging.models import Review
from judging.models.reviews import CONTENT
from judging.modes import require_rubric
from judging.selectors import reviews, rounds
from judging.selectors.reviews import QueueRow
from judging.services.conflicts import recuse
from judging.services.reviews import practise, require_open, save_review
from submissions.views.gallery import project_context


def explains_set_aside(view: EventView) -> EventView:
    """Lead from a review that is no longer the judge's to their queue, and say why."""

    @wraps(view)
    def explained(request: HttpRequest, access: Access, **ids: str) -> HttpResponseBase:
        try:
            return view(request, access, **ids)
        except Forbidden:
            # An autosave must not take the queue's page for a success.
            is_save = "action" in request.POST
            if is_save or not (former := reviews.set_aside_review(access, **ids)):
                raise
        message = (
            _("You are recused from %s.")
            if former.state == Review.State.RECUSED
            else _("The organizers have handed %s to another judge.")
        )
        messages.info(request, message % former.project)
        return redirect("queue", access.event.slug)

    return explained


@event_page(Permission.JUDGE)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    sections, known = [], {round.pk: round for round in rounds.listed(access)}
    for round_id, group in groupby(reviews.own_queue(access), key=lambda row: row.round_id):
        round, rows = known[round_id], list(group)
        done, waiting = list[QueueRow](), list[QueueRow]()
        for row in rows:
            # A criterion that was added since sends a submitted review back.
            is_done = row.is_submitted and round.rubric.is_met_by(row.marks)
            (done if is_done else waiting).append(row)
        scores = round.rubric.scores([row.marks for row in done])
        sections.append(
            {
                "round": round,
                "waiting": [(row, None) for row in waiting],
                "done": list(zip(done, scores, strict=True)),
                "total": len(rows),
            }
        )
    context = {
        "sections": sections,
        "locked": reviews.locked_count(access),
        "has_no_track": lambda: not access.member(Permission.JUDGE).tracks.exists(),
        "on_foot": [(round.external_id, round.name) for round in phone_rounds(access)],
        # Only a closed round can have one, which spares the query while judging goes on.
        "meetings": own_meetings(access) if any(r.is_past_close for r in known.values()) else (),
    }
    return render(request, "judging/queue.html", context)


@never_cache  # Going back must not bring up old marks, which autosave would then store.
@event_page(Permission.JUDGE, post=True)
@explains_set_aside
def review(request: HttpRequest, access: Access, round_id: str, project_id: str) -> HttpResponse:
    own = reviews.own_review(
        access, round_id=round_id, project_id=project_id, to_show=request.method == "GET"
    )
    said = own.unsent or {name: getattr(own, name) for name in CONTENT}
    form = ReviewForm(
        posted(request), rubric=own.round.rubric, said={**said, "revision": own.revision}
    )
    if not access.event.has_teams:
        form.fields["feedback"].label = _("Feedback for the entrant")
    hidden: dict[str, object] = {}
    attempt, action = Attempt(request, form), request.POST.get("action", "submit")
    if request.method == "POST":
        with attempt:
            require_open(own.round)
            values = attempt.values()
            saved = save_review(
                access,
                round_id=round_id,
                project_id=project_id,
                marks=form.marks(),
                answers=form.answers(),
                submit=action == "submit",
                **{
                    name: values[name]
                    for name in ("feedback", "comment", "project_version", "revision", "editor")
                },
            )
            if action != "autosave":
                return _after_saving(request, access, saved, submitted=action == "submit")
            hidden["revision"], own = saved.revision, saved
        if action == "autosave":
            return attempt.autosave_report(hidden, state=own.get_state_display())
    context = {
        "review": own,
        "round": own.round,
        "form": form,
        "so_far": reviews.marks_so_far(access, own.round),
        **project_context(access, own.project, private=True),
    }
    return render(request, "judging/review.html", context, status=attempt.status)


def _after_saving(
    request: HttpRequest, access: Access, saved: Review, *, submitted: bool
) -> HttpResponse:
    if not submitted:
        messages.success(request, _("Draft saved. It counts once you submit it."))
        return redirect(request.path)
    messages.success(request, _("Your review of %s is in.") % saved.project)
    if following := reviews.next_project_id(access, saved):
        return redirect("review", access.event.slug, saved.round.external_id, following)
    return redirect("queue", access.event.slug)


@event_page(Permission.JUDGE, post=True)
@explains_set_aside
def recusal(request: HttpRequest, access: Access, round_id: str, project_id: str) -> HttpResponse:
    if request.method == "POST":
        reason = request.POST.get("reason", "")
        recuse(access, round_id=round_id, project_id=project_id, reason=reason)
        messages.success(request, _("You are recused, and will not be given their work again."))
        return redirect("queue", access.event.slug)
    own = reviews.own_review(access, round_id=round_id, project_id=project_id)
    return render(request, "judging/recusal.html", {"review": own})


@event_page(Permission.JUDGE, post=True)
def practice(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round, score = rounds.round(access, round_id), None
    require_rubric(round)
    form = ReviewForm(posted(request), rubric=round.rubric)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            attempt.values()
            score = practise(access, round_id=round_id, marks=form.marks())
    context = {"round": round, "form": form, "score": score}
    return render(request, "judging/practice.html", context, status=attempt.status)
