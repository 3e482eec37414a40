"""Three published systems ranked the DOGFOOD sample event, and the engine reproduces each."""

import pytest

from judging.engine import analyse
from tests.engine.panels import by_id, ids


def test_ridge_without_the_earlier_copy(dogfood):
    report = analyse(dogfood, method="ridge", duplicates="drop-earlier")
    model, rows = report["model"], report["projects"]
    assert model["counts"]["reviews"] == 121
    assert model["penalties"] == {"judge": 32, "project": 16, "on_edge": False}
    assert round(model["held_out"]["error"], 4) == 0.3961
    assert round(model["held_out"]["baseline"], 4) == 0.3996
    assert round(model["mu"], 3) == 3.573
    assert [(row["id"], round(row["score"], 2)) for row in [*rows[:3], rows[-1]]] == [
        ("prj_11", 3.72),
        ("prj_34", 3.69),
        ("prj_37", 3.68),
        ("prj_05", 3.46),
    ]


def test_scaled_ridge_with_the_later_copy_unranked(dogfood):
    report = analyse(dogfood, method="scaled-ridge", duplicates="unrank-later")
    spread, rows = report["model"]["judge_spread"], report["projects"]
    assert report["model"]["counts"]["reviews"] == 126
    assert (round(spread["before"], 4), round(spread["after"], 4)) == (0.4127, 0.2449)
    assert ids(rows[:3]) == ["prj_34", "prj_11", "prj_37"]
    assert by_id(rows)["prj_07"]["rank"] == 27
    assert by_id(rows)["prj_41"]["rank"] is None


def test_zscore_with_the_copies_merged(dogfood):
    report = analyse(dogfood, method="zscore")
    rows = by_id(report["projects"])
    assert report["model"]["counts"]["reviews"] == 123
    assert report["model"]["fallback_judges"] == ["jdg_01", "jdg_07", "jdg_19", "jdg_23"]
    assert (rows["prj_01"]["rank"], round(rows["prj_01"]["raw"], 2)) == (14, 3.44)
    assert (rows["prj_28"]["rank"], round(rows["prj_28"]["raw"], 2)) == (37, 3.44)


def test_joint_finds_that_these_scores_separate_almost_nothing(dogfood):
    report = analyse(dogfood, duplicates="drop-earlier")
    leader = report["projects"][0]
    assert leader["id"] == "prj_11"
    assert leader["p_best"] == pytest.approx(0.12, abs=0.03)
    assert (leader["rank_low"], leader["rank_high"]) == (1, pytest.approx(32, abs=4))
    assert not report["model"]["held_out"]["signal"]


def test_only_the_judge_who_repeated_the_same_marks_is_flat(dogfood):
    judges = by_id(analyse(dogfood)["judges"])
    assert [judge for judge, row in judges.items() if "flat" in row["flags"]] == ["jdg_07"]
    assert (judges["jdg_19"]["sd"], judges["jdg_19"]["flags"]) == (pytest.approx(0), [])
    assert judges["jdg_01"]["flags"] == ["too-few-reviews"]
