from django.utils.translation import gettext_lazy as _

from audit.actions import action

FILE_IMPORTED = action(
    "file.imported", _("imported a file, which created {created} things and changed {changed}")
)

EVENT_IMPORTED = action(
    "event.imported", _("imported the event with {projects} projects and {reviews} reviews")
)
