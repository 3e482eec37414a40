import re
from itertools import product

import pytest
from django.db import connection, transaction

from tests.isolation.features import gathered
from tests.isolation.features.meeting import WHILE_OPEN
from tests.isolation.matrix import MATRIX, allowed
from tests.isolation.roles import EVERYONE, JUDGES, ORGANIZERS, OUTSIDERS
from tests.isolation.routes import (
    DRAFT_TEXT,
    FEEDBACK,
    PRIVATE_ANSWER,
    RULING_REASON,
    Targets,
    all_routes,
)
from tests.meeting.room import AGENDA, meet
from tests.world import JUDGE_COMMENT, PEER_COMMENT, Api, signed_in

METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
SECRETS = {
    JUDGE_COMMENT: ORGANIZERS | {"judge"},
    PEER_COMMENT: ORGANIZERS | {"peer"},
    "@people.example": ORGANIZERS,
    "Sea-Judge": ORGANIZERS | {"sea_judge"},
    "Left early": ORGANIZERS,
    PRIVATE_ANSWER: ORGANIZERS | {"participant", "judge", "peer"},
    RULING_REASON: ORGANIZERS | {"participant"},
    FEEDBACK: ORGANIZERS | {"judge", "participant"},
    DRAFT_TEXT: {"participant"},
    **gathered("SECRETS"),
}
# These ask a visitor to sign in only once the event has turned out to be public.
WITHIN_PUBLIC_PAGES = {"ballot", "comments", "comment", "comment_report"}
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "?(?!audit_|django_session)\w+')


class Visit:
    """One request by one role, undone afterwards."""

    def __init__(self, client, method, path):
        cookies = client.cookies.copy()
        self.writes = []
        with transaction.atomic(), connection.execute_wrapper(self.note_writes):
            response = client.generic(method, path)
            self.text = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        client.cookies = type(client.cookies)(cookies)
        self.status = response.status_code
        if path.startswith("/api/"):
            code = response.get("Content-Type", "").endswith("problem+json") and self.status
            self.denied = code == 401 or (code == 403 and '"submissions_open"' not in self.text)
        else:
            to_sign_in = response.get("Location", "").startswith("/accounts/login/")
            self.denied = to_sign_in or self.status in (403, 404)
        # Apart from the address itself and a fresh CSRF mask, two refusals must not differ.
        self.comparable = (self.status, re.sub(r'(value="|next=)[^"]*', "", self.text))

    def note_writes(self, execute, sql, *arguments):
        if WRITE.match(sql):
            self.writes.append(sql)
        return execute(sql, *arguments)


def clients(world, role):
    who = None if role == "visitor" else getattr(world, role)
    browser, api = signed_in(who), Api(who)
    return lambda route: api if route.startswith("api:") else browser


def slow_except(quick, roles):
    return [pytest.param(r, marks=() if r == quick else pytest.mark.slow) for r in sorted(roles)]


def test_the_matrix_lists_exactly_the_routes_that_exist():
    assert set(all_routes()) == set(MATRIX)


def listed_methods(route):
    """Those that the matrix names, or GET and POST for a view that takes any."""
    return " ".join(MATRIX[route]).replace("*", "GET POST").split()


def other_methods(route):
    return [method for method in METHODS if method not in listed_methods(route)]


@pytest.mark.parametrize("role", sorted(EVERYONE))
@pytest.mark.parametrize(
    "methods_of", [listed_methods, pytest.param(other_methods, marks=pytest.mark.slow)]
)
def test_each_role_gets_what_the_matrix_says_and_no_more(world, role, methods_of):
    check_matrix(Targets(world), clients(world, role), role, methods_of)


@pytest.mark.parametrize("role", slow_except("peer", JUDGES | {"visitor", "rival", "organizer"}))
def test_an_open_panel_meeting_shows_feedback_to_the_panel_and_nothing_else(
    world, role, monkeypatch
):
    targets = Targets(world)
    meet(world)
    for route, rules in WHILE_OPEN.items():
        monkeypatch.setitem(MATRIX, route, rules)
    monkeypatch.setitem(SECRETS, FEEDBACK, SECRETS[FEEDBACK] | {"peer"})
    check_matrix(targets, clients(world, role), role, reads_and_meeting)
    assert FEEDBACK in Api(world.peer).get(AGENDA).text


def reads_and_meeting(route):
    """Other writes are refused as late, now that the round is closed."""
    return [method for method in listed_methods(route) if method == "GET" or "meeting" in route]


def check_matrix(targets, client_for, role, methods_of):
    faults = []
    for route, parameters in all_routes().items():
        path = targets.path(route, parameters)
        for method in methods_of(route):
            visit, who = Visit(client_for(route), method, path), allowed(route, method)
            expected = {
                "takes no such method": who is not None or visit.status == 405,
                "is not a server error": visit.status < 500,
                "lets this role in": not (who and role in who)
                or not visit.denied
                or method == "HEAD",
                "keeps this role out": who is None or role in who or visit.denied,
                "writes nothing when it refuses": not (visit.denied and visit.writes),
                **{f"keeps “{s}”": role in may for s, may in SECRETS.items() if s in visit.text},
            }
            faults += [
                f"{method} {path} ({visit.status}): {k}" for k, ok in expected.items() if not ok
            ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("role", slow_except("judge", EVERYONE - {"admin"}))
def test_a_refusal_is_the_same_for_a_real_id_and_an_invented_one(world, role):
    targets, client_for, alike = Targets(world), clients(world, role), {}
    for route, parameters in all_routes().items():
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"]:
            who = allowed(route, method)
            if who is None or role in who or "token" in parameters:
                continue
            real = Visit(client_for(route), method, targets.path(route, parameters))
            public = {"slug"} if route in WITHIN_PUBLIC_PAGES else set()
            for name in set(parameters) - {"app_label"} - public:
                invented = Visit(client_for(route), method, targets.path(route, parameters, name))
                alike[method, route, name] = real.comparable == invented.comparable
    assert len(alike) > 10
    assert [request for request, same in alike.items() if not same] == []


@pytest.mark.parametrize("role", slow_except("stranger", OUTSIDERS))
def test_a_draft_event_does_not_exist_for_outsiders(world, role):
    targets, client_for = Targets(world), clients(world, role)
    world.change_event(visibility="draft")
    for (route, parameters), method in product(all_routes().items(), ["GET", "POST"]):
        if allowed(route, method) is None or "token" in parameters:
            continue
        visit = Visit(client_for(route), method, targets.path(route, parameters))
        assert "Harbour" not in visit.text, route
        if "slug" in parameters:
            invented = Visit(client_for(route), method, targets.path(route, parameters, "slug"))
            assert visit.denied or route == "api:walk_in", route  # Its token is in its body.
            assert visit.comparable == invented.comparable, route


def test_the_secrets_are_there_to_be_leaked(world):
    targets = Targets(world)
    seen = "".join(
        Visit(client_for(route), "GET", targets.path(route, parameters)).text
        for client_for in [clients(world, "organizer"), clients(world, "participant")]
        for route, parameters in all_routes().items()
        if route.startswith("api:")
    )
    assert [secret for secret in SECRETS if secret not in seen] == []


def test_a_visit_notices_a_write(world):
    visit = Visit(
        Api(world.organizer), "DELETE", "/api/v1/events/hack/rounds/main/assignments/judge/mend"
    )
    assert [sql for sql in visit.writes if "judging_review" in sql] != []
