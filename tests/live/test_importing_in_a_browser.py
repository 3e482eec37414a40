from django.urls import reverse
from playwright.sync_api import expect

from evenhand.imports.services import MAX_INLINE_ROWS
from tests.imports.files import DEVPOST
from tests.live.browsing import Visitor
from tests.scoresheets.test_evidence import verdict_and


def send(organizer, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    organizer.page.get_by_label("File", exact=True).set_input_files(file)
    organizer.press("Preview")


def test_an_organizer_imports_an_export_and_then_a_large_sheet_in_their_own_words(serve, browser):
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    page = organizer.page
    page.goto("/admin/event/open-call/imports/")
    organizer.check_look()
    send(organizer, "devpost.csv", DEVPOST)
    expect(page.get_by_text("Table 4 is claimed by 2 projects")).to_be_visible()
    page.locator("summary", has_text="Projects").click()
    organizer.check_look()
    organizer.press("Import all of it")
    expect(page.get_by_role("status")).to_have_text("The file is imported.")
    organizer.check_look()

    organizer.follow("Another file")
    rows = (f"Urne {n};{n + 100}" for n in range(MAX_INLINE_ROWS))
    send(organizer, "projekte.csv", "\n".join(["Titel;Tisch", *rows]))
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("radio", name="A list of projects").check(timeout=60_000)
    organizer.check_look()
    organizer.press("Answer")
    page.get_by_role("radio", name="Titel").check(timeout=60_000)
    page.get_by_text("Choose the columns").click()
    page.get_by_label("Table", exact=True).select_option(label="Tisch")
    organizer.check_look()
    organizer.press("Answer")
    page.get_by_role("button", name="Import all of it").click(timeout=60_000)
    expect(page.get_by_text("The file is imported.")).to_be_visible(timeout=60_000)
    expect(page.locator("summary", has_text="Projects")).to_contain_text("1,000 new")


def test_a_sheet_is_ranked_after_one_question_and_back_leads_to_its_preview(serve, browser):
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    page = organizer.page
    page.goto(reverse("admin:rank_sheet"))
    send(organizer, "reviews.csv", verdict_and("Overall merit,Sureness"))
    organizer.check_look()
    page.get_by_role("radio", name='"Overall merit"', exact=True).check()
    organizer.press("Answer")
    organizer.check_look()
    organizer.press("Rank")
    expect(page.get_by_role("link", name="Download CSV")).to_be_visible()
    organizer.check_look()

    organizer.follow("Change the settings")
    page.go_back()
    expect(page.get_by_role("link", name="Download CSV")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="How reviews.csv is read")).to_be_visible()
