import uuid
import zoneinfo
from collections import Counter
from datetime import datetime
from functools import cache, cached_property
from pathlib import PurePath

from django.core.validators import (
    MaxLengthValidator,
    MaxValueValidator,
    MinValueValidator,
    RegexValidator,
)
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.languages import languages
from evenhand.core.prepared import prepared
from evenhand.core.text import lines_of
from events.accounts.models import User

DEFAULT_ACCENT = "#0b665c"
MAX_TEXT, MAX_CONSENT_TEXT, MAX_SCHEDULE = 50_000, 5000, 5000
ASK_EXTRAS = ["ask_repo_url", "ask_live_url", "ask_video_url", "ask_tags", "ask_pictures"]
ASK_FIELDS = ["ask_summary", "ask_description", *ASK_EXTRAS]


def new_external_id() -> str:
    return get_random_string(12, "abcdefghjkmnpqrstuvwxyz23456789")


def picture_url(stored_as: str, route: str, *args: str) -> str:
    """Return a stored picture's address, which changes with the picture, or else nothing."""
    return stored_as and f"{reverse(route, args=args)}?{PurePath(stored_as).stem}"


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(name for name in zoneinfo.available_timezones() if "/" in name)
    return [(name, name.replace("_", " ")) for name in ["UTC", *names]]


class Asked(models.TextChoices):
    """How the entry form treats one of its usual fields."""

    OPTIONAL = "optional", _("Optional")
    REQUIRED = "required", _("Required")
    HIDDEN = "hidden", _("Not asked")


def _asked(label: StrOrPromise) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=8, choices=Asked, default=Asked.OPTIONAL)


class Event(models.Model):
    class Visibility(models.TextChoices):
        DRAFT = "draft", _("Draft: only its own people")
        UNLISTED = "unlisted", _("Unlisted: anyone with the link")
        PUBLIC = "public", _("Public: listed on the front page")

    class EntriesVisibility(models.TextChoices):
        PUBLIC = "public", _("Everybody who can see the event")
        PARTICIPANTS = "participants", _("Participants, judges and organizers")
        JUDGES = "judges", _("Only organizers, and each entry's own judges")

    class ResultsDetail(models.TextChoices):
        WINNERS = "winners", _("The winners only")
        LEADERS = "leaders", _("The winners, and whoever had a real chance of a prize")
        ALL = "all", _("Every project's rank, down to the last")

    # Names the event's audit chain, and stays the same on another installation.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    slug = models.SlugField(
        _("short name"), max_length=64, unique=True, help_text=_("Part of every link. Permanent.")
    )
    name = models.CharField(_("name"), max_length=200)
    tagline = models.CharField(
        _("tagline"), max_length=200, blank=True, help_text=_("One line under the name.")
    )
    place = models.CharField(
        _("place"), max_length=200, blank=True, help_text=_("A venue, a town, or Online.")
    )
    schedule = models.TextField(
        _("schedule"),
        blank=True,
        validators=[MaxLengthValidator(MAX_SCHEDULE)],
        help_text=_("One item on each line, such as: Saturday 10:00 | Doors open"),
    )
    description = models.TextField(
        _("description"),
        blank=True,
        validators=[MaxLengthValidator(MAX_TEXT)],
        help_text=_("Markdown works here."),
    )
    rules = models.TextField(_("rules"), blank=True, validators=[MaxLengthValidator(MAX_TEXT)])
    logo = models.CharField(max_length=100, blank=True, editable=False)  # Its name in storage.
    cover = models.CharField(max_length=100, blank=True, editable=False)  # Likewise.
    accent = models.CharField(
        _("accent colour"),
        max_length=7,
        default=DEFAULT_ACCENT,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Write it like #0b665c."))],
        help_text=_("It is darkened or lightened where text would be hard to read."),
    )
    visibility = models.CharField(
        _("visibility"), max_length=10, choices=Visibility, default=Visibility.DRAFT
    )
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        choices=time_zones,
        default="UTC",
        help_text=_("Every time in this event is typed and shown in this zone."),
    )
    language = models.CharField(
        _("language"),
        max_length=10,
        choices=languages,
        default="en",
        help_text=_("For the paper and mail of this event. Pages follow each reader's browser."),
    )
    submissions_open = models.DateTimeField(
        _("submissions open"), null=True, blank=True, help_text=_("Leave empty to open at once.")
    )
    submissions_close = models.DateTimeField(_("submissions close"))
    max_team_size = models.PositiveSmallIntegerField(
        _("largest team"),
        default=4,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("With 1, people enter under their own names, and nobody forms a team."),
    )
    ask_summary = _asked(_("one-line summary"))
    ask_description = _asked(_("description of the project"))
    ask_repo_url = _asked(_("repository"))
    ask_live_url = _asked(_("live demo"))
    ask_video_url = _asked(_("video"))
    ask_tags = _asked(_("tags"))
    ask_pictures = _asked(_("pictures"))
    required_consents = models.TextField(
        _("boxes that have to be ticked"),
        blank=True,
        validators=[MaxLengthValidator(MAX_CONSENT_TEXT)],
        help_text=_("One on each line, such as: I accept the rules."),
    )
    optional_consents = models.TextField(
        _("boxes that may be ticked"),
        blank=True,
        validators=[MaxLengthValidator(MAX_CONSENT_TEXT)],
        help_text=_("One on each line, such as: Sponsors may write to me."),
    )
    early_gallery = models.BooleanField(
        _("show entries before the deadline"),
        default=False,
        help_text=_("Otherwise the gallery opens when submissions close."),
    )
    entries_visibility = models.CharField(
        _("who sees the entries"),
        max_length=12,
        choices=EntriesVisibility,
        default=EntriesVisibility.PUBLIC,
        help_text=_("A team always sees its own. Published winners are named to everybody."),
    )
    results_detail = models.CharField(
        _("what the results show"),
        max_length=10,
        choices=ResultsDetail,
        default=ResultsDetail.LEADERS,
    )
    teams_see_rank = models.BooleanField(
        _("tell each team its own rank"),
        default=True,
        help_text=_("A team gets its marks and feedback either way."),
    )
    blind_judging = models.BooleanField(
        _("blind judging"),
        default=False,
        help_text=_("Hides who made each entry, in the gallery too, until all results are out."),
    )
    allow_comments = models.BooleanField(
        _("allow comments"),
        default=True,
        help_text=_("On projects, by anybody with an account. Blind judging holds them back."),
    )
    max_prizes_per_team = models.PositiveSmallIntegerField(
        _("most prizes for one team"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("Further prizes roll down to the next team. Empty means no limit."),
    )
    # When the last round was published.
    concluded_at = models.DateTimeField(null=True, blank=True, editable=False)
    archived_at = models.DateTimeField(_("archived"), null=True, blank=True, editable=False)
    # Kept by the voting app, so that a page's tabs need no query.
    has_vote = models.BooleanField(default=False, editable=False)
    is_demo = models.BooleanField(default=False, editable=False)
    # Recognises a file that has been imported before.
    source_hash = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("event")
        default_permissions = ()
        permissions = [
            ("manage_event", "Can organize the event"),
            ("judge_event", "Can judge in the event"),
            ("enter_event", "Can enter a project in the event"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(submissions_open=None) | Q(submissions_open__lt=F("submissions_close")),
                name="submissions_open_before_they_close",
                violation_error_message=_("Submissions have to open before they close."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("event", args=[self.slug])

    @property
    def chain(self) -> str:
        return str(self.uid)

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)

    @property
    def logo_url(self) -> str:
        return picture_url(self.logo, "logo", self.slug)

    @property
    def cover_url(self) -> str:
        return picture_url(self.cover, "event_cover", self.slug)

    @property
    def schedule_items(self) -> list[tuple[str, str]]:
        """Return when and what, for each line. A line without a bar has no time."""
        lines = (line.partition("|") for line in self.schedule.splitlines() if line.strip())
        return [(when.strip(), what.strip()) if bar else ("", when) for when, bar, what in lines]

    @property
    def accent_url(self) -> str:
        own = self.accent.lower() != DEFAULT_ACCENT
        return reverse("accent", args=[self.accent[1:].lower()]) if own else ""

    def has_opened(self, at: datetime | None = None) -> bool:
        return not self.submissions_open or self.submissions_open <= (at or timezone.now())

    def has_closed(self, at: datetime | None = None) -> bool:
        return self.submissions_close <= (at or timezone.now())

    @property
    def consent_boxes(self) -> dict[str, bool]:
        """Return the wording of each box that participants are shown, and if it is required."""
        required = lines_of(self.required_consents)
        return {text: text in required for text in [*required, *lines_of(self.optional_consents)]}

    @property
    def has_teams(self) -> bool:
        return self.max_team_size > 1

    @cached_property
    def has_tracks(self) -> bool:
        """Whether pages name a project's track. A lone one tells nothing apart."""
        return len(_two_tracks(self.pk)) > 1

    @cached_property
    def prize_places(self) -> dict[int, int]:
        """How many prizes stand above each one on its ladder, by key."""
        places, above = {}, Counter[str]()
        for prize in self.prizes.all():
            places[prize.pk] = above[prize.ladder]
            above[prize.ladder] += bool(prize.ladder)
        return places

    @property
    def hides_teams(self) -> bool:
        return self.blind_judging and not self.concluded_at

    @property
    def entries_are_public(self) -> bool:
        return self.entries_visibility == self.EntriesVisibility.PUBLIC

    @property
    def entries_notice(self) -> str:
        """Say who sees the entries, to somebody who may not."""
        if self.entries_visibility == self.EntriesVisibility.PARTICIPANTS:
            return str(_("Only this event's participants, judges and organizers see the entries."))
        return str(_("An entry is seen only by its team, its judges and the organizers."))

    @property
    def gallery_is_open(self) -> bool:
        return self.early_gallery or self.has_closed()


class EventPart(models.Model):
    """A row that belongs to one event, where URLs, the API and exports know it by its own id."""

    event = models.ForeignKey(Event, models.CASCADE, verbose_name=_("event"), db_index=False)
    external_id = models.SlugField(
        _("id"), max_length=64, default=new_external_id, db_index=False, editable=False
    )

    class Meta:
        abstract = True
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["event", "external_id"], name="%(class)s_id_is_unique")
        ]


class Track(EventPart):
    name = models.CharField(_("name"), max_length=200)

    class Meta(EventPart.Meta):
        verbose_name = _("track")
        default_related_name = "tracks"
        ordering = ["pk"]
        permissions = [("judge_track", "Can judge the track's projects")]

    def __str__(self) -> str:
        return self.name


@prepared
def _two_tracks(event: int) -> models.QuerySet[Track, int]:
    return Track.objects.filter(event=event).order_by().values_list("pk", flat=True)[:2]


class Role(models.TextChoices):
    PARTICIPANT = "participant", _("Participant")
    JUDGE = "judge", _("Judge")
    ORGANIZER = "organizer", _("Organizer")


MAX_CAPACITY = 10_000


class Person(EventPart):
    """Somebody's place in one event. It exists before they have an account, and outlives it."""

    role = models.CharField(_("role"), max_length=12, choices=Role)
    name = models.CharField(_("name"), max_length=200, blank=True)
    email = models.EmailField(_("email address"), blank=True)
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="places", editable=False
    )
    tracks = models.ManyToManyField(
        Track,
        blank=True,
        related_name="judges",
        verbose_name=_("tracks"),
        help_text=_("A judge sees only the projects in these tracks."),
    )
    is_guest = models.BooleanField(
        _("guest judge"),
        default=False,
        help_text=_("A guest judges only the rounds that name them, such as a final."),
    )
    capacity = models.PositiveSmallIntegerField(
        _("capacity"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(MAX_CAPACITY)],
        help_text=_("The most reviews that this judge gets in a round. Empty means no limit."),
    )
    # Part of the signed invitation link: raising it cancels the links given out so far.
    invitation_number = models.PositiveIntegerField(default=1, editable=False)

    class Meta(EventPart.Meta):
        verbose_name = _("person")
        verbose_name_plural = _("people")
        default_related_name = "people"
        constraints = [
            *EventPart.Meta.constraints,
            models.UniqueConstraint(fields=["event", "user"], name="one_role_per_account"),
            models.UniqueConstraint(
                fields=["event", "email"],
                condition=~Q(email=""),
                name="one_role_per_address",
                violation_error_message=_("Somebody in this event already has this address."),
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email or self.external_id
