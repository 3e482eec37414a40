from tests.isolation.roles import JUDGES, NOBODY, ORGANIZERS

# The meeting is closed, unless a test opens it.
ROUTES = {
    "meeting": {"GET": NOBODY},
    "meeting_entry": {"GET": NOBODY},
    "api:meeting_entry": {"GET": NOBODY},
    "api:meeting_agenda": {"GET": ORGANIZERS},
    "api:meeting": {"GET PUT DELETE": ORGANIZERS},
    "admin:meeting": {"GET": ORGANIZERS},
    "admin:open_meeting": {"POST": ORGANIZERS},
    "admin:close_meeting": {"POST": ORGANIZERS},
}
WHILE_OPEN = {
    "meeting": {"GET": JUDGES},
    "api:meeting_agenda": {"GET": JUDGES | ORGANIZERS},
    "meeting_entry": {"GET": {"judge", "peer"}},
    "api:meeting_entry": {"GET": {"judge", "peer"}},
}
