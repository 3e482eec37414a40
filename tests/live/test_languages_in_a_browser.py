from playwright.sync_api import expect

from submissions.services.teams import rename_team
from tests.floor import conftest
from tests.live.test_floor_in_a_browser import Phone
from tests.live.test_the_phone_in_a_browser import badge

expo = conftest.expo


def test_a_phone_keeps_its_judge_and_its_chosen_language_offline(visit, expo):
    phone = visit(None, badge(expo, expo.walk_in), Phone)
    title = phone.title()
    phone.page.evaluate("navigator.serviceWorker.ready")
    phone.follow("Deutsch")
    phone.sees("Alles gesendet")
    phone.check_look()
    phone.go_offline()
    phone.page.reload()
    expect(phone.page.get_by_role("button", name="Einreichen und weiter")).to_be_visible()
    expect(phone.page.get_by_role("heading", name=title)).to_be_visible()
    phone.page.goto("/floor/#event=hack")
    expect(phone.page.get_by_role("button", name="Submit and go to next")).to_be_visible()


def test_a_right_to_left_name_ends_on_its_left(visit, world):
    world.open_submissions()
    rename_team(world.access(world.participant), name="فريق الطائرة!")
    member = visit(world.participant, "/events/hack/team/?lang=de")
    member.check_look()
    first, last = member.page.locator("h1").evaluate("""(heading) => {
        const text = heading.firstChild, range = document.createRange();
        return [text.data.indexOf("ف"), text.data.indexOf("!")].map((at) => {
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            return range.getBoundingClientRect().x;
        });
    }""")
    assert last < first
