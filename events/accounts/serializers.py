from typing import Any

from rest_framework import serializers

from evenhand.core.models import max_length_of
from events.accounts.services import DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS
from events.models import ApiToken, Person, Role, User
from events.web.api.base import IdField


class ProfileSerializer(serializers.Serializer[User]):
    id = serializers.UUIDField(source="uid", read_only=True)
    name = serializers.CharField(max_length=max_length_of(User, "name"))
    email = serializers.EmailField(read_only=True)
    verified_at = serializers.DateTimeField(read_only=True, allow_null=True)
    is_admin = serializers.BooleanField(source="is_superuser", read_only=True)
    joined_at = serializers.DateTimeField(read_only=True)
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)


class PlaceSerializer(serializers.Serializer[Person]):
    id = IdField()
    event = serializers.CharField(source="event.slug")
    event_name = serializers.CharField(source="event.name")
    role = serializers.ChoiceField(Role.choices)
    name = serializers.CharField(help_text="What this event calls you.")


class TokenRequestSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(
        source="uid", required=False, help_text="Choose one, and a repeated request gets a 409."
    )
    name = serializers.CharField(max_length=max_length_of(ApiToken, "name"))
    scope = serializers.ChoiceField(ApiToken.Scope.choices, default=ApiToken.Scope.READ)
    event = serializers.SlugField(
        required=False, allow_null=True, help_text="The slug of the only event that it opens."
    )
    days = serializers.IntegerField(
        min_value=1, max_value=MAX_TOKEN_DAYS, default=DEFAULT_TOKEN_DAYS
    )


class TokenSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="uid")
    name = serializers.CharField()
    scope = serializers.ChoiceField(ApiToken.Scope.choices)
    event = serializers.CharField(source="event.slug", allow_null=True)
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class IssuedTokenSerializer(TokenSerializer):
    secret = serializers.CharField(help_text="Shown this once.")
