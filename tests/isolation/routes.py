"""Walks the URL table, and fills each route in with real or invented ids."""

from django.urls import URLResolver, get_resolver, reverse

from evenhand.results.services.publishing import publish_round, reopen
from events.invitations import invitation_url
from events.models import Role
from events.services.pictures import set_cover, set_logo, set_sponsor_logo
from judging.services.conflicts import settle_conflict
from judging.services.exclusions import exclude
from judging.services.rounds import add_round
from judging.services.runs import rank_round
from submissions.selectors.teams import invite_url
from submissions.services.drafts import SeenState, save_draft
from submissions.services.eligibility import create_ruling
from submissions.services.images import add_image
from submissions.services.projects import submit_draft
from tests.factories import make_picture
from tests.isolation.account_routes import account_arguments
from tests.isolation.features import call_each
from tests.isolation.features.attachments import attach

PRIVATE_ANSWER = "For the team, its judges and the organizers."
FEEDBACK = "From the judge to this team."
DRAFT_TEXT = "For the team alone."
RULING_REASON = "A ruling that only the team and the organizers read."


def all_routes(patterns=None, namespace="", parameters=()):
    """Each route's name with the names of its parameters."""
    routes = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            routes |= all_routes(entry.url_patterns, inner, names)
        else:
            routes[f"{namespace}{entry.name or entry.pattern}"] = names
    return routes


class Targets:
    """Gives every route something real to point at, with results published and then reopened."""

    def __init__(self, world):
        organizer = world.access(world.organizer)
        exclusion = exclude(organizer, round_id="main", judge_id="sea-judge", reason="Left early")
        world.judge.reviews.filter(project=world.kite).update(feedback=FEEDBACK)
        run = rank_round(organizer, round_id="main")
        publish_round(organizer, round_id="main", number=run.number)
        reopen(organizer, round_id="main", reason="A late review", scoring=True)
        world.change_round(opens_at=world.event.submissions_close)
        world.open_submissions()
        world.change_event(early_gallery=True)
        invited = world.person("invited", Role.JUDGE, user=None)
        set_logo(organizer, upload=make_picture())
        set_cover(organizer, upload=make_picture())
        sponsor = world.event.sponsors.create(external_id="land", name="Rope Works")
        set_sponsor_logo(organizer, row_id="land", upload=make_picture())
        prize = world.event.prizes.create(external_id="land", name="Best", kind="opt_in")
        question = world.event.questions.create(external_id="land", name="Anything private?")
        team = world.access(world.participant)
        save_draft(team, values={question.key: PRIVATE_ANSWER}, seen=SeenState())
        attached = attach(world)
        submit_draft(team)
        save_draft(team, values={"description": DRAFT_TEXT}, seen=SeenState())
        draft = add_image(team, upload=make_picture())
        ruling = create_ruling(organizer, project_id="kite", kind="keep", reason=RULING_REASON)
        final = add_round(
            organizer, values={"name": "Final", "scope": "shortlist", "shortlist": ["kite"]}
        )
        conflict = settle_conflict(
            organizer, judge_id="sea-judge", team_id="mend", reason="Left early"
        )
        team_token = invite_url(world.kite.team).split("/")[-2]
        self.arguments = {
            "slug": "hack",
            "row_id": "land",
            "team_id": "kite",
            "member_id": "participant",
            "image_id": draft.content["images"][0],
            "conflict_id": conflict.external_id,
            "prize_id": "land",
            "size": "small",
            "colour": "aa3300",
            "seed": "0a1b2c",
            "ruling_id": ruling.external_id,
            "person_id": "judge",
            "judge_id": "judge",
            "project_id": "kite",
            "round_id": "main",
            "exclusion_id": exclusion.external_id,
            "number": run.number,
            "token": invitation_url(invited).split("/")[-2],
            "app_label": "events",
            **attached,
            **account_arguments(world),
        }
        self.rows = {
            "events_user": world.judge.user,
            "events_event": world.event,
            "events_track": world.land,
            "events_person": world.judge,
            "events_prize": prize,
            "events_sponsor": sponsor,
            "submissions_question": question,
            "submissions_team": world.kite.team,
            "judging_round": final,
            "judging_review": world.judge.reviews.first(),
            "judging_exclusion": exclusion,
        }
        # Arguments for one route alone, where its parameter means something else.
        self.overrides = {
            route: {"token": team_token} for route in ["team_invitation", "api:team_invitation"]
        }
        call_each("prepare", world, self)

    def path(self, route, parameters, invent=None):
        """With `invent`, that parameter names something that does not exist."""
        arguments = self.arguments | self.overrides.get(route, {})
        if "object_id" in parameters:
            arguments["object_id"] = self.rows[route.removeprefix("admin:").rpartition("_")[0]].pk
        if invent:
            arguments[invent] = 987654 if isinstance(arguments[invent], int) else "invented"
        path = reverse(route, kwargs={name: arguments[name] for name in parameters})
        if route.endswith("_changelist") and not route.startswith(SITE_LISTS):
            return f"{path}?event={arguments['slug']}"
        if route.endswith("_add") and not route.startswith(SITE_LISTS):
            return f"{path}?_changelist_filters=event%3D{arguments['slug']}"
        return path


SITE_LISTS = ("admin:events_user", "admin:events_event", "admin:portal_siteentry")
