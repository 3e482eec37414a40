from django.db import models
from django.utils import timezone

from events.models.events import Person


class Consent(models.Model):
    """A person's answer to a consent box, in the words that they saw. A change is a new row."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="consents")
    wording = models.TextField()
    given = models.BooleanField()
    answered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.wording
