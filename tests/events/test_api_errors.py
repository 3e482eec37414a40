import pytest
from django.core.management import call_command

from tests.world import API, ROUND, Api, refusal


def test_a_refusal_is_a_problem_document_whatever_the_client_accepts(world):
    response = Api().get(f"{API}/scores", headers={"Accept": "text/html"})
    assert response["WWW-Authenticate"] == "Bearer"
    assert response.json() == {
        "type": "about:blank",
        "title": "Unauthorized",
        "status": 401,
        "code": "not_authenticated",
        "detail": "Sign in, or send a bearer token.",
    }


@pytest.mark.parametrize(
    ("data", "content_type", "expected"),
    [
        ("{", "application/json", (400, "parse_error")),
        ("[" * 100_000, "application/json", (400, "parse_error")),
        (b"\xff\xfe", "application/json", (400, "parse_error")),
        ("[]", "application/json", (400, "invalid")),
        ('{"name": "a\\u0000b"}', "application/json", (400, "invalid")),
        ('{"name": "\\ud800"}', "application/json", (400, "invalid")),
        ("name=x", "application/x-www-form-urlencoded", (415, "unsupported_media_type")),
        (" " * 3_000_000, "application/json", (413, "too_large")),
    ],
    ids=range(8),
)
def test_a_bad_body_gets_a_code_and_no_server_error(world, data, content_type, expected):
    assert refusal(Api(world.organizer).generic("PATCH", API, data, content_type)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (f"{API}/projects?track=%00", (400, "bad_url")),
        (f"{API}/projects?page=99", (404, "not_found")),
        (f"{API}/projects/", (404, "not_found")),
        (f"{ROUND}/runs/{'9' * 30}", (404, "not_found")),
    ],
)
def test_a_bad_address_gets_a_code_and_no_server_error(world, path, expected):
    assert refusal(Api(world.organizer).get(path)) == expected


def test_an_unknown_host_is_told_which_setting_to_change(db, client):
    response = client.get("/", headers={"Host": "unknown.example"})
    assert (response.status_code, b"EVENHAND_URL" in response.content) == (400, True)


def test_the_openapi_document_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    assert "/api/v1/events/{slug}/judges/{judge_id}/scores" in (tmp_path / "schema.yml").read_text()


def test_the_openapi_document_is_served_to_anyone(db, client):
    document = client.get("/api/v1/schema").json()
    assert "201" in document["paths"]["/api/v1/events/{slug}/tracks"]["post"]["responses"]
