"""Django's database sessions, read with a prepared query because every request reads one."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from evenhand.core.prepared import prepared


# Its name salts the stored data's signature, so it has to be the same as Django's.
class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        for data in _live_data(self.session_key or "", timezone.now()):
            return self.decode(data)
        self._session_key = None
        return {}


@prepared
def _live_data(key: str, now: datetime) -> QuerySet[Session, str]:
    live = Session.objects.filter(session_key=key, expire_date__gt=now)
    return live.values_list("session_data", flat=True)
