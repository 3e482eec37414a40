from evenhand.portal.admin import audit, events  # noqa: F401
