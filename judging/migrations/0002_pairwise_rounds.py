import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.db import migrations, models

import events.models.events


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
        ("judging", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PairingGuide",
            fields=[
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="judging.round",
                    ),
                ),
                ("document", models.TextField(blank=True)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("due_at", models.BigIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="round",
            name="mode",
            field=models.CharField(
                choices=[
                    ("rubric", "Judges score each project against a rubric"),
                    ("pairwise", "Judges compare each project with the one before"),
                ],
                default="rubric",
                help_text="It is fixed once judging has begun.",
                max_length=10,
                verbose_name="way of judging",
            ),
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("made_at", models.DateTimeField(null=True, verbose_name="made")),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="events.person",
                        verbose_name="judge",
                    ),
                ),
                (
                    "loser",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.project",
                        verbose_name="loser",
                    ),
                ),
                (
                    "loser_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.projectversion",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="judging.round",
                        verbose_name="round",
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.project",
                        verbose_name="winner",
                    ),
                ),
                (
                    "winner_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.projectversion",
                    ),
                ),
            ],
            options={
                "verbose_name": "comparison",
                "default_permissions": (),
                "default_related_name": "comparisons",
                "constraints": [
                    models.UniqueConstraint(
                        models.F("round"),
                        models.F("judge"),
                        django.db.models.functions.comparison.Least("winner", "loser"),
                        django.db.models.functions.comparison.Greatest("winner", "loser"),
                        name="one_comparison_each",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("winner", models.F("loser")), _negated=True),
                        name="two_projects_compared",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ExcludedSpan",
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
                ("starts_at", models.DateTimeField(verbose_name="from")),
                ("ends_at", models.DateTimeField(verbose_name="until")),
                ("reason", models.CharField(max_length=1000, verbose_name="reason")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="excluded"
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
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for every judge.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="events.person",
                        verbose_name="judge",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="judging.round",
                        verbose_name="round",
                    ),
                ),
            ],
            options={
                "verbose_name": "excluded span of time",
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "excluded_spans",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "external_id"), name="excludedspan_id_is_unique"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("starts_at__lt", models.F("ends_at"))),
                        name="span_starts_before_it_ends",
                        violation_error_message="The span has to start before it ends.",
                    ),
                ],
            },
        ),
    ]
