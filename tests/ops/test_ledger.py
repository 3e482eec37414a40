"""The drills' verdict has to be able to come out badly."""

from django.core.files.storage import default_storage

from benchmarks.load import ledger
from submissions.models import Image
from submissions.services.images import add_image
from submissions.services.projects import submit_draft
from tests.factories import make_picture
from tests.submissions.pictures import resize_pictures


def test_lost_doubled_and_unacknowledged_writes_are_each_named():
    assert ledger.not_exactly_once("entries", ["a", "b"], ["b", "a"]) == []
    assert ledger.not_exactly_once("entries", ["a", "b"], ["b", "b", "c"]) == [
        "1 entries were lost, such as a.",
        "1 entries were doubled, such as b.",
        "1 entries were kept, though never acknowledged, such as c.",
    ]


def test_a_picture_that_is_gone_is_named(world):
    world.open_submissions()
    add_image(world.access(world.participant), upload=make_picture(), as_thumbnail=True)
    submit_draft(world.access(world.participant))
    resize_pictures()
    before = ledger.entry_faults(world.event, [])
    default_storage.delete(Image.objects.get().stored_as("small"))
    [fault] = set(ledger.entry_faults(world.event, [])) - set(before)
    assert fault.startswith("The picture of Kite does not open: FileNotFoundError")
