"""The standing cast's round, closed and opened to its judges."""

from tests.world import ROUND, Api

MEETING, AGENDA = f"{ROUND}/meeting", f"{ROUND}/meeting/agenda"
PAGE, CHAIR = "/events/hack/meeting/main/", "/admin/event/hack/rounds/main/meeting/"


def close_round(world):
    assert Api(world.organizer).put(f"{ROUND}/phase", {"phase": "closed"}).status_code == 200


def meet(world):
    close_round(world)
    opened = Api(world.organizer).put(MEETING)
    assert opened.status_code == 200, opened.content


def agenda(who, *fields):
    """Each listed project's id, in order, with its item or with some of its fields."""
    items = Api(who).get(AGENDA).json()["results"]
    return {item["id"]: [item[name] for name in fields] if fields else item for item in items}
