import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import evenhand.certificates.models
import events.models.events


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0001_initial"),
        ("portal", "0002_shared_cache"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Issuance",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="issuance",
                        serialize=False,
                        to="events.event",
                    ),
                ),
                ("send_mail", models.BooleanField(default=False)),
                ("total", models.PositiveIntegerField()),
                ("done", models.PositiveIntegerField(default=0)),
                ("issued", models.PositiveIntegerField(default=0)),
                ("ended", models.PositiveIntegerField(default=0)),
                ("nameless", models.PositiveIntegerField(default=0)),
                ("last_project", models.BigIntegerField(default=0)),
                ("last_judge", models.BigIntegerField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SignedResults",
            fields=[
                ("record", models.TextField()),
                ("signature", models.CharField(max_length=88)),
                ("public_key", models.CharField(max_length=44)),
                (
                    "publication",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="signed_results",
                        serialize=False,
                        to="portal.publication",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Certificate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("record", models.TextField()),
                ("signature", models.CharField(max_length=88)),
                ("public_key", models.CharField(max_length=44)),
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
                    "code",
                    models.SlugField(
                        default=evenhand.certificates.models.new_code,
                        editable=False,
                        max_length=20,
                        unique=True,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("participant", "Participant"),
                            ("winner", "Winner"),
                            ("judge", "Judge"),
                        ],
                        max_length=12,
                        verbose_name="kind",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "issued_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="issued"),
                ),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("revoked", "Revoked by the organizers"),
                            ("replaced", "Replaced by a corrected certificate"),
                            ("lapsed", "No longer borne out by the results"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("reason", models.CharField(blank=True, max_length=1000, verbose_name="reason")),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.event",
                        verbose_name="event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.person",
                    ),
                ),
                (
                    "prize",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.prize",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="submissions.project",
                    ),
                ),
            ],
            options={
                "verbose_name": "certificate",
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "certificates",
                "indexes": [models.Index(fields=["event", "id"], name="certificate_list")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "external_id"), name="certificate_id_is_unique"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("kind", "participant"), ("prize", None), ("project__isnull", False)
                            ),
                            models.Q(
                                ("kind", "winner"),
                                ("prize__isnull", False),
                                ("project__isnull", False),
                            ),
                            models.Q(
                                ("kind", "judge"),
                                ("person__isnull", False),
                                ("prize", None),
                                ("project", None),
                            ),
                            _connector="OR",
                        ),
                        name="certificate_names_what_it_is_for",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("ended_at", None), ("ending", "")),
                            models.Q(
                                models.Q(("ending", ""), _negated=True),
                                models.Q(("ended_at", None), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="an_ended_certificate_says_when",
                    ),
                ],
            },
        ),
    ]
