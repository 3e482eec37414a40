import re
from collections import Counter

import jsonschema
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from evenhand.api.examples import FIELDS, REQUESTS, request_name
from evenhand.api.schema import document_as_json
from tests.api.document import document, json_body, operations, schemas_in
from tests.isolation.matrix import MATRIX
from tests.world import Api


def test_anyone_gets_a_valid_document_that_was_made_without_a_warning(db):
    document_as_json.cache_clear()
    GENERATOR_STATS.reset()
    served = Api().get("/api/v1/schema").json()
    assert not GENERATOR_STATS
    validate_schema(served)


def test_it_has_every_operation_and_no_other():
    routed = {
        (route, method)
        for route, rules in MATRIX.items()
        if route.startswith("api:") and route not in ("api:schema", "api:docs")
        for method in " ".join(rules).split()
    }
    assert {(route, method) for route, method, *_ in operations()} == routed


def test_each_operation_has_a_summary_a_section_and_an_id_of_its_own():
    sections = {tag["name"] for tag in document()["tags"]}
    ids = Counter(about["operationId"] for *_, about in operations())
    assert [
        f"{method} {path}"
        for _route, method, path, about in operations()
        if not (about.get("summary") and about["tags"][0] in sections)
        or ids[about["operationId"]] > 1
    ] == []


def test_each_operation_gives_its_answer_and_its_errors_a_shape():
    for _route, method, path, about in operations():
        answers = about["responses"]
        successes = [status for status in answers if re.fullmatch(r"2\d\d", status)]
        assert successes, (method, path)
        assert all(
            status in ("202", "204") or answers[status]["content"] for status in successes
        ), path
        assert answers["403"] == {"$ref": "#/components/responses/403"}


def test_each_json_body_has_an_example():
    bodies = {f"{method} {path}": json_body(about) for _, method, path, about in operations()}
    assert [name for name, body in bodies.items() if body and "example" not in body] == []


def test_each_example_is_used_and_fits_its_schema():
    components = document()["components"]
    assert REQUESTS.keys() <= set(map(request_name, components["schemas"]))
    examples = [
        (at, part, part["example"]) for at, part in schemas_in(components) if "example" in part
    ]
    assert FIELDS.keys() <= {place.rpartition("/")[2] for place, *_ in examples}
    for problem in components["responses"].values():
        [body] = problem["content"].values()
        examples.append((problem["description"], body["schema"], body["example"]))
    for place, schema, example in examples:
        checker = jsonschema.Draft4Validator({**schema, "components": components})
        assert [error.message for error in checker.iter_errors(example)] == [], place
