from typing import Any

from django.db import migrations, models


def keep_what_events_had(apps: Any, schema_editor: object) -> None:
    """Their results showed every rank, and one project could win two prizes of its track."""
    apps.get_model("events", "Event").objects.update(results_detail="all")
    apps.get_model("events", "Prize").objects.filter(kind="track").update(is_place=False)


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0003_kept_answer"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="prize",
            options={
                "default_permissions": (),
                "default_related_name": "prizes",
                "ordering": [models.OrderBy(models.F("position"), nulls_last=True), "pk"],
                "verbose_name": "prize",
            },
        ),
        migrations.AddField(
            model_name="event",
            name="entries_visibility",
            field=models.CharField(
                choices=[
                    ("public", "Everybody who can see the event"),
                    ("participants", "Participants, judges and organizers"),
                    ("judges", "Only organizers, and each entry's own judges"),
                ],
                default="public",
                help_text="A team always sees its own. Published winners are named to everybody.",
                max_length=12,
                verbose_name="who sees the entries",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="results_detail",
            field=models.CharField(
                choices=[
                    ("winners", "The winners only"),
                    ("leaders", "The winners, and whoever had a real chance of a prize"),
                    ("all", "Every project's rank, down to the last"),
                ],
                default="leaders",
                max_length=10,
                verbose_name="what the results show",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="teams_see_rank",
            field=models.BooleanField(
                default=True,
                help_text="A team gets its marks and feedback either way.",
                verbose_name="tell each team its own rank",
            ),
        ),
        migrations.AddField(
            model_name="prize",
            name="decided_by",
            field=models.CharField(
                choices=[
                    ("scores", "The judges' scores, unless you decide otherwise"),
                    ("panel", "People: the organizers, a panel or a sponsor"),
                ],
                default="scores",
                help_text="A people's choice goes by its vote instead of the scores.",
                max_length=10,
                verbose_name="decided by",
            ),
        ),
        migrations.AddField(
            model_name="prize",
            name="is_place",
            field=models.BooleanField(
                default=True,
                help_text="No project takes two places overall, or two in one track.",
                verbose_name="a place, like first or second",
            ),
        ),
        migrations.AddField(
            model_name="prize",
            name="position",
            field=models.PositiveSmallIntegerField(blank=True, editable=False, null=True),
        ),
        migrations.RunPython(keep_what_events_had, migrations.RunPython.noop),
    ]
