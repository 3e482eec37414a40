"""Requests that once caused a server error, one of each kind."""

import pytest
from django.db import connection

from audit.services import open_log
from evenhand.core.errors import Refusal
from events.models import Person, User
from judging.floor.services.table_file import import_tables
from tests.world import API, Api, World, refusal, signed_in


@pytest.mark.parametrize("seen", ["9" * 5000, "[" * 50_000, '{"title": 1e999}'], ids=len)
def test_an_entry_form_with_broken_fingerprints_keeps_the_typing(world, seen):
    world.open_submissions()
    form = {"seen": seen, "title": "Typed just now"}
    page = signed_in(world.participant).post("/events/hack/entry/", form)
    assert (page.status_code, "Typed just now" in page.text) == (400, True)


@pytest.mark.parametrize(
    ("path", "form", "statuses"),
    [
        ("/admin/event/hack/badges/", {"revoke": "a\0"}, (404, 400)),
        ("/admin/events/person/{judge}/change/", {"tracks": "9" * 30}, (400, 200)),
        (
            "/admin/events/person/?event=hack",
            {"action": "reset_places", "_selected_action": "x"},
            (400, 400),
        ),
    ],
)
def test_an_id_that_no_row_could_have_is_refused(world, path, form, statuses):
    """One database finds no such row, and the other cannot even look."""
    answer = signed_in(world.organizer).post(path.format(judge=world.judge.pk), form)
    assert (answer.status_code, world.actions()) == (statuses[connection.vendor != "sqlite"], [])


def test_a_search_for_very_many_words_is_answered(world):
    path = "/admin/submissions/team/?event=hack&q=" + "kite+" * 790
    assert "Team kite" in signed_in(world.organizer).get(path).text


def test_a_list_of_tables_with_only_its_headings_is_refused(world):
    with pytest.raises(Refusal, match="only headings"):
        import_tables(world.access(world.organizer), data=b"Project,Table\n")


def test_registering_while_the_account_is_erased_is_refused(committed, monkeypatch):
    world = World()
    world.open_submissions()
    api = Api(world.stranger)

    def erase_first(*arguments, **options):
        User.objects.filter(pk=world.stranger.pk).delete()
        return open_log(*arguments, **options)

    monkeypatch.setattr("events.access.open_log", erase_first)
    assert refusal(api.post(f"{API}/registration")) == (403, "account_erased")
    assert not Person.objects.filter(email=world.stranger.email).exists()
