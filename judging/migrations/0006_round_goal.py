from typing import Any

import django.core.validators
from django.db import migrations, models


def name_what_rounds_do(apps: Any, schema_editor: object) -> None:
    """Their numbers stay as they are."""
    rounds = apps.get_model("judging", "Round").objects
    rounds.filter(focus_budget=0).update(goal="even")
    rounds.exclude(focus_budget=0).update(goal="winners")


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0005_closed_by_hand"),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="goal",
            field=models.CharField(
                choices=[
                    ("by_size", "Find the winners, if there are 20 projects or more"),
                    ("winners", "Find the winners"),
                    ("even", "Rank everyone equally"),
                ],
                default="by_size",
                help_text="To find the winners, each project gets two reviews, and the rest go where a prize is in doubt. To rank everyone equally, each gets three.",
                max_length=10,
                verbose_name="what is the judging for?",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="focus_budget",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Extra reviews, in all, to go wherever a prize is still in doubt.",
                null=True,
                validators=[django.core.validators.MaxValueValidator(1000000)],
                verbose_name="focus reviews",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="reviews_per_project",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Leave empty to follow what the judging is for.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(50),
                ],
                verbose_name="reviews per project",
            ),
        ),
        migrations.RunPython(name_what_rounds_do, migrations.RunPython.noop),
    ]
