from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from evenhand.core.qr import qr_svg
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from voting.admin.forms import PollForm, PublishForm, VerdictForm
from voting.models import Poll
from voting.selectors.polls import default_mode, find_poll, poll_of
from voting.selectors.review import review, verdicts
from voting.selectors.tally import live_tally, versions
from voting.services import polls
from voting.services.publishing import publish_tally
from voting.services.verdicts import decide, reverse_verdict

STANDINGS_PER_PAGE, CASES_PER_PAGE, VERDICTS_SHOWN = 25, 10, 200


@event_page(Permission.MANAGE, post=True)
def tally(request: HttpRequest, access: Access) -> HttpResponse:
    poll = find_poll(access)
    if poll is None:
        return redirect("admin:vote_settings", access.event.slug)
    form = PublishForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if "close" in request.POST:
                polls.close_poll(access)
                return redirect(request.path)
            publish_tally(access, **attempt.values())
            return redirect("vote_results", access.event.slug)
    counted = live_tally(access, poll)
    url = settings.BASE_URL + reverse("ballot", args=[access.event.slug])
    return admin_page(
        request,
        "admin/voting/tally.html",
        attempt.status,
        title=_("Community vote"),
        poll=poll,
        form=form,
        tally=counted,
        # While ballots come in it would be worked out afresh for every look at the tally.
        review=review(access, poll) if poll.has_closed else None,
        published=versions(poll).last(),
        ballot_url=url,
        qr=qr_svg(url),
        page=Paginator(counted.standings, STANDINGS_PER_PAGE).get_page(request.GET.get("page")),
    )


@event_page(Permission.MANAGE, post=True)
def set_up(request: HttpRequest, access: Access) -> HttpResponse:
    poll = find_poll(access)
    shown = poll or Poll(mode=default_mode(access.event))
    form = PollForm(posted(request), initial=model_to_dict(shown, polls.SETTINGS))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if "remove" in request.POST:
                polls.remove_poll(access)
                messages.success(request, _("The vote is removed. Its prize stays under Prizes."))
                return redirect("admin:overview", access.event.slug)
            values = attempt.values()
            changes = {name: values[name] for name in (form.changed_data if poll else values)}
            polls.set_up_poll(access, changes=changes)
            return redirect("admin:vote", access.event.slug)
    return admin_page(
        request,
        "admin/voting/settings.html",
        attempt.status,
        title=_("Community vote"),
        poll=poll,
        form=form,
        voted=access.event.ballots.exists(),
    )


@event_page(Permission.MANAGE, post=True)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    poll, form = poll_of(access), VerdictForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if verdict_id := request.POST.get("reverse"):
                reverse_verdict(access, verdict_id=slugify(verdict_id))
            else:
                values = attempt.values()
                decide(access, **values | {"ballots": values["ballots"].split()})
            if poll.sealed_at:
                messages.warning(request, _("The public result changes only when you publish."))
            return redirect(request.path)
    found = review(access, poll)
    return admin_page(
        request,
        "admin/voting/review.html",
        attempt.status,
        title=_("Community vote"),
        poll=poll,
        form=form,
        review=found,
        page=Paginator(found.cases, CASES_PER_PAGE).get_page(request.GET.get("page")),
        verdicts=verdicts(access)[:VERDICTS_SHOWN],
    )
