import numpy as np
import pytest

from judging.engine import fit


def stretch_found(signal, noise):
    """Twenty judges see 60 projects; half have their signal and noise multiplied as given."""
    rng = np.random.default_rng(0)
    judges, projects = np.divmod(np.arange(1200), 60)
    wide = judges < 10
    scores = np.where(wide, signal, 1) * rng.normal(size=60)[projects]
    scores += np.where(wide, noise, 1) * rng.normal(size=1200) + rng.normal(size=20)[judges]
    return fit(judges, projects, scores).estimate.stretch


def test_judges_who_stretch_everything_are_rescaled():
    stretch = stretch_found(signal=2, noise=2)
    assert stretch[:10].mean() / stretch[10:].mean() == pytest.approx(2, rel=0.1)
    assert stretch.mean() == pytest.approx(1)


def test_judges_who_are_alike_are_left_alone():
    assert stretch_found(signal=1, noise=1) is None


def test_judges_who_see_differences_more_sharply_are_not_muted():
    assert stretch_found(signal=2, noise=1) is None
