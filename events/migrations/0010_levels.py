import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0009_consents"),
    ]

    operations = [
        migrations.AddField(
            model_name="prize",
            name="min_score",
            field=models.FloatField(
                blank=True,
                help_text="The corrected score, as the ranking shows it.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000.0),
                    django.core.validators.MaxValueValidator(1000000.0),
                ],
                verbose_name="or everybody who scores at least",
            ),
        ),
    ]
