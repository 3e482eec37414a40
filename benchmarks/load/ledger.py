"""What the portal acknowledged, held against what it has."""

from collections import Counter
from collections.abc import Collection

from django.core.files.storage import default_storage
from PIL import Image as Pillow

from audit.models import Chain, Entry
from audit.verification import first_break
from benchmarks.load.processes import wait_until
from events.models import Event
from judging.models import Review, Revision
from submissions.actions import PROJECT_SUBMITTED
from submissions.models import ProjectVersion
from submissions.models.drafts import SIZES


def not_exactly_once(
    what: str, acknowledged: Collection[str], stored: Collection[str]
) -> list[str]:
    counts = Counter(stored)
    faults = {
        "lost": set(acknowledged) - set(counts),
        "doubled": {name for name, count in counts.items() if count > 1},
        "kept, though never acknowledged": set(counts) - set(acknowledged),
    }
    return [f"{len(of)} {what} were {how}, such as {min(of)}." for how, of in faults.items() if of]


def entry_faults(event: Event, titles: Collection[str]) -> list[str]:
    """Each title is one version, with one audit entry and a picture that opens."""
    versions = list(ProjectVersion.objects.filter(project__event=event))
    faults = not_exactly_once("entries", titles, [version.title for version in versions])
    logged = Entry.objects.filter(chain=event.chain, action=PROJECT_SUBMITTED.code)
    receipts = [version.receipt for version in versions]
    faults += not_exactly_once("audit entries", receipts, [row.data["receipt"] for row in logged])
    pending = event.images.filter(is_pending=True)
    while waiting := pending.count():
        wait_until(lambda: pending.count() < waiting, "a picture to be resized")
    images = {image.external_id: image for image in event.images.select_related("event")}
    for version in versions:
        try:
            for size in SIZES:
                with default_storage.open(images[version.thumbnail].stored_as(size)) as file:
                    Pillow.open(file).load()
        except (KeyError, OSError) as error:
            faults.append(f"The picture of {version.title} does not open: {error!r}")
    return faults


def review_faults(comments: Collection[str]) -> list[str]:
    """Each comment is on a review, or on one of its earlier forms."""
    commented = (table.objects.exclude(comment="") for table in (Review, Revision))
    stored = [text for rows in commented for text in rows.values_list("comment", flat=True)]
    return not_exactly_once("reviews", comments, stored)


def chain_faults() -> list[str]:
    breaks = {chain.key: first_break(chain) for chain in Chain.objects.all()}
    return [f"The chain {key} is broken: {broken}" for key, broken in breaks.items() if broken]
