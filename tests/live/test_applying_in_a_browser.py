"""One person applies for a grant, and a judge has the proposal beside the form."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.factories import make_review


def as_pdf(name):
    Image.linear_gradient("L").resize((595, 842)).save(file := io.BytesIO(), "PDF")
    return {"name": name, "mimeType": "application/pdf", "buffer": file.getvalue()}


def test_from_consent_to_a_proposal_on_a_judges_desk(world, visit):
    world.open_submissions()
    world.change_event(
        max_team_size=1,
        required_consents="I accept the terms at https://example.org/terms.",
        optional_consents="Write to me about later calls.",
        **dict.fromkeys(["ask_repo_url", "ask_live_url", "ask_tags", "ask_pictures"], "hidden"),
    )
    ask = world.event.questions.create
    ask(name="Amount in euros", kind="number", minimum=0, maximum=50_000, required=True)
    ask(name="Proposal", kind="file", max_megabytes=1, pdf_only=True, required=True)

    applicant = visit(world.stranger, "/events/hack/register/")
    page = applicant.page
    applicant.check_look()
    page.get_by_role("checkbox", name="I accept").check()
    applicant.press("Register")
    page.get_by_label("Title").fill("Tide pools")
    page.get_by_label("Track").select_option("land")
    page.get_by_label("Amount").fill("12500.50")
    proposal = page.get_by_label("Proposal")
    proposal.set_input_files(as_pdf("long.pdf") | {"buffer": bytes(2**20 + 1)})
    expect(proposal).to_have_js_property("validationMessage", "Each file can be up to 1 MB.")
    with page.expect_navigation():
        proposal.set_input_files(as_pdf("Tide pools.pdf"))
    expect(page.get_by_role("link", name="Tide pools.pdf")).to_be_visible()
    applicant.check_look()
    applicant.press("Submit")
    expect(page.locator(".differences")).to_contain_text("12500.5")
    applicant.check_look()
    applicant.follow("Consent")
    applicant.check_look()

    project = world.event.projects.get(version__title="Tide pools")
    make_review(world.round, world.judge, project)
    judge = visit(world.judge, f"/events/hack/judge/main/{project.external_id}/")
    frame, form = judge.page.get_by_title("Proposal"), judge.page.locator("#console")
    beside = frame.bounding_box()
    assert beside["x"] + beside["width"] <= form.bounding_box()["x"]
    judge.page.set_viewport_size({"width": 375, "height": 740})
    expect(frame).to_be_hidden()
    expect(judge.page.get_by_role("link", name="Tide pools.pdf")).to_be_visible()
    assert judge.faults == []
