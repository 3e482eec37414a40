import re
from datetime import UTC, datetime

from tests.world import signed_in


def test_a_list_names_the_zone_even_in_the_hour_that_comes_twice(world):
    world.event.time_zone = "Europe/Berlin"
    world.event.save()
    world.event.teams.update(extended_until=datetime(2030, 10, 27, 0, 30, tzinfo=UTC))
    page = signed_in(world.organizer).get(f"/admin/submissions/team/?event={world.event.slug}")
    assert "Sun 27 Oct 2030, 02:30 CEST" in page.text


def test_a_list_gives_flags_in_words_and_sorts_by_them(world):
    world.event.questions.all().delete()
    world.event.questions.create(name="Needed", required=True, public=False)
    world.event.questions.create(name="Optional", required=False, public=False)
    url = f"/admin/submissions/question/?event={world.event.slug}&o=3"
    page = signed_in(world.organizer).get(url).text
    assert (page.count(">Yes</td>"), page.count(">No</td>")) == (1, 3)
    assert page.index(">Optional<") < page.index(">Needed<")


def column(world, path, field):
    page = signed_in(world.organizer).get(f"{path}?event={world.event.slug}").text
    return re.findall(f'class="field-{field}">([^<]*)<', page)


def test_a_team_whose_entry_is_ruled_out_says_so(world):
    world.event.projects.filter(external_id="kite").update(status="disqualified")
    assert column(world, "/admin/submissions/team/", "entry").count("Disqualified") == 1


def test_the_list_of_prizes_says_what_decides_each(world):
    world.event.prizes.all().delete()
    for fields in ({}, {"kind": "community"}, {"decided_by": "panel"}):
        world.event.prizes.create(name=str(fields), **fields)
    assert column(world, "/admin/events/prize/", "decider") == ["The scores", "The vote", "People"]
