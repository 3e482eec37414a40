"""How the OpenAPI document groups its operations, in the order in which an event needs them."""

import re
from typing import Any

# By name: what it is about, then the other words of a path that lead to it.
SECTIONS = {
    "account": ("Your account and its tokens", "me sign-up sign-in password-resets"),
    "events": (
        "Setting an event up",
        "logo cover archive clone widget tracks prizes levels questions",
    ),
    "people": (
        "Who takes part",
        "registration registrations consents invitations mail-invitations",
    ),
    "teams": ("Forming and joining teams", "team team-invitations"),
    "projects": (
        "Drafts, entries, the gallery and eligibility",
        "draft submission versions answers entries eligibility rulings",
    ),
    "rounds": ("Rules, planning and progress", "rubric phase dashboard activity plan"),
    "assignments": ("Who judges what", "conflicts detected-conflicts relieve focus reminders"),
    "reviews": ("Scoring by a rubric", "queue scores practice exclusions"),
    "meeting": ("The panel meeting", ""),
    "comparisons": ("Pairwise rounds", "excluded-spans"),
    "floor": ("Judging at the tables", "tables table-list badges walk-in walk-ins guests stage"),
    "vote": ("The community vote", "ballot ballots tally"),
    "announcements": ("Messages from the organizers", ""),
    "sponsors": (
        "Sponsors, and the links on which they choose their winners",
        "sponsor-links sponsor-link",
    ),
    "comments": ("Comments and their moderation", ""),
    "results": (
        "Rankings, awards and publishing",
        "runs outcome budgets budget funding lottery disclosures "
        "publish awards scorecards reopen sheet-rankings",
    ),
    "certificates": ("Signed records and their keys", "verification signing-keys"),
    "files": ("Imports, exports and archives", "import imports export dogfood restores"),
    "webhooks": ("Messages to other programs", ""),
    "audit": ("Every write and refusal", ""),
    "accounts": ("Everybody's accounts, for site admins", ""),
}
_BY_WORD = {word: name for name, (_, words) in SECTIONS.items() for word in [name, *words.split()]}
# These only say whose the rest of a path is.
_OWNERS = {"events", "rounds", "projects", "judges", "my"}


def section_of(path: str) -> str:
    words = re.findall(r"/([a-z-]+)", path.removeprefix("/api/v1"))
    subject = next((word for word in words if word not in _OWNERS), words[-1])
    return _BY_WORD.get(subject, subject)


def add_sections(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    """Add the sections to the OpenAPI document, as a drf-spectacular hook."""
    tags = [{"name": name, "description": about} for name, (about, _) in SECTIONS.items()]
    return {**result, "tags": tags}
