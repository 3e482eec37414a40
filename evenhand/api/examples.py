"""The OpenAPI document's examples. The tests send each request's, and check all of them."""

from typing import Any

SOON, LATER = "2030-05-18T16:00:00Z", "2030-05-19T16:00:00Z"
MARKS = {"impact": 5, "execution": 4, "originality": 3}
ENTRY = {"title": "Kite", "summary": "Wind forecasts for ferries", "track": "land", "tags": ["sea"]}
CRITERIA = [
    {"key": "impact", "label": "Impact", "weight": 2, "low": 1, "high": 5},
    {"key": "execution", "label": "Execution"},
    {"key": "originality", "label": "Originality"},
]
BUDGET = {"question": "amount", "total": 50000, "currency": "EUR"}
PASSWORD = "tide tables and kites"

# By the serializer's name. A PATCH with no example of its own has the whole request's.
REQUESTS: dict[str, dict[str, Any]] = {
    "Account": {"is_active": False},
    "Address": {"email": "sam@example.org"},
    "AddressChange": {"email": "sam@example.net", "password": PASSWORD},
    "Announcement": {"audience": "teams", "subject": "Lunch", "body": "It is served, {name}."},
    "AnswerCorrection": {"answer": "3500", "reason": "They wrote to say that they meant 3500."},
    "Ballot": {"votes": {"loaf": 1}},
    "BallotPass": {"email": "sam@example.org"},
    "BallotVerdict": {"kind": "void", "reason": "One script sent these.", "ballots": ["b7c2f"]},
    "Budget": BUDGET,
    "Captain": {"person": "participant"},
    "Clone": {"slug": "hack-2030", "name": "Spring Hack 2030", "submissions_close": SOON},
    "CodeBatch": {"size": 20},
    "Comment": {"text": "How far ahead does it forecast?"},
    "CommentReport": {"reason": "This is an advertisement."},
    "Consents": {"consents": []},
    "Content": ENTRY,
    "Decision": {"chosen": ["kite"], "reason": "The panel met and agreed."},
    "Draft": {"live_url": "https://kite.example.org"},
    "EarlierText": {"id": "k3v9x2m7q4"},
    "Erasure": {"password": PASSWORD},
    "Event": {"visibility": "public", "max_team_size": 5},
    "Extension": {"until": LATER, "reason": "The wifi failed at their table."},
    "FactorCode": {"code": "492039"},
    "FactorSetup": {"secret": "JBSWY3DPEHPK3PXP" * 2, "code": "492039", "password": PASSWORD},
    "Funding": {"funded": {"kite": 500, "loaf": 100}, "waitlist": ["mend"], "reason": "Fit."},
    "HeldDecision": {"taps": [1], "accept": True},
    "ImportConfirmation": {"digest": ""},
    "ImportOptions": {"kind": "judges", "skip_invalid": True},
    "Issue": {"judges": ["judge"], "days": 2},
    "Issuance": {"send_mail": False},
    "Levels": {"levels": [{"name": "Gold"}, {"name": "Silver", "places": 2}]},
    "Mailing": {"people": ["judge"]},
    "Marks": {"marks": MARKS, "feedback": "A clear demo. Say more about the data."},
    "Moderation": {"hidden": True},
    "NewBudget": {"name": "Small grants", **BUDGET},
    "NewConflict": {"judge": "peer", "team": "loaf", "reason": "They work together."},
    "NewEvent": {"slug": "spring-hack", "name": "Spring Hack", "submissions_close": SOON},
    "NewExclusion": {"judge": "peer", "project": "kite", "reason": "They mentored this team."},
    "NewPassword": {"password": PASSWORD},
    "NewRuling": {"project": "loaf", "kind": "disqualify", "reason": "Built before the event."},
    "NewSpan": {"starts_at": SOON, "ends_at": LATER, "reason": "The fire alarm emptied the hall."},
    "Numbering": {"zones": ["Hall", "Balcony"]},
    "OwnTeam": {"name": "Night Ferry"},
    "Pairs": {"pairs": [{"judge": "peer", "project": "mend"}]},
    "Paper": {"judge": "peer", "rows": [{"project": "mend", "marks": MARKS}]},
    "PasswordChange": {"current": PASSWORD, "password": "a longer way to the harbour"},
    "Person": {"role": "judge", "name": "Sam", "email": "sam@example.org", "tracks": ["land"]},
    "PersonChange": {"tracks": ["land", "sea"], "capacity": 12},
    "Phase": {"phase": "paused"},
    "Pool": {"funded": {}, "pool": {"kite": 500, "loaf": 400}},
    "Practice": {"marks": MARKS},
    "Prize": {"name": "Best in show", "places": 3},
    "PrizeDecision": {"winners": ["kite"], "reason": "The panel met and agreed."},
    "PrizeOrder": {"prizes": ["first"]},
    "Publish": {"reason": "The winner was disqualified."},
    "Profile": {"name": "Sam"},
    "Question": {"name": "What did you build before the event?", "required": True},
    "Recusal": {"reason": "I know this team."},
    "Reopening": {"reason": "A review was entered for the wrong project."},
    "Revocation": {"reason": "Issued to the wrong person."},
    "Round": {"name": "First look", "reviews_per_project": 3},
    "Rubric": {"criteria": CRITERIA, "reason": "The rules say that impact counts double."},
    "SignIn": {"email": "sam@example.org", "password": PASSWORD},
    "SignUp": {"name": "Sam", "email": "sam@example.org", "password": PASSWORD},
    "Signed": {"record": '{"kind":"participant"}', "signature": "c2ln", "public_key": "a2V5"},
    "Sponsor": {"name": "Tern Mapping", "website": "https://example.org/"},
    "SponsorChoice": {"winners": ["kite"], "reserves": []},
    "SponsorNote": {"note": "They used our maps well."},
    "Stage": {"current": "kite", "minutes": 4},
    "TableChanges": {"tables": [{"project": "kite", "table": "12", "zone": "Hall"}]},
    "Team": {"name": "Night Ferry"},
    "TokenRequest": {"name": "Scoreboard", "scope": "read", "event": "hack", "days": 7},
    "Track": {"name": "Air"},
    "Vote": {"mode": "account", "method": "quadratic", "budget": 9, "closes_at": LATER},
    "VotePublication": {"share_narrow": True},
    "VoteSharing": {"share_narrow": True},
    "Walk": {"taps": [{"key": "f3k9x2", "kind": "score", "project": "kite", "marks": MARKS}]},
    "WalkIn": {"token": "main.1tQx2b.c2lnbmF0dXJl", "name": "Sam Okoro"},
    "Webhook": {"url": "https://example.org/hook", "types": ["project.submitted"]},
}
# Viewers put an answer's example together from those of its fields, which go by name.
FIELDS: dict[str, Any] = {
    **ENTRY,
    **dict.fromkeys(["event", "slug"], "hack"),
    **dict.fromkeys(["project", "team"], "kite"),
    "id": "k7m2qx9dfw3h",
    "round": "main",
    "team_name": "Night Ferry",
    "email": "sam@example.org",
    "marks": MARKS,
    "feedback": "A clear demo. Say more about the data.",
    "time_zone": "Europe/Berlin",
    "accent": "#0b665c",
    "version": 1,
    "reviews": 3,
    "raw": 4.33,
    "score": 4.12,
    "score_low": 3.61,
    "score_high": 4.58,
    "rank": 2,
    "rank_low": 1,
    "rank_high": 6,
    "p_top": 0.64,
    "group": 1,
    "headline": "These scores cannot separate the first six projects.",
}
JSON_TYPES = {str: "string", int: "integer", float: "number", list: "array", dict: "object"}


def request_name(component: str) -> str:
    return component.removeprefix("Patched").removesuffix("Request")


def add_examples(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    """Add the examples to the OpenAPI document, as a drf-spectacular hook."""
    for name, schema in result["components"]["schemas"].items():
        if not name.endswith("Request"):
            for field, spec in schema.get("properties", {}).items():
                fits = field in FIELDS and JSON_TYPES[type(FIELDS[field])] == spec.get("type")
                if fits and (field == "email" or spec.get("format", "double") == "double"):
                    spec.setdefault("example", FIELDS[field])
        elif example := REQUESTS.get(request_name(name)):
            schema["example"] = example
    return result
