import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import events.models.events


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0003_kept_answer"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.SlugField(
                        db_index=False,
                        default=events.models.events.new_external_id,
                        editable=False,
                        max_length=64,
                        verbose_name="id",
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="file")),
                ("source", models.BinaryField()),
                ("size", models.PositiveIntegerField()),
                ("options", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Being read"),
                            ("unreadable", "Cannot be read as it is"),
                            ("previewed", "Waiting for you"),
                            ("importing", "Being imported"),
                            ("imported", "Imported"),
                            ("failed", "Failed"),
                        ],
                        default="reading",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("turn", models.PositiveIntegerField(default=0)),
                ("excerpt", models.JSONField(null=True)),
                ("report", models.JSONField(null=True)),
                ("problems", models.JSONField(default=list)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="uploaded"
                    ),
                ),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.event",
                        verbose_name="event",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "arrivals",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "external_id"), name="arrival_id_is_unique"
                    )
                ],
            },
        ),
    ]
