from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

QUESTION_ADDED = action("question.added", _("added the question “{question}”"))
QUESTION_CHANGED = action("question.changed", _("changed the question “{question}”: {fields}"))
QUESTION_REMOVED = action("question.removed", _("removed a question"))

TEAM_FORMED = action("team.formed", _("formed the team {team}"))
TEAM_RENAMED = action("team.renamed", _("renamed the team {team}"))
TEAM_JOINED = action("team.joined", _("joined the team {team}"))
TEAM_LEFT = action("team.left", _("left the team {team}"))
MEMBER_REMOVED = action("team.member_removed", _("removed {person} from the team {team}"))
CAPTAIN_CHANGED = action("team.captain_changed", _("made {person} captain of the team {team}"))
LINK_REPLACED = action("team.link_replaced", _("replaced the invite link of the team {team}"))
EXTENDED = action("team.extended", _("gave the team {team} until {until}"))
EXTENSION_ENDED = action("team.extension_ended", _("ended the extension of the team {team}"))
TEAM_WARNED = action("team.warned", _("warned the team {team} about its unsubmitted draft"))

DRAFT_SAVED = action(
    "draft.saved", _("saved the draft of the team {team}: {fields}"), Audience.ACTOR
)
PROJECT_SUBMITTED = action("project.submitted", _("submitted version {version} of {project}"))
ANSWER_CORRECTED = action(
    "project.corrected", _("corrected “{question}” in {project}, as version {version}")
)
PROJECT_RETRACTED = action("project.retracted", _("took back their entry {project}"))
RULED = action("project.ruled", _("ruled on {project} ({decision})"))
RULING_REVERSED = action(
    "project.ruling_reversed", _("reversed the ruling on {project} ({decision})")
)
