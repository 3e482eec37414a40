from tests.isolation.roles import ACCOUNTS, ADMIN, ANY_ORGANIZER, EVERYONE

ROUTES = {
    "api:sign_up": {"POST": EVERYONE},
    "api:sign_in": {"POST": EVERYONE},
    "api:password_resets": {"POST": EVERYONE},
    "api:password_reset": {"PUT": EVERYONE},
    "api:password": {"PUT": ACCOUNTS},
    "api:request_verification": {"POST": ACCOUNTS},
    "api:verify_address": {"PUT": ACCOUNTS},
    "api:accounts": {"GET": ADMIN},
    "api:account": {"GET PATCH": ADMIN},
    "api:site_audit": {"GET": ADMIN},
    "api:site_audit_csv": {"GET": ADMIN},
    "api:planner": {"GET": ANY_ORGANIZER},
    "api:rank_sheet": {"POST": ANY_ORGANIZER},
}


def prepare(world, targets):
    targets.arguments["account_id"] = str(world.judge.user.uid)
