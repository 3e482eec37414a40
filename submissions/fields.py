"""The one declaration of a project's fields.

The form, the API, the CSV export, the archive and the import are all derived from it.
"""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.validators import URLValidator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.documents import PDF, SIGNATURE_WITHIN, SIGNATURES, check_document
from evenhand.core.markdown import validate_markdown
from evenhand.core.models import max_length
from evenhand.core.numbers import readings, spelled
from evenhand.core.text import fold
from submissions.models import ProjectVersion, Question

MAX_TEXT_LENGTH, MAX_ANSWER_LENGTH, MAX_LINK_LENGTH = 50_000, 5000, 500
MAX_TAGS, MAX_TAG_LENGTH = 10, 40
MAX_TAGS_TYPED = 5000  # Characters, before repeats are dropped.
USUAL_MEGABYTES = 10
NUMBER_PATTERN = re.compile(r"[-+]?(?=\.?\d)\d{0,12}(\.\d{0,6})?", re.ASCII)


class LongTextField(forms.CharField):
    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make untouched text look edited.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinkField(forms.URLField):
    widget = forms.TextInput({"inputmode": "url"})
    default_validators = [URLValidator(["http", "https"])]
    default_error_messages = {"invalid": _("Give a web address, such as https://example.org/demo.")}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_LINK_LENGTH, assume_scheme="https", **kwargs)

    def to_python(self, value: Any) -> str | None:
        if len(text := str(value or "").strip()) > MAX_LINK_LENGTH:
            # For the validators to refuse. Early releases of Django 5.2 would first normalise it.
            return text
        return super().to_python(value)


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(self.prepare_value(value))
        tags = split_tags(text) if len(text) <= MAX_TAGS_TYPED else [text]
        if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
            message = _("Give up to {count} tags of up to {length} characters, between commas.")
            raise ValidationError(message.format(count=MAX_TAGS, length=MAX_TAG_LENGTH))
        return tags


class NumberField(forms.Field):
    """An exact number. It is stored as text, which JSON cannot round and in which 0 is an answer.

    The input is plain text too: a browser's number input sends "12,000" as nothing, or as 12.
    """

    thousands = ""  # The separator that a page prints, or that a file's column uses.

    def __init__(
        self, *, minimum: Decimal | None = None, maximum: Decimal | None = None, **options: Any
    ) -> None:
        self.minimum, self.maximum = minimum, maximum
        super().__init__(**options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        # A phone's keypad for numbers may have no minus sign.
        return {"inputmode": "decimal"} if self.minimum is not None and self.minimum >= 0 else {}

    def to_python(self, value: Any) -> str:
        if value is None or not (text := str(value).strip()):
            return ""
        match readings(text, thousands=self.thousands):
            case [number] if NUMBER_PATTERN.fullmatch(spelled(number)):
                pass
            case [_number]:
                raise ValidationError(_("This number has too many digits."))
            case [small, large]:
                message = _("{typed} can be read in two ways. Write either {large} or {small}.")
                raise ValidationError(
                    message.format(typed=text, large=spelled(large), small=spelled(small))
                )
            case _:
                raise ValidationError(_("Give only a number, such as 12000 or 0.5."))
        too_small = self.minimum is not None and number < self.minimum
        if too_small or (self.maximum is not None and number > self.maximum):
            raise ValidationError(self.limits)
        return spelled(number)

    @property
    def limits(self) -> str:
        """Return the range as a sentence, if there is one."""
        low, high = (None if end is None else spelled(end) for end in (self.minimum, self.maximum))
        if low and high:
            return _("Give a number from {low} to {high}.").format(low=low, high=high)
        if low:
            return _("Give a number of at least {low}.").format(low=low)
        return _("Give a number of at most {high}.").format(high=high) if high else ""


class AttachmentField(forms.Field):
    """A file's SHA-256. Only an upload sets it, so the file itself is checked apart."""

    widget = forms.FileInput

    def __init__(self, *, max_megabytes: int | None, pdf_only: bool, **options: Any) -> None:
        self.max_megabytes = max_megabytes or USUAL_MEGABYTES
        self.extensions = [PDF] if pdf_only else list(SIGNATURES)
        super().__init__(**options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"accept": ",".join(self.extensions), "data-max-megabytes": self.max_megabytes}

    def check_upload(self, upload: File[Any]) -> None:
        if upload.size > self.max_megabytes * 2**20:
            raise ValidationError(_("It is larger than %d MB.") % self.max_megabytes)
        upload.seek(0)
        check_document(str(upload.name), upload.read(SIGNATURE_WITHIN), self.extensions)

    @property
    def limits(self) -> str:
        if self.extensions == [PDF]:
            return _("A PDF of up to %d MB.") % self.max_megabytes
        message = _("A PDF, slides, a document or a sheet of up to {size} MB: {kinds}.")
        return message.format(size=self.max_megabytes, kinds=", ".join(self.extensions))


def split_tags(text: str) -> list[str]:
    """Return each tag between the commas once, whatever its case and accents."""
    tags = (" ".join(tag.split()) for tag in text.split(","))
    return list({fold(tag): tag for tag in tags if fold(tag)}.values())


class FieldKind(NamedTuple):
    """The type of a field's stored value, and the form field that cleans it."""

    value_type: Any
    form_class: Any = None  # An upload has none.
    max_items: int | None = None  # Of a list in a request, before repeats are dropped.


TEXT, LONG_TEXT = FieldKind(str, forms.CharField), FieldKind(str, LongTextField)
LINK, TAGS = FieldKind(str, LinkField), FieldKind(list[str], TagsField, 100)
CHOICE, CHECKBOX = FieldKind(str, forms.ChoiceField), FieldKind(bool, forms.BooleanField)
CHOICES = FieldKind(list[str], forms.MultipleChoiceField, 200)
NUMBER, FILE = FieldKind(str, NumberField), FieldKind(str, AttachmentField)
IMAGE, IMAGES = FieldKind(str), FieldKind(list[str])
QUESTION_KINDS: dict[str, FieldKind] = {
    Question.Kind.TEXT: LONG_TEXT,
    Question.Kind.CHOICE: CHOICE,
    Question.Kind.URL: LINK,
    Question.Kind.CHECKBOX: CHECKBOX,
    Question.Kind.NUMBER: NUMBER,
    Question.Kind.FILE: FILE,
}


class ProjectField:
    """One value in a project's content. `options` are its form field's arguments.

    An import finds its column by `headings`, surest first, or else by its name. They are regular
    expressions, in which `{project}`, `{project_name}` and `{link}` match those words' synonyms.
    """

    def __init__(
        self,
        name: str,
        label: StrOrPromise,
        kind: FieldKind,
        *headings: str,
        required: bool = False,
        column_label: StrOrPromise | None = None,
        **options: Any,
    ) -> None:
        self.name, self.label, self.kind, self.required = name, label, kind, required
        self.headings = headings or (name.replace("_", " "),)
        self.column_label = label if column_label is None else column_label
        self.options = {"label": label, "required": required, **options}
        self.max_length: int = options.get("max_length", MAX_TEXT_LENGTH)

    def formfield(self, **overrides: Any) -> Any:
        return self.kind.form_class(**self.options | overrides)


_DECLARED = [
    ProjectField(
        "title",
        _("Title"),
        TEXT,
        "{project} (name|title)",
        "{project_name}",
        "name",
        required=True,
        max_length=max_length(ProjectVersion, "title"),
    ),
    ProjectField(
        "summary",
        _("One-line summary"),
        TEXT,
        "({project} )?(tagline|summary|pitch)|short description|one line summary",
        column_label=_("Summary"),
        max_length=max_length(ProjectVersion, "summary"),
    ),
    ProjectField(
        "description",
        _("Description"),
        LONG_TEXT,
        "about the project|(plain |{project} )?description|abstract",
        max_length=MAX_TEXT_LENGTH,
        validators=[validate_markdown],
        help_text=_("Markdown works here."),
    ),
    ProjectField(
        "track",
        _("Track"),
        CHOICE,
        "track name",
        "track",
        "category",
        "division",
        r"(which|what) .*\btrack\b.*",
    ),
    ProjectField(
        "tags",
        _("Tags"),
        TAGS,
        "tags|built with|keywords",
        help_text=_("Between commas: python, maps"),
    ),
    ProjectField(
        "repo_url",
        _("Repository"),
        LINK,
        "(repo|repository|git ?hub|source code)( {link})?",
        r".*\b(repo|repository|source code|git ?(hub|lab) {link})\b.*",
    ),
    ProjectField(
        "live_url", _("Live demo"), LINK, "((live )?demo|live|try( it out)?|website)( ?{link})?"
    ),
    ProjectField("video_url", _("Video"), LINK, "(demo )?video( demo)?( ?{link})?"),
    ProjectField(
        "prizes",
        _("Also compete for"),
        CHOICES,
        "prize names",
        "(opt in |desired )?prizes|challenge ?list|challenges",
        column_label=_("Prizes"),
        widget=forms.CheckboxSelectMultiple,
    ),
    ProjectField("thumbnail", _("Thumbnail"), IMAGE),
    ProjectField("images", _("Images"), IMAGES),
]
PROJECT_FIELDS = {field.name: field for field in _DECLARED}
INPUT_FIELDS = {field.name: field for field in _DECLARED if field.kind.form_class}
IMAGE_FIELDS = {field.name: field for field in _DECLARED if field.kind in (IMAGE, IMAGES)}
LINK_FIELDS = {field.name: field for field in _DECLARED if field.kind == LINK}
