from datetime import UTC, datetime

from events.templatetags.portal import when
from tests.world import body, signed_in


def test_a_row_links_to_its_form_and_keeps_what_people_typed_as_text(world):
    world.event.people.filter(pk=world.judge.pk).update(name='"><b>Jo</b>')
    page = body(signed_in(world.organizer).get("/admin/events/person/?event=hack&role=judge"))
    name, filters = "&quot;&gt;&lt;b&gt;Jo&lt;/b&gt;", "event%3Dhack%26role%3Djudge"
    assert f'/{world.judge.pk}/change/?_changelist_filters={filters}">{name}</a>' in page
    assert f'value="{world.judge.pk}" class="action-select" aria-label="Select {name}"' in page
    assert '<td class="field-role">Judge</td>' in page
    assert "<b>Jo" not in page


def test_the_hour_that_comes_twice_is_named_by_its_own_zone(world):
    spelled = [when(datetime(2026, 10, 25, h, 30, tzinfo=UTC), world.event) for h in (0, 1)]
    assert "02:30 CEST" in spelled[0]
    assert "02:30 CET" in spelled[1]
