import pytest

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


@pytest.mark.parametrize("query", ["people?role=king", "scores?since=soon", "audit?after=x"])
def test_a_wrong_value_is_refused_and_not_ignored(world, query):
    assert refusal(Api(world.organizer).get(f"{API}/{query}")) == (400, "invalid")
