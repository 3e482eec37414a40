"""Reviews as arrays: checked, and in one canonical order so that input order cannot matter."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, Grouping, Ints, Mask
from .report import Id
from .solver import Solver, make_solver

Ids = Sequence[Id] | NDArray[Any]

_LARGEST_SCORE = 1e100  # Variances are squares, and must stay finite.


@dataclass(frozen=True)
class Scores:
    """One value per review, with its judge and project. Only reviewed projects appear."""

    judge_ids: list[Id]
    project_ids: list[Id]
    judges: Grouping
    projects: Grouping
    values: Floats
    project_tracks: Ints  # Each project's track, as a code
    scale: tuple[float, float] | None = None  # The lowest and highest possible score, if known
    exact: bool = False  # Whether to use a dense factor however large

    @classmethod
    def of(
        cls,
        judges: Ids,
        projects: Ids,
        scores: ArrayLike,
        tracks: Mapping[Any, Id] | None = None,
        scale: tuple[float, float] | None = None,
        exact: bool = False,
    ) -> "Scores":
        values = _finite_numbers(scores)
        if not len(judges) == len(projects) == len(values):
            raise ValueError(
                "judges, projects and scores must have the same length, "
                f"not {len(judges)}, {len(projects)} and {len(values)}"
            )
        judge_ids, judge = encode(judges, "judge")
        project_ids, project = encode(projects, "project")
        _, project_tracks = encode([(tracks or {}).get(p, "") for p in project_ids], "track")
        order = np.lexsort((values, judge, project))
        return cls(
            judge_ids,
            project_ids,
            Grouping(judge[order], len(judge_ids)),
            Grouping(project[order], len(project_ids)),
            values[order],
            project_tracks,
            None if scale is None else _ends(scale, values),
            exact,
        )

    def __len__(self) -> int:
        return len(self.values)

    def select(self, keep: Mask) -> "Scores":
        """Return some of the reviews, with every judge and project keeping its code."""
        return replace(
            self,
            judges=self.judges.select(keep),
            projects=self.projects.select(keep),
            values=self.values[keep],
        )

    @cached_property
    def centre(self) -> float:
        return float(self.values.mean()) if len(self) else 0.0

    @cached_property
    def varies(self) -> bool:
        """Whether any two scores differ by more than rounding error."""
        return len(self) > 1 and bool(np.ptp(self.values) > 1e-12 * abs(self.centre))

    @cached_property
    def unit(self) -> float:
        """The scores' spread, by which everything is divided so that no scale is special."""
        return float(self.values.std()) if self.varies else 1.0

    def standardise(self, values: Floats) -> Floats:
        return (values - self.centre) / self.unit

    def solver(self, y: Floats, *names: str) -> Solver:
        """Return a solver that fits the mean and the named effects. One track is no effect."""
        groupings = {"project": self.projects, "judge": self.judges}
        if self.project_tracks.any():
            tracks = int(self.project_tracks.max()) + 1
            groupings["track"] = Grouping(self.project_tracks[self.projects.codes], tracks)
        chosen = {name: groupings[name] for name in names if name in groupings}
        return make_solver(chosen | {"mean": Grouping.single(len(self))}, y, exact=self.exact)


def sorted_ids(ids: Iterable[Id]) -> list[Id]:
    return sorted(ids, key=lambda id_: (isinstance(id_, str), id_))


def plain_ids(ids: Ids, kind: str) -> list[Id]:
    """Return Python strings and integers, whatever container or numpy type they came in."""
    plain = ids.tolist() if isinstance(ids, np.ndarray) else list(ids)
    if set(map(type, plain)) <= {str, int}:
        return plain
    plain = [id_.item() if isinstance(id_, np.generic) else id_ for id_ in plain]
    for id_ in plain:
        if not isinstance(id_, str | int):
            raise ValueError(f"a {kind} id must be a string or an integer, not {id_!r}")
    return plain


def encode(ids: Ids, kind: str) -> tuple[list[Id], Ints]:
    plain = plain_ids(ids, kind)
    distinct = sorted_ids(set(plain))
    code = {id_: position for position, id_ in enumerate(distinct)}
    return distinct, np.array([code[id_] for id_ in plain], dtype=np.intp)


def _ends(scale: tuple[float, float], values: Floats) -> tuple[float, float] | None:
    """Return the scale's ends, or None if a score lies off it, since it then cuts nothing off."""
    try:
        low, high = map(float, scale)
    except (TypeError, ValueError) as error:
        raise ValueError(f"scale must be two numbers, not {scale!r}") from error
    if not -_LARGEST_SCORE < low < high < _LARGEST_SCORE:
        raise ValueError(f"scale must be finite and run from low to high, not {scale!r}")
    slack = 1e-9 * max(abs(low), abs(high))  # A weighted mean of top marks can round past the top.
    return (low, high) if ((low - slack <= values) & (values <= high + slack)).all() else None


def _finite_numbers(scores: ArrayLike) -> Floats:
    try:
        values = np.asarray(scores, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"scores must be numbers: {error}") from error
    if values.ndim != 1:
        raise ValueError("scores must be a flat sequence, with one number per review")
    if len(bad := np.flatnonzero(~(np.abs(values) < _LARGEST_SCORE))):
        raise ValueError(
            f"scores must be finite, not NaN or huge: position {bad[0]} holds {values[bad[0]]}"
        )
    return values
