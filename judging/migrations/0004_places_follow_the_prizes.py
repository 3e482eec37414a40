import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0003_tie_breaks_and_sources"),
    ]

    operations = [
        migrations.AlterField(
            model_name="round",
            name="places",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Results give each project's chance of truly belonging in this many places. Left empty, it is the number of overall winners, or 3 if there is no overall prize.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="prize places",
            ),
        ),
    ]
