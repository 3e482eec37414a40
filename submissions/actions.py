from django.utils.translation import gettext_lazy as _

from audit.actions import action

TEAM_FORMED = action("team.formed", _("formed the team {team}"))
PROJECT_SUBMITTED = action("project.submitted", _("submitted version {version} of {project}"))
