from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from voting.forms import PollForm, VerdictForm
from voting.models import Poll
from voting.selectors.polls import default_mode, find_poll, poll_of
from voting.selectors.review import review_queue, verdicts
from voting.services import polls
from voting.services.verdicts import record_verdict, reverse_verdict

CASES_PER_PAGE, VERDICTS_SHOWN = 10, 200


@event_page(Permission.MANAGE, post=True)
def set_up(request: HttpRequest, access: Access) -> HttpResponse:
    poll = find_poll(access)
    shown = poll or Poll(event=access.event, mode=default_mode(access.event))
    form = PollForm(posted(request), initial=model_to_dict(shown, polls.SETTINGS))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if "remove" in request.POST:
                with confirming(request, _("Remove the vote?"), button=_("Remove the vote")):
                    polls.remove_poll(access)
                messages.success(request, _("The vote is removed."))
                return redirect("admin:overview", access.event.slug)
            values = attempt.values()
            changes = {name: values[name] for name in (form.changed_data if poll else values)}
            polls.set_up_poll(access, changes=changes)
            return redirect("admin:vote", access.event.slug)
    return attempt.render_admin(
        "admin/voting/settings.html",
        title=_("Community vote"),
        poll=poll,
        shuts_out=shown.shuts_out,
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
                record_verdict(access, **values | {"ballots": values["ballots"].split()})
            if poll.sealed_at:
                messages.warning(request, _("The public result changes only when you publish."))
            return redirect(request.path)
    found = review_queue(access, poll)
    return attempt.render_admin(
        "admin/voting/review.html",
        title=_("Community vote"),
        poll=poll,
        review=found,
        page=paginate(request, found.cases, CASES_PER_PAGE),
        verdicts=verdicts(access)[:VERDICTS_SHOWN],
    )
