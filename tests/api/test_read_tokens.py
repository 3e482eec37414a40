from events.invitations import invitation_url
from submissions.selectors.teams import invite_url
from tests.api.document import operations
from tests.isolation.routes import Targets, all_routes
from tests.world import Api


def test_a_token_that_only_reads_is_given_no_way_to_write(world):
    targets, routes = Targets(world), all_routes()
    targets.arguments["person_id"] = "invited"
    ways_in = [
        invitation_url(world.event.people.get(external_id="invited")),
        invite_url(world.kite.team),
        "&badge=",
        "ONLY-FORO-RGAN",
    ]
    paths = [targets.path(r, routes[r]) for r, method, *_ in operations() if method == "GET"]

    def given(scope):
        clients = [Api(world.organizer, scope), Api(world.participant, scope)]
        seen = b"".join(client.get(path).getvalue() for client in clients for path in paths)
        return [way for way in ways_in if way.encode() in seen]

    assert (given("write"), given("read")) == (ways_in, [])
