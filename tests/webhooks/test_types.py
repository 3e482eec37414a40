import re
from pathlib import Path

from django.urls import get_resolver

from audit.actions import ACTIONS
from events.webhooks.types import MESSAGE_TYPES
from tests.isolation.routes import Targets

WITHHELD = {
    "They are in the site's log, and a webhook belongs to an event.": """
        account.changed account.created account.erased account.reset_link account.signed_in
        account.codes_replaced account.factor_added account.factor_removed
        account.verified admin.made admin.unmade signing_key.made token.issued token.revoked""",
    "They happen before the event can have a webhook.": """
        event.cloned event.created event.imported event.restored""",
    "A count of messages would be a live count of votes, and their times could name a voter.": """
        ballot.cast ballot.kept ballot.verdict_reversed ballot.voided""",
    "They tell of results that are not out yet.": """
        round.meeting_opened round.meeting_closed results.pool_fixed results.pool_cancelled
        results.lottery_drawn
        results.decided results.disclosed results.tie_reopened results.tie_settled""",
    "They are somebody's own, or between them and the organizers.": """
        sponsor.noted person.consents_answered
        draft.saved review.saved comment.reported judge.cleared judge.conflicted judge.unsettled""",
    "What comes of them is sent.": """
        certificates.requested run.started floor.accepted floor.typed_in floor.row_removed
        vote.sealed""",
    "They only steer judges between tables.": """
        floor.declined floor.not_counted floor.restored floor.tapped floor.sheets_made""",
    "They hand out or take back a way in.": """
        floor.badge_revoked floor.badges_issued team.link_replaced
        sponsor.link_made sponsor.link_removed
        vote.codes_cancelled vote.codes_issued""",
    "They change nothing.": """
        event.exported judge.reminded person.mailed team.warned request.muted request.refused""",
    "One receiver has no business with another.": """
        webhook.added webhook.changed webhook.gone webhook.removed webhook.replayed
        webhook.rotated webhook.tested""",
}


def test_every_audit_action_is_either_a_type_or_withheld_for_a_reason():
    assert get_resolver().url_patterns  # Loads every app's actions.
    assert sorted([*MESSAGE_TYPES, *" ".join(WITHHELD.values()).split()]) == sorted(ACTIONS)


def test_the_log_has_the_facts_that_each_type_promises(world):
    Targets(world)
    sent = [entry for entry in world.log() if entry.action in MESSAGE_TYPES]
    assert len({entry.action for entry in sent}) > 12
    assert [e.action for e in sent if not e.data.keys() >= set(MESSAGE_TYPES[e.action])] == []


def test_the_manual_lists_each_type_with_its_facts():
    manual = (Path(__file__).parents[2] / "docs" / "webhooks.md").read_text()
    rows = re.findall(r"^\| (`\w+\..*) \| (.*) \|$", manual.partition("## Types")[2], re.MULTILINE)
    quoted = re.compile(r"`(.+?)`").findall
    assert {code: quoted(facts) for codes, facts in rows for code in quoted(codes)} == MESSAGE_TYPES
