from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.core.progress import read_progress
from events.models import EventPart, User


class FileImport(EventPart):
    """An uploaded file, between its preview and its import. It is deleted after a day."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        UNREADABLE = "unreadable", _("Cannot be read as it is")
        PREVIEWED = "previewed", _("Waiting for you")
        IMPORTING = "importing", _("Being imported")
        IMPORTED = "imported", _("Imported")
        FAILED = "failed", _("Failed")

    name = models.CharField(_("file"), max_length=255)
    source = models.BinaryField()  # Its rows, without logins. Emptied by the import.
    size = models.PositiveIntegerField()  # In rows.
    options = models.JSONField(default=dict)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.READING)
    # Raised by each request for work, so that a slow job cannot undo a later one.
    turn = models.PositiveIntegerField(default=0)
    # A job acts as this account, with the permission that it has by then.
    asked_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    excerpt = models.JSONField(null=True)
    report = models.JSONField(null=True)
    problems = models.JSONField(default=list)
    created_at = models.DateTimeField(_("uploaded"), default=timezone.now)

    class Meta(EventPart.Meta):
        db_table = "arrivals_arrival"
        constraints = [
            models.UniqueConstraint(fields=["event", "external_id"], name="arrival_id_is_unique")
        ]
        default_related_name = "imports"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.READING, self.State.IMPORTING)

    @property
    def is_confirmed(self) -> bool:
        return self.state in (self.State.IMPORTING, self.State.IMPORTED)

    @property
    def is_ready(self) -> bool:
        return self.state == self.State.PREVIEWED and not (self.report or {})["questions"]

    @property
    def digest(self) -> str:
        return str((self.report or {})["digest"])

    @property
    def job_name(self) -> str:
        return f"import-{self.pk}-{self.turn}"

    @property
    def progress(self) -> int:
        return read_progress(self.job_name) if self.is_busy else 100
