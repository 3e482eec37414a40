EVERYONE = {
    "visitor",
    "stranger",
    "participant",
    "rival",
    "judge",
    "peer",
    "sea_judge",
    "organizer",
    "other_organizer",
    "admin",
}
OUTSIDERS = {"visitor", "stranger", "other_organizer"}
ACCOUNTS = EVERYONE - {"visitor"}
ADMIN = {"admin"}
ORGANIZERS = {"organizer", "admin"}
ANY_ORGANIZER = ORGANIZERS | {"other_organizer"}
JUDGES = {"judge", "peer", "sea_judge"}
PARTICIPANTS = {"participant", "rival"}
NOBODY = set()
