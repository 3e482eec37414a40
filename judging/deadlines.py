from datetime import datetime

from django.utils.translation import gettext as _

from events.models import Event


def round_objection(event: Event, deadline: datetime) -> str | None:
    for round in event.rounds.all():
        if round.published_at:
            return _("The results of %s are published. Reopen that round first.") % round
        if not round.opens_at and round.closes_at and round.closes_at <= deadline:
            return _("%s would close before it opens. Move its closing time first.") % round
    return None
