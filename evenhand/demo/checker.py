"""The configuration for the DOGFOOD challenge's checker."""

import json
from collections.abc import Mapping

from django.conf import settings
from django.urls import reverse

from evenhand.demo.accounts import DemoAccount
from events.models import Event, Person

CLAIMED_TIERS = ["T1", "T2"]


def checker_config(
    event: Event, places: Mapping[str, Person], accounts: Mapping[str, DemoAccount]
) -> str:
    slug = event.slug
    sections: dict[str, dict[str, object]] = {
        "portal": {"base_url": settings.BASE_URL},
        "tiers": {"claimed": CLAIMED_TIERS},
        "auth": {part: f"Authorization: Bearer {accounts[part].token}" for part in places},
        "routes": {
            "gallery": reverse("gallery", args=[slug]),
            "submit": reverse("api:projects", args=[slug]),
            "judge_scores": reverse("api:my_scores", args=[slug]),
            "peer_scores": reverse("api:judge_scores", args=[slug, places["judge_a"].external_id]),
            "csv_export": reverse("api:scores_csv", args=[slug]),
        },
    }
    # These strings and lists are spelled alike in JSON and TOML.
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
        for name, values in sections.items()
    )
