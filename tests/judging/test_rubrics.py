import pytest

from judging.models import Review
from tests.world import API, FULL_MARKS, ROUND, Api, body, refusal, signed_in

RUBRIC = f"{ROUND}/rubric"
KITE = f"{ROUND}/reviews/kite"
THIRDS = "Impact 33%, Execution 33%, Originality 33%"


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


@pytest.fixture
def criteria(organizer):
    return organizer.get(RUBRIC).json()["criteria"]


def test_new_weights_apply_to_past_reviews(world, organizer, criteria):
    criteria[2]["weight"] = 2
    assert organizer.put(RUBRIC, {"criteria": criteria, "reason": "Typo"}).json()["version"] == 2
    assert Api(world.judge).get(KITE).json()["score"] == (5 + 5 + 2 * 4) / 4
    amendment = world.round.amendments.get()
    assert amendment.after == "Impact 25%, Execution 25%, Originality 50%"


def test_rules_need_a_reason_only_once_scoring_has_begun(world, organizer, criteria):
    criteria[0]["weight"] = 3
    assert list(organizer.put(RUBRIC, {"criteria": criteria}).json()["errors"]) == ["reason"]
    assert list(organizer.patch(ROUND, {"method": "raw"}).json()["errors"]) == ["reason"]
    assert organizer.get(ROUND).json()["method"] == "joint"
    Review.objects.started().delete()
    assert organizer.put(RUBRIC, {"criteria": criteria}).status_code == 200
    assert organizer.patch(ROUND, {"method": "raw"}).status_code == 200
    assert not world.round.amendments.exists()


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ({"label": "Usefulness"}, "Usefulness 33%, Execution 33%, Originality 33%"),
        ({"description": "Is it pretty?"}, f"{THIRDS}, with new guidance on Impact"),
        ({"levels": "1: The best"}, f"{THIRDS}, with new guidance on Impact"),
    ],
)
def test_rewording_a_marked_criterion_needs_a_public_reason(
    world, organizer, criteria, change, after
):
    criteria[0] |= change
    assert list(organizer.put(RUBRIC, {"criteria": criteria}).json()["errors"]) == ["reason"]
    saved = organizer.put(RUBRIC, {"criteria": criteria, "reason": "Clearer"}).json()
    assert saved["criteria"][0]["key"] == "impact"
    listed = world.round.amendments.values_list("before", "after", "reason")
    assert list(listed) == [(THIRDS, after, "Clearer")]


def test_reordering_criteria_needs_no_reason(world, organizer, criteria):
    assert organizer.put(RUBRIC, {"criteria": criteria[::-1]}).json()["version"] == 2
    assert not world.round.amendments.exists()


def test_an_added_criterion_sends_reviews_back_and_they_count_meanwhile(world, organizer, criteria):
    organizer.put(RUBRIC, {"criteria": [*criteria, {"label": "Design"}], "reason": "Forgot"})
    judge = Api(world.judge)
    sent_back = judge.get(KITE).json()
    assert (sent_back["done"], sent_back["score"]) == (False, pytest.approx(14 / 3))
    assert "New criterion to mark" in body(signed_in(world.judge).get("/events/hack/judge/"))
    assert judge.put(KITE, {"marks": {**FULL_MARKS, "design": 4}}).json()["done"] is True


def test_a_removed_criterion_keeps_its_marks_and_passes_them_to_nobody(world, organizer, criteria):
    organizer.put(RUBRIC, {"criteria": criteria[1:], "reason": "Unclear"})
    revised = Api(world.judge).put(KITE, {"marks": {"execution": 1, "originality": 2}}).json()
    assert (revised["marks"]["impact"], revised["score"]) == (5, 1.5)
    again = organizer.put(RUBRIC, {"criteria": [{"label": "Impact"}], "reason": "New"}).json()
    assert again["criteria"][0]["key"] == "impact-2"
    assert organizer.get(f"{API}/scores").json()["results"][0]["score"] is None
    assert organizer.post(f"{ROUND}/runs").status_code == 201


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"high": 10}, "already has marks"),
        ({"weight": -1}, "weight has to be"),
        ({"weight": "NaN"}, "weight"),
        ({"low": 5}, "run upwards"),
        ({"label": "Execution"}, "name of its own"),
    ],
)
def test_an_unsound_criterion_is_refused(organizer, criteria, change, message):
    criteria[0] |= change
    assert message in organizer.put(RUBRIC, {"criteria": criteria, "reason": "x"}).json()["detail"]
    assert organizer.get(RUBRIC).json()["version"] == 1


def test_two_organizers_cannot_overwrite_each_other(organizer, criteria):
    first = {"version": 1, "criteria": criteria[:2], "reason": "Mine"}
    assert [organizer.put(RUBRIC, first).json()["version"] for _ in range(2)] == [2, 2]
    second = {"version": 1, "criteria": criteria[1:], "reason": "Theirs"}
    assert refusal(organizer.put(RUBRIC, second)) == (409, "stale_version")


def test_the_admin_edits_adds_and_removes_criteria(world, criteria):
    blank = {"weight": 1.0, "low": 1, "high": 5, "step": 1, "kind": "number"}
    rows = [criteria[0] | {"weight": 3}, criteria[1] | {"DELETE": "on"}, criteria[2]]
    rows += [blank | {"label": "Polish", "high": 10}, blank]
    form = {f"form-{n}-{name}": value for n, row in enumerate(rows) for name, value in row.items()}
    form |= {"form-TOTAL_FORMS": 5, "form-INITIAL_FORMS": 3, "based_on": 1}
    client, path = signed_in(world.organizer), "/admin/event/hack/rounds/main/rubric/"
    refused = body(client.post(path, form))
    assert "needs a reason" in refused
    assert 'value="Polish"' in refused
    client.post(path, form | {"reason": "Agreed with the sponsors"})
    world.round.refresh_from_db()
    assert str(world.round.rubric) == "Impact 60%, Originality 20%, Polish 20%"


def test_a_preview_shows_the_effect_and_stores_nothing(world, organizer, criteria):
    world.round.reviews.filter(project=world.loaf).update(
        marks={"impact": 1, "execution": 1, "originality": 5}
    )
    only_originality = [criteria[2], {"label": "Design"}]
    assert organizer.post(f"{RUBRIC}/preview", {"criteria": only_originality}).json() == {
        "sent_back": 5,
        "no_longer_counted": 0,
        "places": [
            {"id": "loaf", "title": "Loaf", "before": 2, "after": 1},
            {"id": "kite", "title": "Kite", "before": 1, "after": 2},
        ],
    }
    assert (organizer.get(RUBRIC).json()["version"], world.actions()) == (1, [])


def test_each_mark_can_be_described_to_the_judges(world, organizer, criteria):
    criteria[0]["levels"] = "9: Off the scale"
    assert "one of its marks" in organizer.put(RUBRIC, {"criteria": criteria}).json()["detail"]
    criteria[0]["levels"] = "1: Nobody needs it\n\n5 = Everybody does"
    organizer.put(RUBRIC, {"criteria": criteria, "reason": "Judges asked"})
    page = body(signed_in(world.judge).get("/events/hack/judge/main/mend/"))
    assert "<strong>5</strong> Everybody does" in page
