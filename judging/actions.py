from django.utils.translation import gettext_lazy as _

from audit.actions import action

ROUND_CHANGED = action("round.changed", _("changed the round {round}: {fields}"))
ROUND_REOPENED = action("round.reopened", _("reopened the round {round}"))
RUBRIC_CHANGED = action("rubric.changed", _("made version {version} of the rubric of {round}"))
ASSIGNED = action("reviews.assigned", _("assigned {count} more reviews in {round}"))
REVIEW_SAVED = action("review.saved", _("saved a draft review of {project}"))
REVIEW_SUBMITTED = action("review.submitted", _("submitted a review of {project}: {marks}"))
REVIEW_REVISED = action("review.revised", _("revised their review of {project}: {marks}"))
JUDGE_EXCLUDED = action("judge.excluded", _("excluded all reviews by {person}"))
JUDGE_RESTORED = action("judge.restored", _("counted the reviews by {person} again"))
REVIEW_EXCLUDED = action("review.excluded", _("excluded the review of {project} by {person}"))
REVIEW_RESTORED = action("review.restored", _("counted the review of {project} by {person} again"))
RUN_STARTED = action("run.started", _("started ranking {run} of {round}"))
RUN_FINISHED = action("run.finished", _("finished ranking {run} of {round}"))
