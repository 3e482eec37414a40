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


def model(name, who, *, add=NOBODY, edit=False, delete=NOBODY):
    """Django's four views of a model. Without `edit`, the change view only displays."""
    return {
        f"{name}_changelist": {"*": who},
        f"{name}_add": {"*": add},
        f"{name}_change": {"*": who} if edit else {"*": who, "POST": NOBODY},
        f"{name}_delete": {"*": delete},
    }
