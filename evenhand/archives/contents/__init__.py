"""The archive's tables, in the order in which they are restored, and the models it leaves out."""

from evenhand.archives.contents import (
    announcements,
    audit,
    entries,
    event,
    floor,
    judging,
    results,
    votes,
)

TABLES = [
    *event.TABLES,
    *entries.TABLES,
    *judging.TABLES,
    *floor.TABLES,
    *results.TABLES,
    *votes.TABLES,
    *announcements.TABLES,
    *audit.TABLES,
]
TABLE_OF = {table.model: table for table in TABLES}

# Every other model, by the reason.
LEFT_OUT = {
    "Accounts belong to the installation.": """events.User events.User_groups
        events.User_user_permissions account.EmailAddress account.EmailConfirmation auth.Group
        auth.Group_permissions socialaccount.SocialAccount socialaccount.SocialApp
        socialaccount.SocialToken""",
    "They are secret.": """events.ApiToken events.KeptAnswer sessions.Session audit.SigningKey
        floor.Badge voting.Code mfa.Authenticator""",
    "Their addresses are secret, and a copy must not send.": "webhooks.Webhook webhooks.Delivery",
    "It names the reader who complained.": "voting.CommentReport",
    "They are derived from roles, as people claim their places.": """events.EventGrant
        events.EventGroupGrant events.TrackGrant events.TrackGroupGrant judging.RoundGrant
        judging.RoundGroupGrant guardian.UserObjectPermission guardian.GroupObjectPermission""",
    "They are work in passing.": """events.OutgoingMail django_tasks_database.DBTaskResult
        audit.Counter judging.PairingGuide floor.Walk floor.Printout
        certificates.Issuance arrivals.FileImport""",
    "They are Django's own.": "auth.Permission contenttypes.ContentType admin.LogEntry",
}
