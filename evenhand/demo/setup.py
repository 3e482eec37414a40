from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from evenhand.core.errors import Conflict
from evenhand.demo.accounts import DemoAccount, assign_roles, demo_accounts
from evenhand.demo.checker import checker_config
from evenhand.demo.floor import badge_link
from evenhand.demo.grant_round import load_grant_round
from evenhand.demo.sample_events import load_demo_events
from evenhand.imports.dogfood import import_event
from events.models import Event
from judging.scoresheets.dogfood import DogfoodFile


@dataclass(frozen=True)
class Demo:
    accounts: dict[str, DemoAccount]
    config: str
    config_path: Path
    warnings: list[str]
    badge: str  # The link on one judge's badge, where an event has a floor.


def set_up_demo(file: DogfoodFile | None) -> Demo:
    """Load the file's event, or else the built-in ones. Running it again changes nothing."""
    accounts, warnings = demo_accounts(), []
    if file:
        event, _is_new, report = import_event(
            file,
            visibility=Event.Visibility.PUBLIC,
            early_gallery=True,
            results_detail=Event.ResultsDetail.ALL,
            is_demo=True,
        )
        warnings = report["warnings"]
        if not event.is_demo:
            raise Conflict(
                f"{event.slug} is already here as a real event, which demo accounts may not reach. "
                "Give the demo its own EVENHAND_DATA_DIR."
            )
    else:
        event = load_demo_events(accounts)["in-judging"]
        load_grant_round(accounts)
    config = checker_config(event, assign_roles(event, accounts), accounts)
    path = settings.DATA_DIR / "dogfood.toml"
    path.touch(mode=0o600)
    path.write_text(config)
    return Demo(accounts, config, path, warnings, badge_link(accounts["judge_a"].user))
