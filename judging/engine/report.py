"""The shapes of the engine's results: plain data and codes, ready for JSON and templates.

Intervals and ranges are 90%, chances run from 0 to 1, and scores are on the rubric's scale.
A number that the reviews cannot give is None, never NaN.
"""

from typing import Literal, NotRequired, TypedDict

Id = str | int
JudgeFlag = Literal["flat", "too-few-reviews", "random", "contrary"]


class Row(TypedDict):
    """One project in a ranking. From `rank` on, every field is None when it is not ranked."""

    id: Id  # As given, so always a string in a report
    reviews: int  # How many reviews count
    raw: float | None  # Their plain mean; None, like the three scores, without any review
    score: float | None  # The method's estimate
    score_low: float | None  # Its interval, from here...
    score_high: float | None  # ...to here
    rank: int | None  # Position, from 1
    rank_low: int | None  # The best end of the range of its true position
    rank_high: int | None  # The worst end
    p_top: float | None  # Chance that it truly belongs in the top `top`
    group: int | None  # Tie group, from 1


class StandingRow(Row):
    """A row with what a results page adds. In a track's table all of it is within the track."""

    track: str | None  # None when the panel gives it no track
    raw_rank: int | None  # Position by raw mean; equal means keep the ranking's order
    movement: int | None  # Places gained: raw_rank - rank
    p_best: float | None  # Chance that it is truly first
    p_beats_next: float | None  # Chance that it beats the row below; None for the last
    unranked: Literal["too-few-reviews", "duplicate"] | None  # Why `rank` is None


class JudgeTerm(TypedDict):
    """What allowing for one judge did to one project's score."""

    judge: str  # Who reviewed it
    score: float  # What they gave
    leniency: float  # How far the method takes that score to be too generous, range included
    effect: float  # The change to the project's score: -leniency / its number of reviews


class Explanation(TypedDict):
    """raw + each judge's effect + shrinkage = score."""

    raw: float  # The plain mean
    judges: list[JudgeTerm]  # One per review, by judge id
    shrinkage: float  # The pull towards the average of the event and of the project's track


class ProjectRow(StandingRow):
    """A row of the overall table."""

    explanation: Explanation | None  # None without any review


class Scale(TypedDict):
    """The common scale onto which every criterion is mapped."""

    low: float  # The worst mark
    high: float  # The best mark


class Counts(TypedDict):
    """Sizes, after the duplicates policy."""

    reviews: int  # Reviews used
    judges: int  # Judges with such a review
    projects: int  # Rows listed
    ranked: int  # Rows with a rank
    groups: int  # Tie groups among them
    minimum_reviews: int  # What a project needs to be ranked


class Variances(TypedDict):
    """One number for each source of the differences between reviews."""

    project: float  # True differences between projects within a track
    track: float  # True differences between tracks; 0 with fewer than two
    judge: float  # Differences in leniency
    noise: float  # Everything else


class Penalties(TypedDict):
    """Ridge penalties: how many imaginary average reviews each effect is blended with."""

    project: float  # On project quality
    judge: float  # On judge leniency
    on_edge: bool  # `ridge` only: a choice lies at an end of its grid


class HeldOut(TypedDict):
    """Mean squared error in predicting each review from all the others."""

    method: str  # Whose predictions: "ridge" for that method, otherwise "joint"
    error: float  # The model's error
    baseline: float  # The error of the mean of the other reviews
    gain: float  # baseline - error
    gain_low: float  # Its interval, from here...
    gain_high: float  # ...to here
    project_gain: float  # The gain over knowing only each judge's leniency
    project_gain_low: float  # Its interval, from here...
    project_gain_high: float  # ...to here
    signal: bool  # The reviews demonstrably tell projects apart: project_gain_low > 0


class JudgeSpread(TypedDict):
    """The standard deviation of the judges' mean scores."""

    before: float  # As given
    after: float  # After the method's corrections


class Model(TypedDict):
    """How the ranking was made, and how much signal it had."""

    engine_version: str  # ENGINE_VERSION
    method: str  # One of METHODS
    duplicates: str  # One of DUPLICATE_POLICIES
    top: int  # The number of prize places
    seed: int  # Seeds the draws behind intervals and odds; scores do not depend on it
    scale: Scale  # The scale of every score
    out_of: NotRequired[float]  # The best score, if scores are totals or come from turned marks
    counts: Counts  # Sizes
    mu: float | None  # An average project's score from an average judge; None without reviews
    variance: Variances | None  # By `joint`, whatever the method; None if no two scores differ
    variance_share: Variances | None  # The same as shares that add up to 1
    penalties: Penalties | None  # None for `raw` and `zscore`; the most probable for `joint`
    converged: bool  # False if the search for the variances gave up
    ranges_corrected: bool  # The method rescaled judges who use more or less of the scale
    fallback_judges: list[str]  # `zscore` only: judges with no spread of their own
    held_out: HeldOut | None  # None with under three reviews, or if no two scores differ
    judge_spread: JudgeSpread | None  # None with under two judges


class JudgeRow(TypedDict):
    """One judge's habits, by the `joint` model whatever the method."""

    id: str  # The judge
    reviews: int  # How many of their reviews count
    mean: float  # Their mean score
    leniency: float  # How much more they give than an average judge would
    leniency_low: float  # Its interval, from here...
    leniency_high: float  # ...to here
    lowest: float  # Their lowest score
    highest: float  # Their highest score
    sd: float | None  # Sample SD of their scores; None for a single review
    scale_use: float  # (highest - lowest) as a share of the scale
    stretch: float  # Their range against a typical judge's; 1 unless ranges clearly differ
    agreement: float | None  # Correlation with the other judges; None when too little is shared
    flags: list[JudgeFlag]  # Reasons to look; they exclude nobody


class Outlier(TypedDict):
    """A review far from what all the others predict for it."""

    judge: str  # Who gave it
    project: str  # To what
    score: float  # What they gave
    expected: float  # What the other reviews predict from this judge
    z: float  # The gap in standard deviations; 3 or more in size


class SelfDisagreement(TypedDict):
    """One judge's scores for two copies of the same project."""

    judge: str  # Who scored both
    earlier: float  # Their score for the earliest copy they saw
    later: float  # Their score for the latest
    difference: float  # later - earlier


class Duplicate(TypedDict):
    """A project that was submitted more than once, and what the policy did about it."""

    copies: list[str]  # Every copy, in order of submission
    kept: str  # The id under which it is ranked
    reviews_moved: int  # Reviews of other copies that now count for `kept`
    reviews_dropped: int  # Reviews left out
    disagreements: list[SelfDisagreement]  # Each judge who scored more than one copy
    mean_disagreement: float | None  # Their mean absolute difference; None if nobody did


class Component(TypedDict):
    """Reviewed projects linked by shared judges. A connected event has exactly one."""

    projects: list[str]  # By id
    judges: list[str]  # By id
    offset_sd: float | None  # SD of the unknown leniency gap to all other groups; None if alone


class Podium(TypedDict):
    """The top places after one change."""

    podium: list[str]  # Best first
    entered: list[str]  # On it only after the change
    left: list[str]  # On it only before
    same_winner: bool  # First place is unchanged


class WithoutJudge(Podium):
    """The podium without one judge's reviews."""

    judge: str  # Who was left out


class Reweighted(Podium):
    """The podium with one criterion's weight changed."""

    criterion: str  # Its key
    factor: float  # What its weight was multiplied by


class Repenalised(Podium):
    """The podium with one penalty changed."""

    penalty: str  # "project" or "judge"
    factor: float  # What it was multiplied by


class Stability(TypedDict):
    """Whether the top `top` survive changes that should not matter."""

    podium: list[str]  # As ranked, best first
    judges_checked: int  # Left out in turn: all, or in a very large round those near the podium
    without_judge: list[WithoutJudge]  # Only those who change the podium or its order
    weights: list[Reweighted]  # Every change tried
    penalties: list[Repenalised]  # Every change tried
    survives_judges: bool  # The same projects stay on it, in whatever order
    survives_weights: bool  # Likewise
    survives_penalties: bool  # Likewise
    refitted: bool  # Each change was a full rerun; False when the variances were held fixed


class Pairwise(TypedDict):
    """Head-to-head chances among the leaders."""

    projects: list[str]  # Up to ten, best first
    chances: list[list[float | None]]  # [i][k]: project i beats project k; None where i == k


class Report(TypedDict):
    """Everything that one run says."""

    projects: list[ProjectRow]  # Best first, unranked last; a merged or dropped copy is absent
    tracks: dict[str, list[StandingRow]]  # The same scores, ranked within each track
    model: Model  # Settings and signal
    judges: list[JudgeRow]  # By id
    outliers: list[Outlier]  # The most surprising first
    duplicates: list[Duplicate]  # By earliest copy
    components: list[Component]  # The largest first
    stability: Stability  # The podium under changes
    pairwise: Pairwise  # The leaders head to head
