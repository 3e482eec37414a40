"""The vote's tally in the admin, with the prizes that publishing it would give."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import form_field
from evenhand.core.qr import qr_svg
from evenhand.core.routes import absolute_url
from evenhand.results.admin.confirmation import confirm_publishing
from evenhand.results.release import vote_release
from evenhand.results.services.publishing import publish_vote
from events.access import Access, Permission
from events.models import Prize
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, paginate
from voting.models import PublishedTally
from voting.selectors.polls import find_poll
from voting.selectors.review import review_queue
from voting.selectors.tally import live_tally, published_versions
from voting.services import polls

STANDINGS_PER_PAGE = 25


@event_page(Permission.MANAGE, post=True)
def tally(request: HttpRequest, access: Access) -> HttpResponse:
    poll = find_poll(access)
    if poll is None:
        return redirect("admin:vote_settings", access.event.slug)
    attempt = Attempt(request, PublishForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            if "close" in request.POST:
                with confirming(request, _("Close voting now?"), button=_("Close voting")):
                    polls.close_poll(access)
                return redirect(request.path)
            if "share" in request.POST:
                polls.set_sharing(access, share_narrow=request.POST["share"] == "yes")
                return redirect(request.path)
            values = attempt.values()
            if poll.has_closed:
                question = _("Publish the vote's result?")
                confirm_publishing(request, access, question, vote_release(access, poll))
            publish_vote(access, **values)
            return redirect("vote_results", access.event.slug)
    release = vote_release(access, poll, live=True)
    counted = release.tally or live_tally(access, poll)
    url = absolute_url("ballot", access.event.slug)
    return attempt.render_admin(
        "admin/voting/tally.html",
        title=_("Community vote"),
        poll=poll,
        tally=counted,
        outcomes=[o for o in release.outcomes if o.prize.kind == Prize.Kind.COMMUNITY],
        # While ballots come in it would be worked out afresh for every look at the tally.
        review=review_queue(access, poll) if poll.has_closed else None,
        published=published_versions(poll).last(),
        ballot_url=url,
        qr=qr_svg(url),
        page=paginate(request, counted.standings, STANDINGS_PER_PAGE),
    )


class PublishForm(forms.Form):
    reason = form_field(PublishedTally, "reason", label=_("Why the result changes"))
