from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from events.accounts import selectors
from events.accounts.services import update_account
from events.models import User
from events.web.admin.base import ServiceAdmin

DATES = ["joined_at", "verified_at", "last_login"]


@admin.register(User)
class AccountAdmin(ServiceAdmin[User]):
    allowed_writes = ("change",)
    fields = ["email", "name", "is_active", "is_superuser", "has_second_factor", *DATES]
    readonly_fields = ["email", "has_second_factor", *DATES]
    list_display = ["email", "name", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_superuser", "is_active", "has_second_factor"]
    search_fields = ["email", "name"]

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return bool(request.user.is_superuser)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return selectors.accounts(request.user).order_by("email")

    def update(self, request: HttpRequest, row: User, changes: dict[str, Any]) -> None:
        update_account(request.user, account_id=row.pk, changes=changes)
