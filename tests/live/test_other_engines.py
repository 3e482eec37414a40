"""The judge's, team's and voter's main journeys in WebKit and Firefox."""

import os
import shutil

import pytest

from submissions.models import Project
from tests.floor import conftest
from tests.floor.phones import new_token
from tests.live import engines
from tests.voting.polling import open_vote
from tests.world import FULL_MARKS, signed_in
from voting.models import Ballot

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("committed")]
expo = conftest.expo

PROGRAMS = {"webkit": "WebKitWebDriver", "firefox": "firefox-esr"}
# Every POST by a script fails, until the page is loaded again.
CUT_OFF = "window.fetch = () => Promise.reject(new TypeError())"
COLOURS_OF_MARKS = """
return [...document.querySelectorAll("[name='marks.impact'] + span")].map(
  (mark) => getComputedStyle(mark).backgroundColor)
"""


@pytest.fixture(scope="module", params=PROGRAMS)
def engine(request, tmp_path_factory, live_server):
    if not shutil.which(PROGRAMS[request.param]) and not os.environ.get("CI"):
        pytest.skip(f"needs {PROGRAMS[request.param]} on the PATH")
    with getattr(engines, request.param)(tmp_path_factory.mktemp("home")) as command:
        yield engines.Browser(command, live_server.url)


def sign_in(engine, who):
    engine.become(signed_in(who).cookies["sessionid"].value)


def give_marks(engine):
    for key, mark in FULL_MARKS.items():
        engine.click(f'//input[@name = "marks.{key}"][@value = "{mark}"]')
    *others, chosen = engine.run(COLOURS_OF_MARKS)
    assert chosen not in others


def test_a_judge_reviews_at_a_desk(engine, world):
    sign_in(engine, world.judge)
    engine.go("/events/hack/judge/main/mend/")
    engine.run(CUT_OFF)
    give_marks(engine)
    engine.type("feedback", "Kept through a reload.")
    engine.reload()
    engine.sees("Draft saved.")
    engine.press("Submit and go to next")
    engine.sees("Your review of Mend is in.")
    review = world.judge.reviews.submitted().get(project=world.mend)
    assert (review.marks, review.feedback) == (FULL_MARKS, "Kept through a reload.")


def test_a_judge_scores_on_the_floor_without_a_network(engine, expo):
    engine.go(f"/floor/#event=hack&badge={new_token(expo, expo.walk_in)}")
    engine.sees("Conflict")
    engine.run(CUT_OFF)
    give_marks(engine)
    engine.press("Submit and go to next")
    engine.sees("Unsent:")
    engine.reload()
    engine.sees("All sent")
    assert expo.walk_in.reviews.submitted().get().marks == FULL_MARKS


def test_a_team_edits_and_submits(engine, world):
    world.open_submissions()
    sign_in(engine, world.participant)
    engine.go("/events/hack/entry/")
    engine.type("description", "It flies **high**.")
    engine.sees("Draft saved.")
    engine.click("//summary")
    engine.find("//*[@id = 'preview']//strong")
    engine.press("Submit")
    engine.sees("Version 2 is submitted")
    assert Project.objects.get(pk=world.kite.pk).version.description == "It flies **high**."


def test_a_visitor_votes(engine, world):
    open_vote(world, "link")
    engine.go("/events/hack/vote/")
    engine.click("//*[@id = 'vote-kite']")
    engine.sees("2 of 3 votes left")
    engine.reload()
    engine.click("//*[@id = 'vote-loaf']")
    engine.sees("1 of 3 votes left")
    assert Ballot.objects.get().choices == {"kite": 1, "loaf": 1}
