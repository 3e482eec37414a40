import pytest

from evenhand.core.errors import BadFile
from tests.archives.full_event import full_event
from tests.archives.zips import elsewhere, export, restore, with_values


def test_a_meeting_comes_in_only_on_a_closed_round_and_with_its_own_ranking(db):
    with elsewhere():
        data = export(full_event().event)
    for table, values, why in [
        ("meetings", {"run": 1}, "ranking is another round's"),
        ("rounds", {"closes_at": None}, "round has not closed"),
    ]:
        with pytest.raises(BadFile, match=why):
            restore(with_values(data, table, **values))
    assert restore(data).event.rounds.get(external_id="main").is_in_meeting
