"""An event's overview in the admin: its stages in order, and what to do next."""

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from evenhand.certificates.models import Certificate
from evenhand.results.notices import is_outdated
from evenhand.results.page import ResultsPage
from evenhand.results.selectors import published_results
from events import selectors
from events.access import Access, Permission
from events.mail.messages import held_up
from events.models import Event, Role
from events.web.admin.base import admin_page
from events.web.admin.scoping import remember_event
from events.web.pages import event_page
from judging.models import Budget, Phase
from judging.modes import mode_of
from judging.selectors import dashboard, rounds
from submissions.models import Draft, Question
from submissions.selectors.eligibility import open_cases
from voting.models import Poll
from voting.selectors.comments import moderation_queue


@event_page(Permission.MANAGE)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    event = access.event
    remember_event(request, event.slug)
    round, *further = rounds.listed(access)
    progress = dashboard.progress(access, round)
    people = selectors.people(access).aggregate(
        invited=Count("pk", filter=Q(role=Role.JUDGE)),
        participants=Count("pk", filter=Q(role=Role.PARTICIPANT)),
    )
    published = round.phase == Phase.PUBLISHED
    checking_eligibility = event.has_closed() and not published
    cases = len(open_cases(access)) if checking_eligibility else 0
    walked = mode_of(round).is_pulled(at_tables=hasattr(round, "floor"))
    expected = dashboard.expected(round, progress)
    scored = 0 < expected <= progress.submitted
    poll = Poll.objects.filter(event=event).first() if event.has_vote else None
    budget = Budget.objects.filter(prize__event=event).first()
    # An event that asks for a number and has nothing to give is most likely a grant round.
    lacks_budget = event.questions.filter(kind=Question.Kind.NUMBER).exists() and not (
        published or event.prizes.exists()
    )
    done = {
        "details": event.visibility != Event.Visibility.DRAFT,
        "budget": not lacks_budget,
        "judges": people["invited"] > 0,
        "entries": event.has_closed() and progress.projects > 0,
        "eligibility": published or (event.has_closed() and not cases),
        "assign": published or (progress.projects > 0 and (walked or not progress.short)),
        "judging": published or scored or round.phase == Phase.CLOSED,
        "publish": published
        and all(other.published_at or other.tie_break_for_id for other in further),
        "vote": poll is None or poll.sealed_at is not None,
        "share": published and Certificate.objects.filter(event=event).exists(),
    }
    stages = {stage: "done" if finished else "" for stage, finished in done.items()}
    if not all(done.values()):
        stages[next(stage for stage, finished in done.items() if not finished)] = "next"
    results = published_results(access)
    given = {award.prize_id for award in results.prizes()}
    return admin_page(
        request,
        "admin/overview.html",
        title=event.name,
        round=round,
        progress=progress,
        walked=walked,
        expected=expected,
        people=people,
        joined=len(dashboard.joined_judges(access)),
        reported=moderation_queue(access).filter(reports__isnull=False).distinct().count(),
        outdated=is_outdated(access, results),
        correction=ResultsPage(access, results, None).correction,
        held_mail=held_up(event).count(),
        tracks=selectors.tracks(access),
        checking_eligibility=checking_eligibility,
        cases=cases,
        unsent=Draft.objects.filter(team__event=event, is_submitted=False).count(),
        prizes=event.prizes.count(),
        budget=budget,
        poll=poll,
        questions=event.questions.count(),
        public_url=settings.BASE_URL + event.get_absolute_url(),
        further=further,
        unawarded=event.prizes.exclude(pk__in=given) if done["publish"] and done["vote"] else [],
        stages=stages,
    )
