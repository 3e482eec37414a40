import re

from django.core.validators import RegexValidator
from django.db import models

from evenhand.core.documents import PDF, extension_of
from events.models import EventPart
from submissions.models.teams import Team

SHA256 = re.compile(r"^[0-9a-f]{64}\Z")


class Attachment(EventPart):
    """A file that a team gave as an answer.

    The answer is the file's SHA-256. So a receipt covers every byte, and still holds once the file
    and its name have been erased.
    """

    team = models.ForeignKey(Team, models.CASCADE)
    sha256 = models.CharField(max_length=64, validators=[RegexValidator(SHA256)], db_index=True)
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()

    class Meta(EventPart.Meta):
        default_related_name = "attachments"
        constraints = [
            *EventPart.Meta.constraints,
            models.UniqueConstraint(fields=["team", "sha256"], name="attachment_stored_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_pdf(self) -> bool:
        return extension_of(self.name) == PDF

    def stored_as(self) -> str:
        return f"entries/{self.event.uid}/{self.external_id}-file"
