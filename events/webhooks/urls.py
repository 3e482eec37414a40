from django.urls import include, path

from evenhand.core.routes import Routes
from events.webhooks import api, views

in_webhook = [
    path("secret", api.WebhookSecret.as_view(), name="webhook_secret"),
    path("test", api.WebhookTest.as_view(), name="webhook_test"),
    path("replay", api.ReplayAll.as_view(), name="webhook_replay"),
    path("deliveries", api.DeliveryList.as_view(), name="deliveries"),
    path("deliveries/<slug:message_id>", api.DeliveryDetail.as_view(), name="delivery"),
    path("deliveries/<slug:message_id>/replay", api.Replay.as_view(), name="delivery_replay"),
]

routes = Routes(
    event_api=[
        path("webhooks", api.WebhookList.as_view(), name="webhooks"),
        path("webhooks/<slug:webhook_id>", api.WebhookDetail.as_view(), name="webhook"),
        path("webhooks/<slug:webhook_id>/", include(in_webhook)),
    ],
    event_admin=[
        path("webhooks/", views.webhooks, name="webhooks"),
        path("webhooks/<slug:webhook_id>/", views.webhook, name="webhook"),
        path("webhooks/<slug:webhook_id>/press/", views.webhook_action, name="webhook_button"),
    ],
)
