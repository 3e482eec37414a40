from django.apps import AppConfig


class LifecycleConfig(AppConfig):
    name = "evenhand.lifecycle"

    def ready(self) -> None:
        from evenhand.lifecycle.guards import guard_prize, guard_track
        from events.services.catalogue import PRIZES, TRACKS

        PRIZES.guards.append(guard_prize)
        TRACKS.guards.append(guard_track)
