from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0010_levels"),
        ("judging", "0007_guests"),
        ("submissions", "0007_attachments"),
    ]

    operations = [
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "total",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="total",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        blank=True, help_text="Such as EUR.", max_length=10, verbose_name="currency"
                    ),
                ),
                (
                    "prize",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budget",
                        to="events.prize",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="submissions.question",
                        verbose_name="the question that asks for the amount",
                    ),
                ),
            ],
            options={
                "verbose_name": "budget",
                "default_permissions": (),
                "default_related_name": "budgets",
            },
        ),
    ]
