from django.db import models


class OutgoingMail(models.Model):
    """A message until it is sent. Jobs are kept afterwards, so they hold only this row's id."""

    sender = models.TextField()
    recipient = models.TextField()
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.recipient
