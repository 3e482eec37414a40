import pytest

from tests.api.document import document
from tests.world import API, Api, refusal


@pytest.mark.parametrize(
    ("who", "query", "field", "expected"),
    [
        ("organizer", "people?role=judge&track=land", "id", ["judge", "peer"]),
        ("organizer", "people?invited=true", "id", []),
        (
            "organizer",
            "people?role=participant&invited=false&track=",
            "id",
            ["participant", "rival"],
        ),
        ("organizer", "teams?member=rival", "id", ["loaf"]),
        ("organizer", "scores?project=kite", "judge", ["judge", "peer"]),
        ("organizer", "scores?track=sea&round=main", "project", ["buoy"]),
        ("organizer", "scores?since=2199-01-01T00:00:00Z", "project", []),
        ("judge", "my/queue?state=assigned", "project", ["mend"]),
        ("judge", "my/scores?project=buoy", "project", []),
    ],
)
def test_a_filter_narrows_the_list_and_its_count(world, who, query, field, expected):
    page = Api(getattr(world, who)).get(f"{API}/{query}").json()
    assert ([row[field] for row in page["results"]], page["count"]) == (expected, len(expected))


def test_the_audit_log_can_be_followed_from_a_number(world):
    client = Api(world.organizer)
    for name in "ab":
        client.post(f"{API}/tracks", {"name": name})
    last = world.log()[-1].number
    rows = client.get(f"{API}/audit?after={last - 1}&action=track.added").json()["results"]
    assert [row["number"] for row in rows] == [last]


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        ("people", "role", "king"),
        ("people", "invited", "perhaps"),
        ("people", "invited", "100%25"),
        ("scores", "since", "soon"),
        ("scores", "since", "0001-01-01T00:00:00%2B14:00"),
        ("audit", "after", "1.5"),
        ("audit.csv", "after", "x"),
    ],
)
def test_a_wrong_value_is_refused_by_name_once_permission_is_given(world, path, name, value):
    url = f"{API}/{path}?{name}={value}"
    response = Api(world.organizer).get(url)
    assert (refusal(response), list(response.json()["errors"])) == ((400, "invalid"), [name])
    assert Api(world.judge).get(url).status_code == 403


def test_every_documented_filter_can_be_applied_to_its_list(world):
    client = Api(world.organizer)
    values = {"boolean": "true", "integer": "1", "date-time": "2030-01-01T00:00Z", "string": "x"}
    for path in ("people", "teams", "scores", "conflicts", "rulings", "certificates", "comments"):
        for parameter in document()["paths"][f"/api/v1/events/{{slug}}/{path}"]["get"][
            "parameters"
        ]:
            if parameter["in"] == "query":
                schema = parameter["schema"]
                value = schema.get("enum", [values[schema.get("format", schema["type"])]])[0]
                assert client.get(f"{API}/{path}?{parameter['name']}={value}").status_code == 200
