"""Questions that ask for a number."""

import csv
import io
import re
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from evenhand.archives.contents.entries import check_content
from evenhand.core.numbers import spelled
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
    ("typed", "stored"),
    [
        *[(typed, "1200.5") for typed in ("1,200.50", "1.200,50", "1 200,5", "1’200.5", "1200,5")],
        *[(typed, "1200000") for typed in ("1,200,000", "1.200.000", "1\u202f200\u202f000")],
        *[("0.125", "0.125"), ("0,125", "0.125"), ("1234.567", "1234.567"), ("−2", "-2")],
        ("3,1250", "3.1250"),
    ],
)
def test_either_decimal_mark_is_read_where_there_is_one_reading(typed, stored):
    assert NumberField().clean(typed) == stored


@pytest.mark.parametrize(
    "typed", ["$5", "1e3", "NaN", "1_0", ".", "-", "1,20,000", "1.200,000.5", "12 00", True]
)
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(ValidationError, match="such as 12000"):
        NumberField().clean(typed)


@pytest.mark.parametrize("typed", ["9" * 13, "0.1234567", "9" * 5000, "1." + "0" * 40 + "1"])
def test_too_many_digits_are_refused(typed):
    with pytest.raises(ValidationError, match="too many digits"):
        NumberField().clean(typed)


@given(st.decimals(-(10**12) + 1, 10**12 - 1, places=6) | st.decimals(-999, 999, places=3))
def test_what_is_stored_reads_back_the_same_in_every_language(number):
    field = NumberField()
    for field.thousands in ("", ",", ".", "\xa0"):
        assert Decimal(field.clean(spelled(number))) == number


@pytest.mark.parametrize(
    ("language", "typed", "stored"),
    [
        ("en", "4,000", "4000"),
        ("de", "3.500", "3500"),
        ("pt-br", "3.500,25", "3500.25"),
        ("fr", "3 500,25", "3500.25"),
        ("es", "3.1250", "3.1250"),
        *[("es", "3.500", None), ("en", "3.500", None), ("de", "3,500", None)],
        ("en", "40,00", None),
    ],
)
def test_the_form_reads_thousands_as_its_pages_print_them_and_guesses_nothing(
    open_world, amount, language, typed, stored
):
    form = {"title": "Kite", "track": open_world.kite.track.external_id, amount.key: typed}
    client = signed_in(open_world.participant)
    seen = client.get("/events/hack/entry/").context["form"]["seen"].value()
    page = client.post(
        "/events/hack/entry/",
        form | {"seen": seen, "action": "submit"},
        headers={"Accept-Language": language},
    )
    assert numbers(amount) == ({"kite": Decimal(stored)} if stored else {})
    if not stored and typed != "40,00":
        [error] = page.context["form"].errors[amount.key]
        assert re.findall(r"\d[\d.,]*\d", error) == [typed, "3500", "3.5"]


@pytest.mark.parametrize("typed", ["3.500", "3,500"])
def test_the_api_shows_both_readings(open_world, amount, typed):
    response = Api(open_world.participant).patch(DRAFT, {"answers": {"amount": typed}})
    assert response.status_code == 400
    assert f"{typed} can be read in two ways. Write either 3500 or 3.5." in body(response)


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
