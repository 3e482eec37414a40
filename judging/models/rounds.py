from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from guardian.models import GroupObjectPermissionBase, UserObjectPermissionBase

from evenhand.core.models import Closable, Immutable
from events.models import Event, EventPart, Person, Prize, Role, Track
from judging.models.rubrics import Rubric
from submissions.models import Project
from submissions.models.projects import ProjectQuerySet, competing_for

FIRST_ROUND = "main"
USUAL_PLACES, MOST_PLACES, MOST_REVIEWS = 3, 100, 50
# With fewer projects, aiming saves too little to be worth a rougher order below the prizes.
AIMS_FROM = 20


def places_of(prizes: Iterable[Prize]) -> int:
    return min(sum(prize.places for prize in prizes), MOST_PLACES) or USUAL_PLACES


def judged_prizes(event: Event) -> QuerySet[Prize]:
    return event.prizes.exclude(kind=Prize.Kind.COMMUNITY)


class Phase(models.TextChoices):
    UPCOMING = "upcoming", _("Not open yet")
    OPEN = "open", _("Open")
    PAUSED = "paused", _("Paused")
    CLOSED = "closed", _("Closed")
    PUBLISHED = "published", _("Published")


class Round(Closable, EventPart):
    """The unit of judging: some judges score or compare some projects, within a window."""

    class Mode(models.TextChoices):
        RUBRIC = "rubric", _("Judges score each project against a rubric")
        PAIRWISE = "pairwise", _("Judges compare each project with the one before")

    class Goal(models.TextChoices):
        BY_SIZE = "by_size", _("Find the winners, if there are 20 projects or more")
        WINNERS = "winners", _("Find the winners")
        EVEN = "even", _("Rank everyone equally")

    class Method(models.TextChoices):
        JOINT = "joint", _("Corrected for strict and generous judges")
        RIDGE = "ridge", _("Corrected by the amount that best predicts other reviews")
        SCALED_RIDGE = "scaled-ridge", _("Corrected after evening out each judge's range of marks")
        ZSCORE = "zscore", _("Compared with each judge's own average")
        RAW = "raw", _("Plain average, with no correction")

    class Duplicates(models.TextChoices):
        MERGE = "merge", _("Merge the copies")
        DROP_EARLIER = "drop-earlier", _("Rank only the later copy")
        UNRANK_LATER = "unrank-later", _("Rank only the earlier copy")

    class Scope(models.TextChoices):
        EVENT = "event", _("Every project")
        TRACKS = "tracks", _("The projects in some tracks")
        PRIZES = "prizes", _("The projects competing for its prizes")
        SHORTLIST = "shortlist", _("A shortlist")

    # The relation that each scope reads.
    SCOPED_BY: dict[str, str] = {
        Scope.TRACKS: "tracks",
        Scope.PRIZES: "prizes",
        Scope.SHORTLIST: "shortlist",
    }

    name = models.CharField(_("name"), max_length=200)
    mode = models.CharField(
        _("way of judging"),
        max_length=10,
        choices=Mode,
        default=Mode.RUBRIC,
        help_text=_("It is fixed once judging has begun."),
    )
    scope = models.CharField(_("projects"), max_length=10, choices=Scope, default=Scope.EVENT)
    tracks = models.ManyToManyField(Track, blank=True, verbose_name=_("tracks"))
    shortlist = models.ManyToManyField(Project, blank=True, verbose_name=_("shortlist"))
    prizes = models.ManyToManyField(
        Prize,
        blank=True,
        verbose_name=_("prizes that it decides"),
        help_text=_("The first round decides every prize that no other round does."),
    )
    opens_at = models.DateTimeField(
        _("judging opens"),
        null=True,
        blank=True,
        help_text=_("Leave empty to open when submissions close."),
    )
    closes_at = models.DateTimeField(
        _("judging closes"),
        null=True,
        blank=True,
        help_text=_("Leave empty to stay open until you publish."),
    )
    paused = models.BooleanField(default=False, editable=False)
    all_judges = models.BooleanField(_("every judge but the guests is on this round"), default=True)
    judges = models.ManyToManyField(
        Person,
        blank=True,
        related_name="picked_for",
        verbose_name=_("these judges"),
    )
    spans_tracks = models.BooleanField(
        _("judges review every track"),
        default=False,
        help_text=_("Otherwise each judge sees only their own tracks."),
    )
    goal = models.CharField(
        _("what is the judging for?"),
        max_length=10,
        choices=Goal,
        default=Goal.BY_SIZE,
        help_text=_(
            "To find the winners, each project gets two reviews, and the rest go where a prize is "
            "in doubt. To rank everyone equally, each gets three."
        ),
    )
    # These two are what was set by hand. Read `baseline` and `budget`.
    reviews_per_project = models.PositiveSmallIntegerField(
        _("reviews per project"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_REVIEWS)],
        help_text=_("Leave empty to follow what the judging is for."),
    )
    focus_budget = models.PositiveIntegerField(
        _("focus reviews"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(1_000_000)],
        help_text=_("Extra reviews, in all, to go wherever a prize is still in doubt."),
    )
    focus_by_itself = models.BooleanField(
        _("send focus reviews as judges finish"),
        default=True,
        help_text=_("Otherwise you send each batch with a click."),
    )
    practice_entry = models.TextField(
        _("practice entry"),
        blank=True,
        validators=[MaxLengthValidator(50_000)],
        help_text=_("An example, in Markdown, for judges to try the rubric on."),
    )
    places = models.PositiveSmallIntegerField(
        _("prize places"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_PLACES)],
        help_text=_(
            "Results give each project's chance of truly belonging in this many places. "
            "Left empty, it is the number of overall winners, or 3 if there is no overall prize."
        ),
    )
    method = models.CharField(
        _("ranking method"), max_length=20, choices=Method, default=Method.JOINT
    )
    duplicates = models.CharField(
        _("duplicate entries"), max_length=20, choices=Duplicates, default=Duplicates.MERGE
    )
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="+", editable=False)
    tie_break_for = models.ForeignKey(
        Prize, models.SET_NULL, null=True, related_name="tie_breaks", editable=False
    )
    published_at = models.DateTimeField(_("published"), null=True, blank=True, editable=False)

    class Meta(EventPart.Meta):
        verbose_name = _("round")
        default_related_name = "rounds"
        ordering = ["pk"]
        permissions = [("judge_round", "Can judge in the round")]
        constraints = [
            *EventPart.Meta.constraints,
            models.CheckConstraint(
                condition=Q(opens_at=None) | Q(closes_at=None) | Q(opens_at__lt=F("closes_at")),
                name="round_opens_before_it_closes",
                violation_error_message=_("Judging has to open before it closes."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not self.opens_at and self.closes_at and self.closes_at <= self.start:
            raise ValidationError(
                {"closes_at": _("Judging opens when submissions close, which is later than this.")}
            )

    @property
    def start(self) -> datetime:
        return self.opens_at or self.event.submissions_close

    @property
    def phase(self) -> Phase:
        if self.published_at:
            return Phase.PUBLISHED
        if self.is_past_close:
            return Phase.CLOSED
        if timezone.now() < self.start:
            return Phase.UPCOMING
        return Phase.PAUSED if self.paused else Phase.OPEN

    @property
    def is_open(self) -> bool:
        return self.phase == Phase.OPEN

    @property
    def is_in_meeting(self) -> bool:
        """Whether its panel is meeting. That binds a request that arrived before the close, too."""
        has_closed = self.closes_at and (self.is_past_close or self.closes_at <= timezone.now())
        return bool(has_closed) and hasattr(self, "meeting")

    def has_begun(self) -> bool:
        """Return whether any judge has given a mark or made a comparison."""
        return self.reviews.started().exists() or self.comparisons.exists()

    @property
    def is_first(self) -> bool:
        return self.external_id == FIRST_ROUND

    @property
    def finds_winners(self) -> bool:
        if self.goal != self.Goal.BY_SIZE:
            return self.goal == self.Goal.WINNERS
        return self.reviews_per_project is None and self._size >= AIMS_FROM

    @cached_property
    def _size(self) -> int:
        # Withdrawn projects count too, so that losing one cannot change the plan halfway.
        return (self.event.projects if self.scope == self.Scope.EVENT else self.projects()).count()

    @property
    def baseline(self) -> int:
        """The judges that every project gets. A pairwise visit makes two comparisons."""
        if self.reviews_per_project:
            return self.reviews_per_project
        return 2 if self.mode == self.Mode.PAIRWISE or self.finds_winners else 3

    @property
    def budget(self) -> int:
        """The further reviews for where a prize is in doubt: one for each project, at a desk."""
        if self.focus_budget is not None:
            return self.focus_budget
        if self.mode == self.Mode.PAIRWISE or not self.finds_winners:
            return 0
        return self.projects().in_judging().count() * (MOST_REVIEWS if self.keeps_going else 1)

    @property
    def keeps_going(self) -> bool:
        """Whether judges on the floor get more for as long as it is open."""
        return self.focus_budget is None and hasattr(self, "floor") and self.finds_winners

    @property
    def top(self) -> int:
        """The places that its prize odds are for."""
        return self.places or places_of(
            self.event.prizes.filter(kind=Prize.Kind.OVERALL, is_place=True)
        )

    def decided_prizes(self) -> QuerySet[Prize]:
        """Return the prizes that its scores decide. The first round has all that no other has."""
        unclaimed = Q(rounds=None) if self.is_first else Q()
        return judged_prizes(self.event).filter(
            Q(rounds=self) | unclaimed, decided_by=Prize.Decider.SCORES
        )

    def projects(self) -> ProjectQuerySet:
        """Return the standing entries in its scope, with their merged copies."""
        standing = self.event.projects.submitted()
        match self.scope:
            case self.Scope.TRACKS:
                chosen = standing.filter(track__in=self.tracks.all())
            case self.Scope.PRIZES:
                chosen = standing.none()
                for prize in self.prizes.all():
                    chosen |= standing.filter(competing_for(prize))
            case self.Scope.SHORTLIST:
                chosen = standing.filter(rounds=self)
            case _:
                return standing
        originals = chosen.values(original=Coalesce("duplicate_of", "pk"))
        return standing.filter(Q(pk__in=originals) | Q(duplicate_of__in=originals))

    def panel(self) -> QuerySet[Person]:
        judges = Person.objects.filter(event=self.event_id, role=Role.JUDGE)
        named = Q(pk__in=self.judges.values("pk"))
        return judges.filter(named | Q(is_guest=False) if self.all_judges else named)


class RoundGrant(UserObjectPermissionBase):
    content_object = models.ForeignKey(Round, models.CASCADE, related_name="grants")


class RoundGroupGrant(GroupObjectPermissionBase):
    content_object = models.ForeignKey(Round, models.CASCADE, related_name="group_grants")


class Amendment(Immutable):
    """A change to the rules after scoring began. The results page lists these."""

    class Kind(models.TextChoices):
        METHOD = "method", _("The ranking method changed")
        DUPLICATES = "duplicates", _("The rule for duplicate entries changed")
        WEIGHTS = "weights", _("The criteria or their weights changed")
        REOPENED = "reopened", _("Judging was reopened after publishing")

    round = models.ForeignKey(Round, models.CASCADE, related_name="amendments")
    kind = models.CharField(max_length=12, choices=Kind)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.CharField(max_length=1000)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()
