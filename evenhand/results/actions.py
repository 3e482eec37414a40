from django.utils.translation import gettext_lazy as _

from audit.actions import action

PUBLISHED = action(
    "results.published", _("published ranking {run} as version {version} of the results")
)
TIE_SETTLED = action("results.tie_settled", _("settled the tie for {prize} in favour of {chosen}"))
DECIDED = action("results.decided", _("gave {prize} to {chosen}"))
DECISION_WITHDRAWN = action("results.tie_reopened", _("took back the decision on {prize}"))
DISCLOSED = action("results.disclosed", _("acknowledged that an organizer is on {team}"))
BUDGET_SET = action("prize.budget_set", _("set the budget of {prize} to {total}"))
POOL_FIXED = action(
    "results.pool_fixed", _("fixed the lottery for {prize} among {chosen} ({digest})")
)
POOL_CANCELLED = action("results.pool_cancelled", _("cancelled the undrawn lottery for {prize}"))
LOTTERY_DRAWN = action(
    "results.lottery_drawn", _("drew the lottery for {prize} with the seed {seed}: {chosen}")
)
