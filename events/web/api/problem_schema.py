"""The errors, as the OpenAPI document gives them."""

import json
from typing import Any

from evenhand.core.problems import problem

TEXTS = {"type": "array", "items": {"type": "string"}}
PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem document.",
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string", "description": "Stable, so programs can rely on it."},
        "detail": {"type": "string", "description": "A sentence for people."},
        "errors": {"type": "object", "additionalProperties": TEXTS, "description": "By field."},
        "problems": {**TEXTS, "description": "What is wrong with a file."},
        "waiting_for": {
            "type": "array",
            "items": {"type": "object", "additionalProperties": {"type": "string"}},
            "description": "All that publishing waits for, each with a code, detail and url.",
        },
    },
    "required": ["type", "title", "status", "code", "detail"],
}
# By status: what it means, then an example's code and detail.
MEANINGS = {
    400: ("The request is malformed or invalid.", "invalid", "name: This field is required."),
    401: ("It needs valid credentials.", "not_authenticated", "Sign in, or send a bearer token."),
    403: ("You may not do this, or not now.", "forbidden", "You do not have access to this."),
    404: ("There is no such thing or page.", "not_found", "There is nothing with this id."),
    409: ("The present state forbids it.", "last_track", "An event needs at least one track."),
    413: ("The body is too large.", "too_large", "The request is larger than 2.5 MB."),
    415: ("The body has the wrong type.", "unsupported_media_type", "Unsupported media type."),
    422: ("The Idempotency-Key is taken.", "idempotency_key_reused", "This key was used before."),
    429: ("There were too many tries.", "too_often", "That was too many tries."),
}


def problem_references(statuses: list[int]) -> dict[str, Any]:
    return {str(status): {"$ref": f"#/components/responses/{status}"} for status in statuses}


def add_problems(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    """Add the errors to the OpenAPI document, as a drf-spectacular hook."""
    result["components"]["schemas"]["Problem"] = PROBLEM
    result["components"]["responses"] = {str(status): _response(status) for status in MEANINGS}
    return result


def _response(status: int) -> dict[str, Any]:
    meaning, code, detail = MEANINGS[status]
    extra = {"errors": {"name": ["This field is required."]}} if code == "invalid" else {}
    example = problem(status, code, detail, **extra)
    body = {
        "schema": {"$ref": "#/components/schemas/Problem"},
        "example": json.loads(example.content),
    }
    return {"description": meaning, "content": {example["Content-Type"]: body}}
