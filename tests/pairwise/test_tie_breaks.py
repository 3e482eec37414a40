import pytest

from events.models import Role
from judging.models import Review
from tests.factories import make_review
from tests.pairwise.duels import agree, compare
from tests.world import API, ROUND, Api, body, refusal, signed_in

TIE_BREAK = f"{ROUND}/runs/1/awards/best/tie-break"


@pytest.fixture
def tied(world):
    """By their marks, kite and loaf are level, and mend is far behind."""
    Review.objects.all().delete()
    world.event.prizes.create(external_id="best", name="Best", kind="overall")
    for number in range(6):
        judge = world.person(f"marker-{number}", Role.JUDGE, tracks=[world.land], user=None)
        make_review(world.round, judge, world.kite, [5, 4, 4 + number % 2])
        make_review(world.round, judge, world.loaf, [5, 4, 5 - number % 2])
        make_review(world.round, judge, world.mend, [1, 2, 1])
    world.api = Api(world.organizer)
    world.api.post(f"{ROUND}/runs")
    return world


def hold(world):
    return world.event.rounds.get(external_id=world.api.put(TIE_BREAK).json()["id"])


def test_a_tie_break_settles_the_prize_and_the_public_is_told(tied):
    assert refusal(tied.api.post(f"{TIE_BREAK}/decision")) == (409, "no_tie_break")
    round = hold(tied)
    assert hold(tied) == round
    assert (round.mode, round.is_open, round.places) == ("pairwise", True, 1)
    assert set(round.projects()) == {tied.kite, tied.loaf}
    assert not round.comparisons.exists()  # No mark is ever turned into a comparison.
    assert "Best" not in body(Api().get(f"{API}/rounds"))
    assert refusal(tied.api.post(f"{TIE_BREAK}/decision")) == (409, "tie_break_unfinished")

    compare(round, tied.judge, tied.kite, tied.loaf)
    compare(round, tied.peer, tied.loaf, tied.kite)
    assert refusal(tied.api.post(f"{TIE_BREAK}/decision")) == (409, "tie_break_tied")
    round.refresh_from_db()
    assert round.is_open

    agree(tied, round, [tied.loaf, tied.kite], judges=5)
    assert tied.api.post(f"{TIE_BREAK}/decision").status_code == 204
    round.refresh_from_db()
    assert round.phase == "closed"
    [award] = tied.api.post(f"{ROUND}/runs/1/publish").json()["awards"]
    assert award["project"] == "loaf"
    assert "tie-break among 2 contenders (comparisons: 7, judges: 7)" in award["reason"]


def test_one_vote_does_not_decide_between_projects_that_were_level(tied):
    compare(hold(tied), tied.judge, tied.kite, tied.loaf)
    assert refusal(tied.api.post(f"{TIE_BREAK}/decision")) == (409, "tie_break_tied")


def test_a_narrow_lead_decides_once_no_more_comparisons_can_come(tied):
    round = hold(tied)
    agree(tied, round, [tied.loaf, tied.kite], judges=2)
    compare(round, tied.judge, tied.kite, tied.loaf)
    tied.api.put(f"{API}/rounds/{round.external_id}/phase", {"phase": "closed"})
    assert tied.api.post(f"{TIE_BREAK}/decision").status_code == 204
    [award] = tied.api.post(f"{API}/publish").json()["awards"]
    assert (award["project"], award["close"]) == ("loaf", True)


def test_the_awards_page_offers_it(tied):
    browser, page = signed_in(tied.organizer), "/admin/event/hack/awards/"
    held = browser.post(page, {"prize": "best", "action": "hold_tie_break"}, follow=True)
    assert "This is the tie-break for Best" in body(held)
    agree(tied, tied.event.rounds.last(), [tied.kite, tied.loaf], judges=4)
    assert "and go by it" in body(browser.get(page))
    settled = browser.post(page, {"prize": "best", "action": "by_tie_break"}, follow=True)
    assert "Decided by a pairwise tie-break" in body(settled)


def test_it_outlives_a_new_ranking_of_the_same_tie_and_leaves_out_excluded_judges(tied):
    round = hold(tied)
    tied.api.post(f"{ROUND}/exclusions", {"judge": "marker-0", "reason": "Left early"})
    assert refusal(tied.api.put(TIE_BREAK)) == (409, "run_stale")
    tied.api.post(f"{ROUND}/runs")
    [proposal] = tied.api.get(f"{ROUND}/runs/2/awards").json()["results"]
    assert proposal["tie_break"] == round.external_id
    tied.api.delete(f"{API}/rounds/{round.external_id}")
    judges = tied.api.put(TIE_BREAK.replace("/1/", "/2/")).json()["judges"]
    assert ("marker-0" in judges, "marker-1" in judges) == (False, True)


def test_publishing_closes_a_tie_break_that_was_not_used(tied):
    round = hold(tied)
    tied.api.put(f"{ROUND}/runs/1/awards/best", {"chosen": ["kite", "loaf"]})
    assert refusal(tied.api.put(TIE_BREAK)) == (409, "no_tie")
    tied.api.post(f"{ROUND}/runs/1/publish")
    round.refresh_from_db()
    assert round.phase == "closed"
