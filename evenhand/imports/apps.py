from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "evenhand.imports"
    label = "arrivals"  # Stored tables and migrations go by it.
