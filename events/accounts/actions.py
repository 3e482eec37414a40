from django.utils.translation import gettext_lazy as _

from audit.actions import action

ADDRESS_VERIFIED = action("account.verified", _("verified their address"))
RESET_LINK_ISSUED = action("account.reset_link", _("issued a password reset link for {account}"))
ACCOUNT_ERASED = action("account.erased", _("erased their account"))
PLACE_ERASED = action(
    "account.place_erased", _("removed the name and address of {person}, who erased their account")
)
TOKENS_REVOKED = action("token.revoked", _("revoked API tokens: {count}"))

ACCOUNT_CREATED = action("account.created", _("created the account of {account}"))
ACCOUNT_CHANGED = action("account.changed", _("changed the account of {account}: {fields}"))
ADMIN_MADE = action("admin.made", _("made {account} a site admin"))
ADMIN_UNMADE = action("admin.unmade", _("ended the admin rights of {account}"))
SIGNED_IN = action("account.signed_in", _("signed in"))
TOKEN_ISSUED = action("token.issued", _("issued an API token ({scope}) for {account}"))
FACTOR_ADDED = action("account.factor_added", _("set up a second factor"))
FACTOR_REMOVED = action("account.factor_removed", _("removed the second factor of {account}"))
CODES_REPLACED = action("account.codes_replaced", _("replaced their recovery codes"))
