"""The audit actions that are sent as webhooks, and the facts of each that may leave with it.

A receiver may be a public chat room. So a message says that something happened, and to which ids,
but never holds a name, a mark, a rank or a count of votes.
"""

_BY_FACTS = {
    "": """event.archived event.unarchived file.imported comment.erased prize.ordered
        vote.created vote.changed vote.removed certificates.issued floor.tables_set""",
    "fields": "event.changed",
    "old new": "event.deadline_moved vote.close_moved",
    "track": "track.added track.changed track.removed",
    "prize": "prize.added prize.changed prize.removed prize.budget_set",
    "sponsor": "sponsor.added sponsor.changed sponsor.removed",
    "question": "question.added question.changed question.removed",
    "person": """person.added person.registered person.claimed person.changed person.removed
        person.reset person.track_given person.track_taken account.place_erased""",
    "team": """team.formed team.renamed team.joined team.left team.member_removed
        team.captain_changed team.extended team.extension_ended""",
    "project": "project.retracted project.ruled project.ruling_reversed",
    "project version": "project.submitted project.corrected",
    # Not the project: those that are reviewed most are the ones near a prize.
    "round": """round.added round.changed round.removed round.reopened floor.started floor.stopped
        reviews.assigned reviews.unassigned reviews.handed_on reviews.given_back reviews.focused
        review.submitted review.revised review.excluded review.restored
        judge.excluded judge.restored comparison.made comparison.taken_back
        span.excluded span.restored floor.undone floor.stage_set""",
    "person round": "floor.walked_in floor.guest_removed",
    "round phase": "round.phase_set",
    "round run": "run.finished",
    "round version": "rubric.changed results.published results.signed",
    "version": "vote.published",
    "project comment": """comment.added comment.edited comment.deleted comment.hidden
        comment.approved""",
    "announcement": "announcement.sent announcement.withdrawn",
    "certificate": "certificate.revoked certificate.reinstated",
}
MESSAGE_TYPES = dict(
    sorted((code, facts.split()) for facts, codes in _BY_FACTS.items() for code in codes.split())
)
TEST = "webhook.test"
