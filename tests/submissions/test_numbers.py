"""Questions that ask for a number."""

import csv
import io
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from evenhand.archives.contents.entries import check_content
from submissions.fields import NumberField
from submissions.models import Question
from submissions.selectors.projects import numbers
from tests.world import API, Api, body, signed_in

DRAFT, SUBMISSION = f"{API}/my/draft", f"{API}/my/submission"


@pytest.fixture
def amount(open_world):
    return open_world.event.questions.create(
        external_id="amount", name="Amount", kind="number", minimum=0, maximum=50_000, public=True
    )


def submit(person, answer):
    assert Api(person).patch(DRAFT, {"answers": {"amount": answer}}).status_code == 200
    return Api(person).put(SUBMISSION)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [(" 1200.50 ", "1200.5"), ("1000", "1000"), ("-0.0", "0"), ("+007", "7"), (".5", "0.5")],
)
def test_a_number_has_one_spelling(typed, stored):
    assert NumberField().clean(typed) == stored


@pytest.mark.parametrize(
    "typed", ["12,000", "1 200", "$5", "1e3", "NaN", "1_0", ".", "-", "9" * 13, "0.1234567", True]
)
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(ValidationError, match="such as 12000"):
        NumberField().clean(typed)


@given(st.decimals(-(10**12) + 1, 10**12 - 1, places=6))
def test_no_digit_is_lost(number):
    assert Decimal(NumberField().clean(f"{number:f}")) == number


@pytest.mark.parametrize("answer", ["-0.01", "50000.01"])
def test_the_range_is_stated_and_kept(open_world, amount, answer):
    response = Api(open_world.participant).patch(DRAFT, {"answers": {"amount": answer}})
    page = signed_in(open_world.participant).get("/events/hack/entry/")
    assert response.status_code == 400
    assert all("Give a number from 0 to 50000." in body(each) for each in (response, page))


def test_a_range_cannot_be_upside_down(open_world, amount):
    response = Api(open_world.organizer).patch(f"{API}/questions/amount", {"minimum": "60000"})
    assert (response.status_code, "below the smallest" in body(response)) == (400, True)


def test_zero_answers_a_required_question(open_world, amount):
    Api(open_world.organizer).patch(f"{API}/questions/amount", {"required": True})
    assert Api(open_world.participant).put(SUBMISSION).status_code == 400
    assert submit(open_world.participant, "0").json()["answers"] == {"amount": "0"}


def test_every_submitted_number_is_read_in_one_query(open_world, amount, django_assert_num_queries):
    submit(open_world.participant, "12000.10")
    submit(open_world.rival, "0")
    revision = Api(open_world.rival).get(DRAFT).json()["revision"]
    Api(open_world.rival).patch(DRAFT, {"answers": {"amount": "5"}, "revision": revision})
    with django_assert_num_queries(1):
        assert numbers(amount) == {"kite": Decimal("12000.1"), "loaf": Decimal(0)}


def test_the_page_groups_the_digits_and_the_csv_does_not(open_world, amount):
    submit(open_world.participant, "12000.25")
    organizer = open_world.organizer
    assert "12,000.25" in body(signed_in(organizer).get("/events/hack/projects/kite/"))
    rows = csv.DictReader(io.StringIO(body(Api(organizer).get(f"{API}/entries.csv"))))
    assert {row["title"]: row["Amount"] for row in rows if row["Amount"]} == {"Kite": "12000.25"}


def test_an_archive_cannot_bring_in_what_is_no_number(open_world, amount):
    rows = {Question: {"amount": amount}}
    problems = check_content({amount.key: "NaN"}, open_world.kite.team, rows)
    assert list(problems) == ['"answers.amount" is not a number.']
