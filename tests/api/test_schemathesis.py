"""Schemathesis makes requests from the OpenAPI document, and checks the answers against it.

Each goes to real rows, from a role that may send it, through Django's test client, and is undone.
A longer run sends invalid ones too: EVENHAND_FUZZ=50 pytest -s tests/api/test_schemathesis.py
"""

import os
from contextlib import contextmanager, suppress
from copy import deepcopy

import requests
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from events.cache import clear_caches
from tests.api.document import document, json_body, operations, schemas_in
from tests.api.odd_values import spoilt_requests
from tests.api.sound_requests import SOUND
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets
from tests.world import Api

LONG = int(os.environ.get("EVENHAND_FUZZ", 0))
ROLES = ["organizer", "judge", "participant", "rival", "stranger", "visitor", "admin"]
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
REQUEST_PARTS = ["method", "url", "params", "data", "json", "files", "headers"]


def strict_schema():
    """In which an answer may not hold a field that the document leaves out."""
    strict = deepcopy(document())
    for place, schema in schemas_in(strict):
        if "properties" in schema and "Request" not in place:
            schema.setdefault("additionalProperties", False)
    return schemathesis.openapi.from_dict(strict)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    clear_caches()


class Fuzzer:
    def __init__(self, world):
        self.world, self.targets, self.schema = world, Targets(world), strict_schema()
        self.clients = {role: Api(getattr(world, role, None)) for role in ROLES}
        self.faults, self.sent = {}, 0

    def exercise(self, route, method, path, about):
        """Returns each role's answer to a sound request."""
        operation, sound = self.schema[path][method], self.sound_request(route, method, about)
        # Some open only in the state that the sound request has made.
        roles = [role for role in ROLES if role in allowed(route, method)] or ROLES
        answers = [self.send(operation.Case(**sound), role) for role in roles]
        if LONG:
            _status, role = min(zip((answer.status_code for answer in answers), roles, strict=True))
            for spoilt in spoilt_requests(sound, about):
                self.send(operation.Case(**spoilt), role)
        if LONG or "requestBody" in about:
            self.generate(operation, sound, roles[:3])
        return answers

    def sound_request(self, route, method, about):
        prepare = SOUND.get(f"{method} {route.removeprefix('api:')}")
        parts = (prepare and prepare(self.world)) or {}
        known = self.targets.arguments | self.targets.overrides.get(route, {})
        ids = {
            p["name"]: known[p["name"]] for p in about.get("parameters", []) if p["in"] == "path"
        }
        body = json_body(about)
        example = {"body": body["example"], "media_type": "application/json"} if body else {}
        return example | parts | {"path_parameters": ids | parts.get("path_parameters", {})}

    def generate(self, operation, sound, roles):
        ids = sound["path_parameters"]
        modes = GenerationMode if LONG else [GenerationMode.POSITIVE]
        cases = [operation.as_strategy(mode, path_parameters=ids) for mode in modes]
        if LONG:  # With only the event's slug real.
            cases.append(operation.as_strategy(path_parameters=dict(list(ids.items())[:1])))

        @settings(
            max_examples=LONG or 3, phases=[Phase.generate], suppress_health_check=HealthCheck
        )
        @given(st.one_of(cases), st.sampled_from(roles), st.integers(0, 30))
        def generated(case, role, choice):
            if choice and "body" in sound and isinstance(case.body, dict) and case.body:
                # One odd value among sound ones gets past the first check.
                odd = list(case.body)[choice % len(case.body)]
                case.body = sound["body"] | {odd: case.body[odd]}
            self.send(case, role)

        with suppress(Unsatisfiable):
            generated()

    def send(self, case, role):
        options = case.as_transport_kwargs(base_url="http://testserver")
        parts = {name: options.get(name) for name in REQUEST_PARTS}
        try:
            request = requests.Request(**parts).prepare()
        except (requests.RequestException, UnicodeError):
            return None  # No client could send it.
        client, headers = self.clients[role], dict(request.headers)
        client.raise_request_exception = False
        headers.pop("Authorization", None)
        with undone():
            kind = headers.pop("Content-Type", "")
            answer = client.generic(
                case.method, request.path_url, request.body or "", kind, headers=headers
            )
            content = answer.getvalue()
        client.cookies.clear()
        self.sent += 1
        heard = {name: [value] for name, value in answer.items()}
        response = schemathesis.Response(answer.status_code, heard, content, request, 0, False)
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as group:
            cause = repr(answer.exc_info[1]) if answer.exc_info else str(group.exceptions[0])
            said = f"{role}: {case.method} {request.path_url} {request.body!r:.300}\n{cause:.500}"
            self.faults.setdefault((case.operation.label, cause[:60]), said)
        return response


def has_content(about):
    return any("content" in answer for status, answer in about["responses"].items() if status < "3")


def test_no_request_causes_a_server_error_or_an_answer_that_the_document_lacks(world, settings):
    settings.MAIL_CONFIGURED = True
    fuzzer, unchecked = Fuzzer(world), []
    for route, method, path, about in operations():
        with undone():
            answers = fuzzer.exercise(route, method, path, about)
        if has_content(about) and all(answer.status_code >= 300 for answer in answers):
            unchecked.append(f"{method} {route}: {answers[0].content.decode()}")
    print(f"{fuzzer.sent} requests to {len(operations())} operations")
    assert not fuzzer.faults, "\n\n".join(fuzzer.faults.values())
    # Refusals alone would say nothing about the shape of a success.
    assert not unchecked, "Add to sound_requests.py:\n" + "\n".join(unchecked)
