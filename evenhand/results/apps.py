from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "evenhand.results"
    label = "portal"  # Stored tables and migrations go by it.
