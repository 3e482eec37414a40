"""Schemathesis makes requests from the OpenAPI document, and checks the answers against it.

Each goes to real rows, from a role that may send it, through Django's test client, and is undone.
For a longer run: EVENHAND_FUZZ=100 pytest -s tests/api/test_schemathesis.py
"""

import json
import os
from collections import Counter
from contextlib import suppress

import requests
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from tests.api.document import document, json_body, operations, schemas_in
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
QUERIES = {"plan": "projects=9 judges=3 minutes=60 minutes_per_review=6 places=1"}


def strict_schema():
    """In which an answer may not hold a field that the document leaves out."""
    strict = json.loads(json.dumps(document(), default=str))
    for place, schema in schemas_in(strict):
        if "properties" in schema and "Request" not in place:
            schema.setdefault("additionalProperties", False)
    return schemathesis.openapi.from_dict(strict)


class Fuzzer:
    def __init__(self, world):
        self.targets = Targets(world)
        self.clients = {role: Api(getattr(world, role, None)) for role in ROLES}
        self.faults, self.statuses, self.succeeded = {}, Counter(), set()

    def exercise(self, route, operation, about):
        roles = [role for role in ROLES if role in allowed(route, operation.method.upper())]
        known = self.targets.arguments | self.targets.overrides.get(route, {})
        real = {
            p["name"]: known[p["name"]] for p in about.get("parameters", []) if p["in"] == "path"
        }
        example = (json_body(about) or {}).get("example")
        body = {"body": example, "media_type": "application/json"} if example else {}
        query = dict(p.split("=") for p in QUERIES.get(operation.path.split("/")[-1], "").split())
        for role in roles:
            self.send(operation.Case(path_parameters=real, query=query, **body), role)
        if not (LONG or "requestBody" in about):
            return
        modes = GenerationMode if LONG else [GenerationMode.POSITIVE]
        cases = [operation.as_strategy(mode, path_parameters=real) for mode in modes]
        if LONG:
            cases.append(operation.as_strategy(path_parameters=dict(list(real.items())[:1])))

        @settings(
            max_examples=LONG or 3, phases=[Phase.generate], suppress_health_check=HealthCheck
        )
        @given(st.one_of(cases), st.sampled_from(roles[:3]), st.booleans())
        def generated(case, role, mixed):
            if mixed and example and isinstance(case.body, dict):
                # One odd value among sound ones gets past the first check.
                case.body = example | dict(list(case.body.items())[-1:])
            self.send(case, role)

        with suppress(Unsatisfiable):
            generated()

    def send(self, case, role):
        options = case.as_transport_kwargs(base_url="http://testserver")
        parts = {name: options.get(name) for name in REQUEST_PARTS}
        try:
            request = requests.Request(**parts).prepare()
        except (requests.RequestException, UnicodeError):
            return  # No client could send it.
        client, headers = self.clients[role], dict(request.headers)
        client.raise_request_exception = False
        headers.pop("Authorization", None)
        with transaction.atomic():
            kind = headers.pop("Content-Type", "")
            answer = client.generic(
                case.method, request.path_url, request.body or "", kind, headers=headers
            )
            content = answer.getvalue()
            transaction.set_rollback(True)
        client.cookies.clear()
        self.statuses[answer.status_code] += 1
        if answer.status_code < 300:
            self.succeeded.add(case.operation.label)
        heard = {name: [value] for name, value in answer.items()}
        response = schemathesis.Response(answer.status_code, heard, content, request, 0, False)
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as group:
            cause = repr(answer.exc_info[1]) if answer.exc_info else str(group.exceptions[0])
            said = f"{role}: {request.path_url} {request.body!r:.300}\n{cause:.500}"
            self.faults.setdefault((case.operation.label, cause[:60]), said)


def test_no_request_causes_a_server_error_or_an_answer_that_the_document_lacks(world):
    fuzzer, schema = Fuzzer(world), strict_schema()
    for route, method, path, about in operations():
        if os.environ.get("EVENHAND_FUZZ_ONLY", "") in path:
            fuzzer.exercise(route, schema[path][method], about)
    print(fuzzer.statuses, f"{len(fuzzer.succeeded)} of {len(operations())} succeeded")
    print(
        "NEVER", [f"{m} {r}" for r, m, p, _ in operations() if f"{m} {p}" not in fuzzer.succeeded]
    )
    assert not fuzzer.faults, "\n\n".join(f"{at[0]}, {said}" for at, said in fuzzer.faults.items())
    # Refusals alone would say little about the document.
    assert len(fuzzer.succeeded) > 0.75 * len(operations())
