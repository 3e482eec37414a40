"""The full report on a panel of reviews, and the comparison of methods."""

from .components import components
from .duplicates import resolve
from .estimate import Estimate
from .held_out import held_out
from .judges import judge_rows, judge_spread, outliers
from .methods import METHODS, method_named
from .panel import Panel, Rubric
from .ranking import Ranking, fit
from .report import Id, Model, Penalties, ProjectRow, Report, Row, StandingRow, Variances
from .rows import by_track, counts_of, explanations, head_to_head, rows_on_scale, standing_rows
from .stability import stability
from .variances import average_variances

# Raise it whenever the same panel and seed would give different numbers.
ENGINE_VERSION = "3"


def analyse(
    panel: Panel,
    *,
    method: str = "joint",
    duplicates: str = "merge",
    top: int = 3,
    seed: int = 0,
    exact: bool = False,
) -> Report:
    """Rank by `method`. What is said about judges and variances always comes from `joint`."""
    return fit_and_analyse(panel, method, duplicates, top, seed, exact)[1]


def fit_and_analyse(
    panel: Panel, method: str, duplicates: str, top: int, seed: int, exact: bool
) -> tuple[Ranking, Report]:
    scored = _ScoredPanel(panel, duplicates, top, seed, exact)
    ranking = scored.rank(method)
    joint = ranking if method == "joint" else scored.rank("joint")
    explained = explanations(ranking.estimate) if ranking.estimate else {}
    tracks = by_track(scored.resolved.entries, panel.tracks)
    report = Report(
        model=scored.model(ranking, method),
        projects=[
            ProjectRow(**row, explanation=explained.get(row["id"]))
            for row in scored.standings(ranking)
        ],
        tracks={track: scored.standings(ranking, ids) for track, ids in tracks.items()},
        judges=[],
        outliers=[],
        duplicates=scored.resolved.duplicates,
        components=[],
        stability=stability(ranking, method_named(method), scored.rubric, scored.marks, top),
        pairwise=head_to_head(ranking),
    )
    if scored.rubric.out_of is not None:
        report["model"]["out_of"] = scored.rubric.out_of
    if ranking.estimate and joint.estimate:
        _describe_fit(report["model"], ranking.estimate, joint.estimate)
        report["judges"] = judge_rows(
            joint.estimate, joint.draws, scored.marks, scored.rubric.scale
        )
        report["outliers"] = outliers(joint.estimate)
        report["components"] = components(joint.table, joint.draws)
    return ranking, report


def fit_panel(
    panel: Panel,
    *,
    method: str = "joint",
    duplicates: str = "merge",
    seed: int = 0,
    exact: bool = False,
) -> Ranking:
    """Fit the ranking behind `analyse`."""
    return _ScoredPanel(panel, duplicates, 1, seed, exact).rank(method)


def compare_methods(
    panel: Panel, *, duplicates: str = "merge", top: int = 3, seed: int = 0
) -> dict[str, list[Row]]:
    """Return every method's rows for the same reviews."""
    scored = _ScoredPanel(panel, duplicates, top, seed)
    return {name: rows_on_scale(scored.rank(name), scored.rubric.scale, top) for name in METHODS}


class _ScoredPanel:
    """A panel's reviews, scored and cleared of duplicates, with the settings of one run."""

    def __init__(self, panel: Panel, policy: str, top: int, seed: int, exact: bool = False) -> None:
        self.exact = exact
        self.panel, self.policy, self.top, self.seed = panel, policy, top, seed
        self.rubric = Rubric(panel.criteria, points=panel.points)
        self.resolved = resolve(panel, self.rubric, policy)
        reviews = self.resolved.reviews
        marks = self.rubric.marks(reviews)
        scores = self.rubric.scores(marks)
        # In the order that `fit` gives its table, so that the marks line up with it.
        keys = [
            (review.project, review.judge, score, row.tobytes())
            for review, score, row in zip(reviews, scores.tolist(), marks, strict=True)
        ]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.reviews = [reviews[place] for place in order]
        self.marks, self.scores = marks[order], scores[order]

    def rank(self, method: str) -> Ranking:
        return fit(
            [review.judge for review in self.reviews],
            [review.project for review in self.reviews],
            self.scores,
            method=method,
            tracks=self.panel.tracks,
            scale=(self.rubric.scale["low"], self.rubric.scale["high"]),
            seed=self.seed,
            exact=self.exact,
            entries=self.resolved.entries,
            unranked=self.resolved.unranked,
        )

    def standings(self, ranking: Ranking, among: list[Id] | None = None) -> list[StandingRow]:
        rows = rows_on_scale(ranking, self.rubric.scale, self.top, among)
        return standing_rows(ranking, rows, self.panel.tracks, set(self.resolved.unranked))

    def model(self, ranking: Ranking, method: str) -> Model:
        """Return the settings and counts, which is all there is to say without reviews."""
        return Model(
            engine_version=ENGINE_VERSION,
            method=method,
            duplicates=self.policy,
            top=self.top,
            seed=self.seed,
            scale=self.rubric.scale,
            counts=counts_of(ranking, reviews=len(ranking.table), judges=ranking.table.judges.size),
            mu=None,
            variance=None,
            variance_share=None,
            penalties=None,
            converged=True,
            ranges_corrected=False,
            fallback_judges=[],
            held_out=None,
            judge_spread=None,
        )


def _describe_fit(model: Model, estimate: Estimate, joint: Estimate) -> None:
    model["mu"] = estimate.mu
    model["converged"] = joint.converged
    model["ranges_corrected"] = estimate.stretch is not None
    model["fallback_judges"] = [str(judge) for judge in estimate.fallback_judges]
    model["judge_spread"] = judge_spread(estimate)
    # The other methods rescale by the very review that is held out, which would flatter them.
    model["held_out"] = (
        held_out(estimate, "ridge") if model["method"] == "ridge" else held_out(joint, "joint")
    )
    if "judge" in (penalties := estimate.central.penalties):
        model["penalties"] = Penalties(
            project=penalties["project"], judge=penalties["judge"], on_edge=estimate.on_edge
        )
    if joint.table.varies:
        variance = average_variances(joint.mixture, joint.table.unit)
        model["variance"], model["variance_share"] = variance, _shares(variance)


def _shares(variance: Variances) -> Variances:
    total = variance["project"] + variance["track"] + variance["judge"] + variance["noise"]
    return Variances(
        project=variance["project"] / total,
        track=variance["track"] / total,
        judge=variance["judge"] / total,
        noise=variance["noise"] / total,
    )
