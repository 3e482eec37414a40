from django.apps.registry import Apps

from submissions.models import Image
from submissions.services.images import SIZES


def files_in_use(apps: Apps) -> set[str]:
    """Every uploaded file that a row names. A feature that stores files adds them here."""
    logos = apps.get_model("events.Event").objects.exclude(logo="").values_list("logo", flat=True)
    images = apps.get_model("submissions.Image").objects.prefetch_related("event")
    return {*logos, *(Image.stored_as(image, size) for image in images for size in SIZES)}
