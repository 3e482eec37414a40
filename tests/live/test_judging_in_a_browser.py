from playwright.sync_api import expect

from tests.live.browsing import Visitor


def score_the_rest_by_keyboard(judge):
    """Digits, typing and Ctrl+Enter alone, from wherever each page puts the focus."""
    page, scored = judge.page, 0
    while page.locator("#console").count():
        expect(page.get_by_role("radio").first).to_be_focused()
        page.keyboard.type("351Scored without a mouse")
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
        scored += 1
    assert scored >= 2
    expect(page.get_by_role("listitem").filter(has_text="3.40").nth(scored - 1)).to_be_visible()
    expect(page.get_by_role("heading", name="To do")).to_be_hidden()


def test_a_judge_scores_and_an_organizer_ranks_and_publishes(serve, browser):
    server = serve("--demo")
    public = Visitor(browser, server)
    for path in ["/", "/accounts/login/", "/events/in-judging/", "/events/in-judging/projects/"]:
        public.page.goto(path)
        public.check_look()
    public.follow("Step Free")
    public.check_look()
    public.follow("Results")
    expect(public.page.get_by_text("Not published yet")).to_be_visible()

    judge = Visitor(browser, server).sign_in(*server.sign_in("judge_a"))
    judge.follow("Harbour City Civic Hack")
    judge.follow("Your reviews")
    judge.check_look()
    judge.follow("Review the next project")
    title, review_url = judge.page.locator("h1").inner_text(), judge.page.url
    for criterion, mark in [("Impact", "5"), ("Execution", "4"), ("Originality", "2")]:
        judge.page.get_by_role("group", name=criterion).get_by_label(mark).check()
    judge.page.get_by_label("Feedback for the team").fill("Works on a real phone.")
    judge.check_look()
    judge.press("Submit and go to next")
    expect(judge.page.get_by_text(f"Your review of {title} is in.")).to_be_visible()
    score_the_rest_by_keyboard(judge)
    expect(judge.page.get_by_role("listitem").filter(has_text=title)).to_contain_text("4.00")

    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    organizer.page.goto("/admin/")
    organizer.follow("Harbour City Civic Hack")
    organizer.check_look()
    organizer.follow("Edit rubric")
    organizer.check_look()
    organizer.page.get_by_label("Weight").nth(2).fill("2")
    organizer.page.get_by_label("Reason").fill("The rules promised equal weights.")
    organizer.press("Preview the effect")
    organizer.press("Save rubric")
    organizer.check_look()
    for link in ["Set up", "People", "Overview", "Audit log"]:
        organizer.follow(link)
        organizer.check_look()
    expect(organizer.page.get_by_text(f"submitted a review of {title}")).to_be_visible()
    organizer.follow("Overview")
    organizer.press("Rank now")
    for link in ["Evidence and judges", "Other methods", "Standings"]:
        organizer.follow(link)
        organizer.check_look()
    headline = organizer.page.locator(".headline").inner_text()
    organizer.follow("Go on to the awards")
    organizer.check_look()
    with organizer.page.expect_navigation():
        organizer.page.get_by_role("button", name="Follow the scores").click()
    organizer.press("Publish the results")
    organizer.press("Publish")

    public.page.reload()
    expect(public.page.locator(".headline")).to_have_text(headline)
    expect(public.page.get_by_text("The rules promised equal weights.")).to_be_visible()
    expect(public.page.get_by_role("link", name=title).first).to_be_visible()
    expect(public.page.get_by_role("heading", name="Best overall")).to_be_visible()
    public.check_look()

    judge.page.goto(review_url)
    expect(judge.page.get_by_text("marks can no longer change")).to_be_visible()
    expect(judge.page.get_by_role("radio").first).to_be_disabled()
