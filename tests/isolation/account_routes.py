"""The matrix's rows for a person's own account."""

from tests.isolation.roles import ACCOUNTS, EVERYONE

ACCOUNT_ROUTES = {
    "account_login": {"*": EVERYONE},
    "account_logout": {"*": EVERYONE},
    "account_signup": {"*": EVERYONE},
    "account_change_password": {"*": ACCOUNTS},
}


def account_arguments(world):
    return {}
