from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from events.access import Access, May
from events.pages import event_page
from events.posting import Attempt, posted
from judging.forms import ReviewForm
from judging.models import Review
from judging.selectors import reviews
from judging.services.reviews import require_open, save_review
from submissions.views.gallery import entry_context


@event_page(May.JUDGE)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    own = reviews.own_reviews(access)
    sections = []
    for round, group in groupby(own, key=lambda review: review.round):
        round.event = access.event
        in_round = list(group)
        waiting = [review for review in in_round if not review.is_done]
        done = [review for review in in_round if review.is_done]
        sections.append({"round": round, "waiting": waiting, "done": done, "total": len(in_round)})
    context = {"sections": sections, "locked": reviews.locked_count(access)}
    return render(request, "judging/queue.html", context)


@event_page(May.JUDGE, post=True)
def review(request: HttpRequest, access: Access, round_id: str, project_id: str) -> HttpResponse:
    own = reviews.own_review(access, round_id=round_id, project_id=project_id)
    form = ReviewForm(posted(request), review=own)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            require_open(own.round)
            values = attempt.values()
            saved = save_review(
                access,
                round_id=round_id,
                project_id=project_id,
                marks=form.marks(),
                comment=values["comment"],
                project_version=values["project_version"],
                submit="draft" not in request.POST,
            )
            return _after_saving(request, access, saved)
    context = {"review": own, "form": form, **entry_context(access, own.project, private=True)}
    return render(request, "judging/review.html", context, status=attempt.status)


def _after_saving(request: HttpRequest, access: Access, saved: Review) -> HttpResponse:
    if not saved.is_submitted:
        messages.success(request, _("Draft saved. It counts once you submit it."))
        return redirect(request.path)
    messages.success(request, _("Your review of %s is in.") % saved.project)
    if following := reviews.next_project_id(access, saved):
        return redirect("review", access.event.slug, saved.round.external_id, following)
    return redirect("queue", access.event.slug)
