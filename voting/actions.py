from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

POLL_CREATED = action("vote.created", _("set up the community vote ({mode})"))
POLL_CHANGED = action("vote.changed", _("changed the community vote: {fields}"))
CLOSE_MOVED = action("vote.close_moved", _("moved the close of voting from {old} to {new}"))
POLL_REMOVED = action("vote.removed", _("removed the community vote"))
SEALED = action("vote.sealed", _("sealed the ballots"))
PUBLISHED = action(
    "vote.published",
    _("published version {version} of the community vote, from {count} ballots ({digest})"),
)
CODES_ISSUED = action(
    "vote.codes_issued", _("made {count} voting codes (batch {batch})"), Audience.ORGANIZERS
)
CODES_CANCELLED = action(
    "vote.codes_cancelled", _("cancelled the unused codes of batch {batch}"), Audience.ORGANIZERS
)

# Once per ballot, always by "a visitor" and with no data: an actor or a pseudonym beside a time
# would tie the one to the other.
BALLOT_CAST = action("ballot.cast", _("began a secret ballot"), Audience.ACTOR)
VOIDED = action("ballot.voided", _("voided {count} ballots ({verdict})"), Audience.ORGANIZERS)
KEPT = action("ballot.kept", _("checked and kept {count} ballots ({verdict})"), Audience.ORGANIZERS)
REVERSED = action(
    "ballot.verdict_reversed",
    _("reversed the decision on {count} ballots ({verdict})"),
    Audience.ORGANIZERS,
)

COMMENTED = action("comment.added", _("commented on {project} ({comment})"))
COMMENT_EDITED = action("comment.edited", _("edited a comment on {project} ({comment})"))
COMMENT_DELETED = action("comment.deleted", _("deleted a comment on {project} ({comment})"))
COMMENT_HIDDEN = action("comment.hidden", _("hid a comment on {project} ({comment})"))
COMMENT_APPROVED = action("comment.approved", _("approved a comment on {project} ({comment})"))
COMMENT_REPORTED = action(
    "comment.reported", _("reported a comment on {project} ({comment})"), Audience.ACTOR
)
COMMENTS_ERASED = action("comment.erased", _("deleted the comments of an erased account"))
