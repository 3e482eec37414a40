import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import events.models.events
import voting.models.ballots
import voting.models.polls


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0002_community"),
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Code",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("batch", models.PositiveIntegerField()),
                ("text", models.CharField(max_length=12, unique=True)),
                ("spent", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="codes",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Comment",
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
                    "author_name",
                    models.CharField(blank=True, max_length=200, verbose_name="author"),
                ),
                (
                    "badge",
                    models.CharField(
                        blank=True,
                        choices=[("team", "Team"), ("organizer", "Organizer")],
                        max_length=10,
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="comment",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="written"),
                ),
                ("edited_at", models.DateTimeField(blank=True, null=True)),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden")),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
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
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to="submissions.project",
                        verbose_name="project",
                    ),
                ),
            ],
            options={
                "verbose_name": "comment",
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "comments",
            },
        ),
        migrations.CreateModel(
            name="Poll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("email", "A verified email address"),
                            ("participants", "Participants only"),
                            ("code", "A printed single-use code"),
                            ("account", "An account"),
                            ("link", "Anyone with the link"),
                        ],
                        max_length=12,
                        verbose_name="who votes",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("fixed", "A fixed number of votes, at most one for each project"),
                            ("quadratic", "Quadratic: n votes for one project cost n² credits"),
                        ],
                        default="fixed",
                        max_length=10,
                        verbose_name="ballot",
                    ),
                ),
                (
                    "budget",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="votes or credits for each voter",
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Leave empty to open with the gallery. It never opens before that.",
                        null=True,
                        verbose_name="voting opens",
                    ),
                ),
                ("closes_at", models.DateTimeField(verbose_name="voting closes")),
                (
                    "domains",
                    models.CharField(
                        blank=True,
                        help_text="Only with a verified address. Subdomains count. Empty allows any.",
                        max_length=1000,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([\\w-]+(\\.[\\w-]+)+( |\\Z))+\\Z",
                                "Write them like uni.example firm.example.",
                            )
                        ],
                        verbose_name="allowed mail domains",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=voting.models.polls.new_secret, editable=False, max_length=32
                    ),
                ),
                ("sealed_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("moves", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="poll",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "verbose_name": "community vote",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("published_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=1000)),
                ("ballots", models.PositiveIntegerField()),
                ("voided", models.PositiveIntegerField()),
                ("standings", models.JSONField()),
                ("awards", models.JSONField()),
                (
                    "poll",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcomes",
                        to="voting.poll",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="what is wrong with it"
                    ),
                ),
                ("quoted", models.TextField()),
                (
                    "comment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="voting.comment",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Verdict",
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
                    "kind",
                    models.CharField(
                        choices=[("void", "Voided"), ("keep", "Checked and kept")],
                        max_length=4,
                        verbose_name="decision",
                    ),
                ),
                ("reason", models.CharField(max_length=1000, verbose_name="reason")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="decided"),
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
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "verdicts",
            },
        ),
        migrations.CreateModel(
            name="Ballot",
            fields=[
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
                    "id",
                    models.BigIntegerField(
                        default=voting.models.ballots.random_key,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("choices", models.JSONField(blank=True, default=dict)),
                ("key", models.CharField(blank=True, max_length=32, null=True, unique=True)),
                ("mailbox", models.CharField(blank=True, max_length=32, null=True, unique=True)),
                ("family", models.CharField(blank=True, max_length=32)),
                ("domain", models.CharField(blank=True, max_length=32)),
                ("network", models.CharField(blank=True, max_length=32)),
                ("browser", models.CharField(blank=True, max_length=32)),
                ("fresh", models.BooleanField(default=False)),
                ("minute", models.PositiveIntegerField(blank=True, null=True)),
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
                    "verdict",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="voting.verdict",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "ballots",
            },
        ),
        migrations.AddConstraint(
            model_name="comment",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="comment_id_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="poll",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("opens_at", None), ("opens_at__lt", models.F("closes_at")), _connector="OR"
                ),
                name="voting_opens_before_it_closes",
                violation_error_message="Voting has to open before it closes.",
            ),
        ),
        migrations.AddConstraint(
            model_name="outcome",
            constraint=models.UniqueConstraint(fields=("poll", "number"), name="outcome_once"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("comment", "reporter"), name="reported_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="verdict_id_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="ballot_id_is_unique"
            ),
        ),
    ]
