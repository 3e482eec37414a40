from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

ROUND_CHANGED = action("round.changed", _("changed the round {round}: {fields}"))
ROUND_REOPENED = action("round.reopened", _("reopened the round {round}"))
RUBRIC_CHANGED = action("rubric.changed", _("made version {version} of the rubric of {round}"))
ASSIGNED = action("reviews.assigned", _("assigned {count} more reviews in {round}"))
REVIEW_SAVED = action("review.saved", _("saved a draft review of {project}"), Audience.ACTOR)
REVIEW_SUBMITTED = action(
    "review.submitted", _("submitted a review of {project}: {marks}"), Audience.ORGANIZERS
)
REVIEW_REVISED = action(
    "review.revised", _("revised their review of {project}: {marks}"), Audience.ORGANIZERS
)
JUDGE_EXCLUDED = action("judge.excluded", _("excluded all reviews by {person}"))
JUDGE_RESTORED = action("judge.restored", _("counted the reviews by {person} again"))
REVIEW_EXCLUDED = action("review.excluded", _("excluded the review of {project} by {person}"))
REVIEW_RESTORED = action("review.restored", _("counted the review of {project} by {person} again"))
RUN_STARTED = action("run.started", _("started ranking {run} of {round}"))
RUN_FINISHED = action("run.finished", _("finished ranking {run} of {round}"))
ROUND_ADDED = action("round.added", _("added the round {round}"))
ROUND_REMOVED = action("round.removed", _("removed a round"))
PHASE_SET = action("round.phase_set", _("set the round {round} to {phase}"))
UNASSIGNED = action("reviews.unassigned", _("took {project} off the queue of {person}"))
RELIEVED = action("reviews.handed_on", _("handed {count} reviews of {person} to other judges"))
GIVEN_BACK = action("reviews.given_back", _("gave {count} reviews back to {person}"))
FOCUSED = action("reviews.focused", _("sent out focus reviews in {round}: {count}"))
REMINDED = action("judge.reminded", _("reminded {count} judges of {round}"))
CONFLICT_DECLARED = action("judge.conflicted", _("declared a conflict between {person} and {team}"))
CONFLICT_CLEARED = action("judge.cleared", _("found no conflict between {person} and {team}"))
CONFLICT_REMOVED = action("judge.unsettled", _("removed the record about {person} and {team}"))
