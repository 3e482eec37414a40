"""django-guardian's tables, with real foreign keys. Only `events.grants` writes to them."""

from django.db import models
from guardian.models import GroupObjectPermissionBase, UserObjectPermissionBase

from events.models.events import Event, Track


class EventGrant(UserObjectPermissionBase):
    content_object = models.ForeignKey(Event, models.CASCADE, related_name="grants")


class EventGroupGrant(GroupObjectPermissionBase):
    content_object = models.ForeignKey(Event, models.CASCADE, related_name="group_grants")


class TrackGrant(UserObjectPermissionBase):
    content_object = models.ForeignKey(Track, models.CASCADE, related_name="grants")


class TrackGroupGrant(GroupObjectPermissionBase):
    content_object = models.ForeignKey(Track, models.CASCADE, related_name="group_grants")
