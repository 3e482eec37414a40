from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from evenhand.core.documents import MAX_MEGABYTES
from evenhand.core.text import lines_of
from events.models import EventPart

ANSWER_PREFIX = "answers."


class Question(EventPart):
    """A question that the organizer adds to the entry form."""

    class Kind(models.TextChoices):
        TEXT = "text", _("Text")
        CHOICE = "choice", _("One of several choices")
        URL = "url", _("A link")
        CHECKBOX = "checkbox", _("A box to tick")
        NUMBER = "number", _("A number")
        FILE = "file", _("A file")

    name = models.CharField(_("question"), max_length=300)
    help = models.CharField(_("hint"), max_length=500, blank=True)
    kind = models.CharField(_("answer"), max_length=10, choices=Kind, default=Kind.TEXT)
    choices = models.TextField(
        _("choices"),
        blank=True,
        validators=[MaxLengthValidator(10_000)],
        help_text=_("One on each line."),
    )
    # From a choice's earlier wording to today's. Submitted versions cannot be rewritten.
    reworded = models.JSONField(default=dict, blank=True, editable=False)
    minimum = models.DecimalField(
        _("smallest number"), max_digits=14, decimal_places=2, null=True, blank=True
    )
    maximum = models.DecimalField(
        _("largest number"), max_digits=14, decimal_places=2, null=True, blank=True
    )
    max_megabytes = models.PositiveSmallIntegerField(
        _("largest file, in MB"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MEGABYTES)],
        help_text=_("Up to 50. Empty means 10."),
    )
    pdf_only = models.BooleanField(
        _("PDFs only"),
        default=False,
        help_text=_("Judges read a PDF beside their form, and have to download anything else."),
    )
    required = models.BooleanField(_("required"), default=False)
    public = models.BooleanField(
        _("answers are public"),
        default=False,
        help_text=_("Otherwise only the team, its judges and the organizers see them."),
    )

    class Meta(EventPart.Meta):
        verbose_name = _("question")
        default_related_name = "questions"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.kind == self.Kind.CHOICE and len(self.options) < 2:
            raise ValidationError({"choices": _("Give at least two, one on each line.")})
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValidationError({"maximum": _("It cannot be below the smallest number.")})

    @property
    def options(self) -> list[str]:
        return lines_of(self.choices)

    def as_worded_now(self, answer: Any) -> Any:
        return self.reworded.get(answer, answer) if isinstance(answer, str) else answer

    @property
    def key(self) -> str:
        """Return the name of its answer in a project's content."""
        return ANSWER_PREFIX + self.external_id
