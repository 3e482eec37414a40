"""A made-up event with a row in every table that an archive holds."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from audit.services import open_log
from evenhand.announcements.services import announce
from evenhand.certificates.issuing import issue_certificates
from evenhand.results.funding.services import draw_lottery, fix_pool, set_budget
from evenhand.results.models import Disclosure
from evenhand.results.release import whole_release
from evenhand.results.services.decisions import settle_tie
from evenhand.results.services.publishing import publish_round
from evenhand.sponsors.services import make_link, save_notes
from events.models import Role
from events.services.consents import change_consents
from events.services.pictures import set_cover, set_logo, set_sponsor_logo
from judging.floor.models import Absence, Floor, Stage, Table, Tap
from judging.models import Meeting
from judging.pairwise.comparing import record_comparison
from judging.services.conflicts import settle_conflict
from judging.services.exclusions import exclude
from judging.services.reviews import save_review
from judging.services.rounds import add_round, set_phase
from judging.services.rubrics import revise_rubric
from judging.services.runs import rank_round
from submissions.services.attachments import attach_file
from submissions.services.drafts import SeenState, save_draft
from submissions.services.eligibility import create_ruling
from submissions.services.images import add_image
from submissions.services.projects import submit_draft
from tests.factories import make_document, make_picture, make_project, make_review
from tests.submissions.pictures import resize_pictures
from tests.world import FULL_MARKS, World
from voting.models import Ballot, Comment, Poll, PublishedTally, Verdict, Win

DRAFT_TEXT = "For the team alone."
UNSENT_TEXT = "Second thoughts, not sent."
VOTER_KEY = "a-digest-of-the-voter"


def full_event():
    world = World()
    organizer = world.access(world.organizer)
    set_logo(organizer, upload=make_picture())
    set_cover(organizer, upload=make_picture(colour="blue"))
    world.event.sponsors.create(external_id="rope", name="Rope", website="https://example.org")
    set_sponsor_logo(organizer, row_id="rope", upload=make_picture(colour="red"))
    world.change_event(tagline="Ahoy", place="Pier 4", schedule="Noon | Lunch")
    world.event.prizes.create(external_id="best", name="Best", value="€500")
    world.event.prizes.create(external_id="tide", name="Tide", kind="track", track=world.sea)
    world.event.prizes.create(external_id="green", name="Grünster Preis 🌱", kind="opt_in")
    world.event.questions.create(external_id="slides", name="Slides", kind="url")
    world.event.questions.create(external_id="cost", name="Cost", kind="number", maximum="99.5")
    world.event.questions.create(external_id="plan", name="Plan", kind="file", max_megabytes=2)
    world.change_event(required_consents="I accept the rules.", ask_video_url="hidden")
    change_consents(world.access(world.participant), consents=["I accept the rules."])
    _enter(world)
    _judge(world)
    _hold_a_final(world)
    _publish(world)
    maps = world.event.prizes.create(external_id="maps", name="Maps", kind="opt_in")
    maps.projects.add(world.kite)
    save_notes(make_link(organizer, prize_id="maps"), notes={"kite": "Good maps."})
    _vote(world)
    _fund(world)
    announce(world.access(world.organizer), audience="winners", subject="You won {prize}")
    issue_certificates(world.access(world.organizer))
    return world


def _enter(world):
    deadline = world.event.submissions_close
    world.open_submissions()
    team = world.access(world.participant)
    values = {
        "answers.slides": "https://example.org/\u200b",
        "answers.cost": "0",
        "prizes": ["green"],
        "tags": "wind, maps",
    }
    save_draft(
        team, values=values | {"description": "Line one\n\nخط دو\u2028three"}, seen=SeenState()
    )
    add_image(team, upload=make_picture(), as_thumbnail=True)
    attach_file(team, question_id="plan", upload=make_document())
    submit_draft(team)
    save_draft(team, values={"summary": DRAFT_TEXT}, seen=SeenState(revision=3))
    add_image(team, upload=make_picture(colour="red"))
    attach_file(team, question_id="plan", upload=make_document("Étude.docx", "Not submitted"))
    resize_pictures()
    world.change_event(submissions_close=deadline)
    make_project(world.land, "loaf-again")
    organizer = world.access(world.organizer)
    create_ruling(
        organizer, project_id="loaf-again", kind="merge", other_id="loaf", reason="The same"
    )


def _judge(world):
    """The sea track's two projects end level."""
    organizer, judge = world.access(world.organizer), world.access(world.judge)
    raft = make_project(world.sea, "raft")
    make_review(world.round, world.sea_judge, raft, [3, 3, 3])
    second = world.person("second", Role.JUDGE, tracks=[world.sea], user=None)
    for project in (raft, world.buoy):
        make_review(world.round, second, project, [4, 3, 3])
    kite = {"round_id": "main", "project_id": "kite", "marks": FULL_MARKS}
    save_review(judge, **kite, feedback="Lovely")
    save_review(judge, **kite, comment=UNSENT_TEXT, submit=False)
    criteria = [{**vars(c), "weight": n + 0.5} for n, c in enumerate(world.round.rubric.criteria)]
    revise_rubric(organizer, round_id="main", criteria=criteria, reason="As announced")
    exclude(organizer, round_id="main", judge_id="peer", project_id="loaf", reason="A friend")
    settle_conflict(organizer, judge_id="sea-judge", team_id="mend", reason="A colleague")


def _hold_a_final(world):
    organizer, now = world.access(world.organizer), timezone.now()
    final = add_round(
        organizer,
        values={
            "name": "Final",
            "mode": "pairwise",
            "scope": "shortlist",
            "shortlist": ["kite", "loaf"],
            "tracks": ["land"],
            "prizes": ["green"],
            "judges": ["judge"],
        },
    )
    pair = {"round": final, "judge": world.judge}
    with open_log(world.event.chain, actor="person:judge") as log:
        record_comparison(log, **pair, winner=world.kite, loser=world.loaf, at=now)
    world.event.excluded_spans.create(
        round=final, starts_at=now - timedelta(hours=2), ends_at=now, reason="A fire drill"
    )
    Floor.objects.create(round=final)
    Stage.objects.create(
        floor=Floor.objects.create(round=world.round), order=["loaf"], current="loaf"
    )
    Table.objects.create(project=world.kite, label="7", zone="Hall")
    tap = Tap.objects.create(**pair, key="one", kind="absent", project=world.loaf, made_at=now)
    said = {"marks": {"impact": 9}, "rubric": 1}
    Tap.objects.create(
        **pair,
        key="two",
        kind="score",
        project=world.kite,
        made_at=now,
        said=said,
        status="refused",
    )
    Absence.objects.create(round=final, project=world.loaf, tap=tap)
    rank_round(organizer, round_id=final.external_id)


def _publish(world):
    organizer = world.access(world.organizer)
    run = rank_round(organizer, round_id="main")
    for tie in (found for found in whole_release(organizer).outcomes if found.has_open_tie):
        if tie.round.is_first:
            chosen = [next(iter(tie.tied)).id]
            settle_tie(organizer, prize_id=tie.prize.external_id, chosen=chosen, reason="Demo")
    Disclosure.objects.create(team=world.loaf.team)
    set_phase(organizer, round_id="main", phase="closed")
    publish_round(organizer, round_id="main", number=run.number)
    Meeting.objects.create(round=run.round, run=run)  # Publishing has ended any real one.


def _vote(world):
    event = world.event
    world.change_event(has_vote=True)
    poll = Poll.objects.create(event=event, mode="link", closes_at=timezone.now())
    verdict = Verdict.objects.create(event=event, kind="void", reason="A burst")
    Ballot.objects.create(event=event, choices={"kite": 1, "loaf": 1}, key=VOTER_KEY, minute=7)
    Ballot.objects.create(event=event, choices={"mend": 1}, verdict=verdict)
    standings = [[1, "kite", "Kite", 1, 1, 0, 1], [1, "loaf", "Loaf", 1, 1, 1, 2]]
    outcome = PublishedTally.objects.create(
        poll=poll, number=1, ballots=1, voided=1, standings=standings
    )
    prize = event.prizes.create(external_id="people", name="People's choice", kind="community")
    Win.objects.create(outcome=outcome, prize=prize, project=world.kite, title="Kite")
    Comment.objects.create(
        event=event, project=world.kite, author=world.stranger, author_name="Ola", text="<b>Hi</b>"
    )


def _fund(world):
    organizer = world.access(world.organizer)
    world.event.questions.create(external_id="amount", name="How much?", kind="number")
    terms = {"question": "amount", "total": Decimal("1000.50"), "currency": "EUR"}
    prize = world.event.prizes.create(name="Fund", is_place=False, decided_by="panel").external_id
    set_budget(organizer, prize_id=prize, **terms)
    fix_pool(
        organizer, prize_id=prize, funded={}, pool={"kite": Decimal("600.50"), "buoy": Decimal(700)}
    )
    draw_lottery(organizer, prize_id=prize)
