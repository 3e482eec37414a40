"""Who may use each route, by method. A route that is missing here fails the tests."""

from tests.isolation.account_routes import ACCOUNT_ROUTES
from tests.isolation.roles import (
    ACCOUNTS,
    ADMIN,
    ANY_ORGANIZER,
    EVERYONE,
    JUDGES,
    NOBODY,
    ORGANIZERS,
    PARTICIPANTS,
)

# Routes name the event `hack`, its project `kite` (by `participant`, and reviewed by `judge` and
# `peer`), the judge `judge`, or rows of that event. "*" stands for views that take any method.
PAGES = {
    "home": {"GET": EVERYONE},
    "healthz": {"GET": EVERYONE},
    "event": {"GET": EVERYONE},
    "gallery": {"GET": EVERYONE},
    "project": {"GET": EVERYONE},
    "results": {"GET": EVERYONE},
    "logo": {"GET": EVERYONE},
    "accent": {"GET": EVERYONE},
    "register": {"GET": EVERYONE, "POST": ACCOUNTS},
    "team": {"GET POST": PARTICIPANTS},
    "team_invitation": {"GET": EVERYONE, "POST": ACCOUNTS},
    "entry": {"GET POST": PARTICIPANTS},
    "entry_preview": {"GET POST": PARTICIPANTS},
    "receipt": {"GET": {"participant"} | ORGANIZERS},
    "image": {"GET": {"participant"}},  # One that is only in the team's draft.
    "queue": {"GET": JUDGES},
    "review": {"GET POST": {"judge", "peer"}},
    "invitation": {"GET": EVERYONE, "POST": ACCOUNTS},
}

API = {
    "schema": {"GET": EVERYONE},
    "events": {"GET": EVERYONE, "POST": ADMIN},
    "event": {"GET": EVERYONE, "PATCH": ORGANIZERS},
    "tracks": {"GET": EVERYONE, "POST": ORGANIZERS},
    "track": {"PATCH DELETE": ORGANIZERS},
    "prizes": {"GET": EVERYONE, "POST": ORGANIZERS},
    "prize": {"PATCH DELETE": ORGANIZERS},
    "questions": {"GET": EVERYONE, "POST": ORGANIZERS},
    "question": {"PATCH DELETE": ORGANIZERS},
    "logo": {"PUT DELETE": ORGANIZERS},
    "archive": {"PUT DELETE": ORGANIZERS},
    "clone": {"POST": ORGANIZERS},
    "registration": {"POST": ACCOUNTS},
    "people": {"GET POST": ORGANIZERS},
    "person": {"GET PATCH DELETE": ORGANIZERS},
    "mailing": {"POST": ORGANIZERS},
    "place_reset": {"POST": ORGANIZERS},
    "invitation": {"POST": ACCOUNTS},
    "projects": {"GET": EVERYONE, "POST": PARTICIPANTS},
    "project": {"GET": EVERYONE},
    "versions": {"GET": {"participant"} | ORGANIZERS},
    "my_team": {"GET POST PUT": PARTICIPANTS},
    "team_link": {"POST": PARTICIPANTS},
    "team_captain": {"PUT": PARTICIPANTS},
    "team_member": {"DELETE": PARTICIPANTS},
    "team_invitation": {"POST": ACCOUNTS},
    "draft": {"GET PATCH": PARTICIPANTS},
    "draft_images": {"POST": PARTICIPANTS},
    "draft_image": {"DELETE": PARTICIPANTS},
    "submission": {"PUT DELETE": PARTICIPANTS},
    "teams": {"GET": ORGANIZERS},
    "extension": {"PUT": ORGANIZERS},
    "eligibility": {"GET": ORGANIZERS},
    "rulings": {"GET POST": ORGANIZERS},
    "ruling": {"DELETE": ORGANIZERS},
    "registrations_csv": {"GET": ORGANIZERS},
    "teams_csv": {"GET": ORGANIZERS},
    "entries_csv": {"GET": ORGANIZERS},
    "my_queue": {"GET": JUDGES},
    "my_scores": {"GET": JUDGES},
    "judge_scores": {"GET": {"judge"} | ORGANIZERS},
    "scores": {"GET": ORGANIZERS},
    "scores_csv": {"GET": ORGANIZERS},
    "rounds": {"GET": EVERYONE},
    "round": {"GET": EVERYONE, "PATCH": ORGANIZERS},
    "rubric": {"GET": EVERYONE, "PUT": ORGANIZERS},
    "assignments": {"GET POST": ORGANIZERS},
    "review": {"GET PUT": {"judge", "peer"}},
    "exclusions": {"GET POST": ORGANIZERS},
    "exclusion": {"DELETE": ORGANIZERS},
    "runs": {"GET POST": ORGANIZERS},
    "run": {"GET": ORGANIZERS},
    "run_csv": {"GET": ORGANIZERS},
    "run_methods": {"GET": ORGANIZERS},
    "publish": {"POST": ORGANIZERS},
    "reopen": {"POST": ORGANIZERS},
    "results": {"GET": EVERYONE},
    "results_csv": {"GET": EVERYONE},
    "audit": {"GET": ORGANIZERS},
}


def model(name, who, *, add=NOBODY, edit=False, delete=NOBODY):
    """Django's four views of a model. Without `edit`, the change view only displays."""
    return {
        f"{name}_changelist": {"*": who},
        f"{name}_add": {"*": add},
        f"{name}_change": {"*": who} if edit else {"*": who, "POST": NOBODY},
        f"{name}_delete": {"*": delete},
    }


ADMIN_VIEWS = {
    "index": {"*": ANY_ORGANIZER},
    "app_list": {"*": ANY_ORGANIZER},
    "jsi18n": {"*": ANY_ORGANIZER},
    "rank_sheet": {"*": ANY_ORGANIZER},
    "overview": {"GET": ORGANIZERS},
    "rubric": {"GET POST": ORGANIZERS},
    "assign": {"POST": ORGANIZERS},
    "rank": {"POST": ORGANIZERS},
    "reopen": {"POST": ORGANIZERS},
    "publish": {"POST": ORGANIZERS},
    "run": {"GET": ORGANIZERS},
    "run_diagnostics": {"GET": ORGANIZERS},
    "run_methods": {"GET": ORGANIZERS},
    "audit_entry_changelist": {"*": ORGANIZERS},
    "portal_siteentry_changelist": {"*": ADMIN},
    **model("events_user", ADMIN, edit=True),
    **model("events_event", ORGANIZERS, add=ADMIN, edit=True),
    "events_event_changelist": {"*": ANY_ORGANIZER},
    **model("events_track", ORGANIZERS, add=ORGANIZERS, edit=True, delete=ORGANIZERS),
    **model("events_person", ORGANIZERS, add=ORGANIZERS, edit=True, delete=ORGANIZERS),
    **model("events_prize", ORGANIZERS, add=ORGANIZERS, edit=True, delete=ORGANIZERS),
    **model("submissions_question", ORGANIZERS, add=ORGANIZERS, edit=True, delete=ORGANIZERS),
    **model("submissions_team", ORGANIZERS, edit=True),
    "submissions_project_changelist": {"*": ORGANIZERS},
    "project": {"GET": ORGANIZERS},
    "eligibility": {"GET POST": ORGANIZERS},
    "open": {"POST": ORGANIZERS},
    "clone": {"GET POST": ORGANIZERS},
    "archive": {"POST": ORGANIZERS},
    **model("judging_round", ORGANIZERS, edit=True),
    **model("judging_review", ORGANIZERS),
    **model("judging_exclusion", ORGANIZERS, add=ORGANIZERS, delete=ORGANIZERS),
}

MATRIX = {
    **PAGES,
    **ACCOUNT_ROUTES,
    **{f"api:{name}": rules for name, rules in API.items()},
    **{f"admin:{name}": rules for name, rules in ADMIN_VIEWS.items()},
}


def allowed(route, method):
    """Who may send this, or None if the route does not take the method."""
    wanted = "GET" if method == "HEAD" else method
    rules = MATRIX[route]
    return next((who for methods, who in rules.items() if wanted in methods), rules.get("*"))
