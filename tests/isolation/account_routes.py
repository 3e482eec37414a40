"""The matrix's rows for a person's own account. Routes name a token that belongs to `judge`."""

from events.accounts.services import issue_token
from tests.isolation.roles import ACCOUNTS, EVERYONE

ACCOUNT_ROUTES = {
    "account_login": {"*": EVERYONE},
    "account_logout": {"*": EVERYONE},
    "account_signup": {"*": EVERYONE},
    "account_request_login_code": {"*": EVERYONE},
    "account_confirm_login_code": {"*": EVERYONE},
    "account_reset_password": {"*": EVERYONE},
    "account_reset_password_done": {"*": EVERYONE},
    "account_reset_password_from_key": {"*": EVERYONE},
    "account_reset_password_from_key_done": {"*": EVERYONE},
    "account_change_password": {"*": ACCOUNTS},
    "account_set_password": {"*": ACCOUNTS},
    "request_verification": {"POST": ACCOUNTS},
    "verify_address": {"GET POST": ACCOUNTS},
    "mfa_authenticate": {"GET POST": set()},  # Only halfway through signing in.
    "second_factor": {"GET POST": ACCOUNTS},
    "api:second_factor": {"GET PUT": ACCOUNTS},
    "api:remove_second_factor": {"POST": ACCOUNTS},
    "api:recovery_codes": {"POST": ACCOUNTS},
    "address": {"GET POST": ACCOUNTS},
    "confirm_address": {"GET POST": ACCOUNTS},
    "api:address": {"POST": ACCOUNTS},
    "api:confirm_address": {"PUT": ACCOUNTS},
    # The standing world has no provider.
    "provider": {"POST": set()},
    "openid_connect_callback": {"GET": set()},
    "github_callback": {"GET": set()},
    "google_callback": {"GET": set()},
    "profile": {"GET POST": ACCOUNTS},
    "tokens": {"GET POST": ACCOUNTS},
    "revoke_token": {"POST": {"judge"}},
    "account_export": {"GET": ACCOUNTS},
    "account_erase": {"GET POST": ACCOUNTS},
    "api:profile": {"GET PATCH": ACCOUNTS},
    "api:my_places": {"GET": ACCOUNTS},
    "api:tokens": {"GET POST": ACCOUNTS},
    "api:token": {"DELETE": {"judge"}},
    "api:account_export": {"GET": ACCOUNTS},
    "api:account_erase": {"POST": ACCOUNTS},
}


def account_arguments(world):
    token, _secret = issue_token(world.judge.user, name="Script", scope="read", days=1)
    return {"token_id": str(token.uid), "uidb36": "1", "key": "used-up"}
