from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from events.access import Access
from events.selectors import tracks
from events.web.forms import Attempt
from events.web.pages import paginate
from voting.forms import ChoiceForm
from voting.models import Poll
from voting.selectors.ballots import ShuffledProjects, own_ballot, stored_choices
from voting.selectors.polls import poll_of, require_open
from voting.selectors.tally import published_tally
from voting.services.ballots import change_ballot
from voting.views.admission import admission_page, settle_claim
from voting.views.passes import get_pass, set_pass, unclaimed_voter, voting_page
from voting.voters import Voter, anonymous_voter, identify_voter, origin_of, require_voter

PROJECTS_PER_PAGE = 24


@voting_page
def ballot(request: HttpRequest, access: Access) -> HttpResponseBase:
    poll = poll_of(access)
    if request.method == "POST":
        is_claim = "claim" in request.POST
        return settle_claim(request, poll) if is_claim else _change(request, access, poll)
    if poll.sealed_at and published_tally(access):
        return redirect("vote_results", access.event.slug)
    voter = identify_voter(access, poll, get_pass(request, poll))
    if unclaimed_voter(request, poll) and not (voter and stored_choices(voter) is not None):
        return render(request, "voting/claim.html")
    if voter:
        return _ballot_page(request, access, voter)
    if poll.mode == Poll.Mode.LINK and poll.is_open and access.sees_entries:
        voter = anonymous_voter(poll)
        return set_pass(request, _ballot_page(request, access, voter), poll, voter.ballot_pass)
    return admission_page(request, poll)


def _change(request: HttpRequest, access: Access, poll: Poll) -> HttpResponse:
    """Change the ballot. With ballot.js, the response is only the parts that change."""
    voter, form = require_voter(access, poll, get_pass(request, poll)), ChoiceForm(request.POST)
    if request.POST.get("shown") not in (None, poll.digest("page", voter.key)):
        return redirect(request.get_full_path())  # The device has changed hands in another tab.
    attempt, in_place = Attempt(request, form), "Ballot-Parts" in request.headers
    ballot, project = None, ""
    with attempt:
        require_open(poll)
        project, votes = attempt.values()["set"].split()
        ballot = change_ballot(access, voter, origin_of(request), votes={project: int(votes)})
        if not in_place:
            return redirect(f"{request.get_full_path()}#title-{project}")
    problems = [text for texts in form.errors.values() for text in texts]
    if not in_place:
        return _ballot_page(request, access, voter, attempt.status, problems=problems)
    ballot = ballot or own_ballot(voter)
    context = {
        "ballot": ballot,
        "problems": problems,
        "id": project,
        "n": ballot.votes.get(project, 0),
    }
    return render(request, "voting/ballot_parts.html", context, status=attempt.status)


def _ballot_page(
    request: HttpRequest, access: Access, voter: Voter, status: int = 200, **more: object
) -> HttpResponse:
    poll, ballot = voter.poll, own_ballot(voter)
    context = {"poll": poll, "ballot": ballot, **more}
    if not poll.is_open or access.event.archived_at:
        return render(request, "voting/not_open.html", context, status=status)
    q, track = request.GET.get("q", ""), request.GET.get("track", "")
    projects = ShuffledProjects(access, voter, q=q, track=track)
    page = paginate(request, projects, PROJECTS_PER_PAGE)
    context |= {
        "page": page,
        "cards": [(*card, ballot.votes.get(card.id, 0)) for card in page],
        "illustrated": any(card.thumbnail for card in page),
        "q": q,
        "track_id": track,
        "tracks": tracks(access),
        "can_leave": poll.mode in (Poll.Mode.EMAIL, Poll.Mode.CODE) and get_pass(request, poll),
        "shown": poll.digest("page", voter.key),
    }
    return render(request, "voting/ballot.html", context, status=status)
