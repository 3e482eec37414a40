import re

import pytest

from tests.archives.zips import elsewhere, export, members, packed, restore, tables
from tests.factories import UserFactory
from tests.voting.polling import VOTE, open_vote, stuff
from tests.world import Api, World, signed_in
from voting.models import Verdict


@pytest.fixture
def stuffed(db):
    """An archive with 30 ballots from one browser and 20 voided ones, and the former's ids."""
    with elsewhere():
        world = World()
        open_vote(world)
        for project in ("kite", "loaf", "mend"):
            stuff(world, 20, choices={project: 1})
        verdict = world.event.verdicts.create(kind=Verdict.Kind.VOID, reason="A script")
        stuff(world, 20, choices={"mend": 1}, family="fan", verdict=verdict)
        ids = stuff(world, 30, choices={"buoy": 1}, browser="one-browser")
        return export(world.event), sorted(ids)


def test_flags_travel_without_the_traits_behind_them(stuffed):
    archive, ids = stuffed
    assert b"one-browser" not in b"".join(members(archive).values())
    event, admin = restore(archive).event, Api(UserFactory(is_superuser=True))
    assert tables(export(event))["ballots"] == tables(archive)["ballots"]

    review = admin.get(f"{VOTE}/review").json()
    [cluster] = review["clusters"]
    assert (cluster["ballots"], cluster["project"]["id"], review["unchecked"]) == (ids, "buoy", 0)
    assert cluster["evidence"][-1] == {"sign": "restored", "here": 30, "elsewhere": 0}
    admin.delete(f"{VOTE}/verdicts/{event.verdicts.get().external_id}")
    assert admin.get(f"{VOTE}/review").json()["flagged"] == 50


def test_ballots_from_an_archive_without_flags_are_marked_as_unchecked(stuffed):
    files = members(stuffed[0])
    files["tables/ballots.jsonl"] = re.sub(
        rb'"flag": ?"\w*", ?', b"", files["tables/ballots.jsonl"]
    )
    assert "so they are unchecked" in restore(packed(files)).warnings[-1]
    admin = signed_in(UserFactory(is_superuser=True))
    for page in ("vote/", "vote/review/"):
        assert "90 ballots have not been checked" in admin.get(f"/admin/event/hack/{page}").text
    assert "have not been checked" in admin.get("/admin/event/hack/awards/").text
