"""Everybody's accounts, for site admins."""

from uuid import UUID

from django_filters import rest_framework as filters
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import NotFound
from events.access import Viewer
from events.accounts import selectors
from events.accounts.serializers import ProfileSerializer
from events.accounts.services import update_account
from events.models import User
from events.web.api.base import Endpoint, paged
from events.web.api.filters import BooleanFilter
from events.web.api.permissions import Caller, allow


class AccountSerializer(ProfileSerializer):
    is_admin = serializers.BooleanField(source="is_superuser")
    is_active = serializers.BooleanField(help_text="False stops all sign-ins and tokens.")


class AccountFilter(filters.FilterSet):
    email = filters.CharFilter(lookup_expr="icontains", help_text="A part of it.")
    is_admin = BooleanFilter("is_superuser")
    is_active = BooleanFilter()


class AccountList(Endpoint):
    serializer_class = AccountSerializer
    filterset_class = AccountFilter

    @paged
    @allow(Caller.ADMIN)
    def get(self, request: Request) -> Response:
        """Every account, by address."""
        return self.page(selectors.accounts(request.user).order_by("email"))


class AccountDetail(Endpoint):
    serializer_class = AccountSerializer

    @allow(Caller.ADMIN)
    def get(self, request: Request, account_id: str) -> Response:
        """One account."""
        return self.one(_account(request.user, account_id))

    @allow(Caller.ADMIN)
    def patch(self, request: Request, account_id: str) -> Response:
        """Rename it, switch it off, or make it a site admin."""
        pk = _account(request.user, account_id).pk
        return self.one(update_account(request.user, account_id=pk, changes=self.body()))


def _account(viewer: Viewer, account_id: str) -> User:
    try:
        return selectors.accounts(viewer).get(uid=UUID(account_id))
    except (ValueError, User.DoesNotExist):
        raise NotFound from None
