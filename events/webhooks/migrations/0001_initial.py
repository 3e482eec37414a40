import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import events.models.events
import events.webhooks.addresses
import events.webhooks.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0003_kept_answer"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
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
                (
                    "url",
                    models.CharField(
                        max_length=2000,
                        validators=[events.webhooks.addresses.validate_destination],
                        verbose_name="address",
                    ),
                ),
                (
                    "description",
                    models.CharField(blank=True, max_length=200, verbose_name="description"),
                ),
                (
                    "types",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="With none chosen, every type is sent.",
                        validators=[events.webhooks.models.validate_types],
                        verbose_name="types",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="While it is paused, its messages wait.",
                        verbose_name="active",
                    ),
                ),
                ("cursor", models.PositiveBigIntegerField(editable=False)),
                ("secret_number", models.PositiveIntegerField(default=1, editable=False)),
                ("rotated_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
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
                "verbose_name": "webhook",
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "webhooks",
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "message_id",
                    models.CharField(
                        default=events.webhooks.models.new_message_id, max_length=32, unique=True
                    ),
                ),
                ("type", models.CharField(max_length=60)),
                ("data", models.JSONField()),
                ("happened_at", models.DateTimeField(db_index=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.JSONField(default=list)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddConstraint(
            model_name="webhook",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="webhook_id_is_unique"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "due_at", "id"], name="deliveries_in_turn"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("due_at__isnull", False), ("state", "pending")),
                    models.Q(models.Q(("state", "pending"), _negated=True), ("due_at", None)),
                    _connector="OR",
                ),
                name="only_waiting_deliveries_are_due",
            ),
        ),
    ]
