import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import events.models.events
import judging.models.reviews


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("events", "0001_initial"),
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("assigned", "Not started"),
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("recused", "Recused"),
                            ("reassigned", "Handed to another judge"),
                        ],
                        default="assigned",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("position", models.IntegerField(default=judging.models.reviews.random_position)),
                ("marks", models.JSONField(default=dict, verbose_name="marks")),
                ("feedback", models.TextField(blank=True, verbose_name="feedback for the team")),
                ("comment", models.TextField(blank=True, verbose_name="private note")),
                ("unsent", models.JSONField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("editor", models.CharField(blank=True, max_length=32)),
                ("is_focus", models.BooleanField(default=False, verbose_name="focus review")),
                ("submitted_at", models.DateTimeField(null=True, verbose_name="submitted")),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=judging.models.reviews.protect_started,
                        to="events.person",
                        verbose_name="judge",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="submissions.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "project_version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="submissions.projectversion",
                        verbose_name="version scored",
                    ),
                ),
            ],
            options={
                "verbose_name": "review",
                "default_permissions": (),
                "default_related_name": "reviews",
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField()),
                ("feedback", models.TextField(blank=True)),
                ("comment", models.TextField(blank=True)),
                ("submitted_at", models.DateTimeField()),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="judging.review",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Round",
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
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("event", "Every project"),
                            ("tracks", "The projects in some tracks"),
                            ("prizes", "The projects competing for its prizes"),
                            ("shortlist", "A shortlist"),
                        ],
                        default="event",
                        max_length=10,
                        verbose_name="projects",
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Leave empty to open when submissions close.",
                        null=True,
                        verbose_name="judging opens",
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Leave empty to stay open until you publish.",
                        null=True,
                        verbose_name="judging closes",
                    ),
                ),
                ("paused", models.BooleanField(default=False, editable=False)),
                (
                    "all_judges",
                    models.BooleanField(
                        default=True, verbose_name="every judge of the event is on this round"
                    ),
                ),
                (
                    "spans_tracks",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise each judge sees only their own tracks.",
                        verbose_name="judges review every track",
                    ),
                ),
                (
                    "reviews_per_project",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="reviews per project",
                    ),
                ),
                (
                    "focus_budget",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Extra reviews, in all, to go wherever a prize is still in doubt.",
                        validators=[django.core.validators.MaxValueValidator(1000000)],
                        verbose_name="focus reviews",
                    ),
                ),
                (
                    "focus_by_itself",
                    models.BooleanField(
                        default=True,
                        help_text="Otherwise you send each batch with a click.",
                        verbose_name="send focus reviews as judges finish",
                    ),
                ),
                (
                    "practice_entry",
                    models.TextField(
                        blank=True,
                        help_text="An example, in Markdown, for judges to try the rubric on.",
                        validators=[django.core.validators.MaxLengthValidator(50000)],
                        verbose_name="practice entry",
                    ),
                ),
                (
                    "places",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="Results give each project's chance of truly belonging in this many places.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="prize places",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("joint", "Joint model"),
                            ("ridge", "Ridge"),
                            ("scaled-ridge", "Scaled ridge"),
                            ("zscore", "Z-scores"),
                            ("raw", "Raw mean"),
                        ],
                        default="joint",
                        max_length=20,
                        verbose_name="ranking method",
                    ),
                ),
                (
                    "duplicates",
                    models.CharField(
                        choices=[
                            ("merge", "Merge the copies"),
                            ("drop-earlier", "Rank only the later copy"),
                            ("unrank-later", "Rank only the earlier copy"),
                        ],
                        default="merge",
                        max_length=20,
                        verbose_name="duplicate entries",
                    ),
                ),
                (
                    "published_at",
                    models.DateTimeField(
                        blank=True, editable=False, null=True, verbose_name="published"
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
                    "judges",
                    models.ManyToManyField(
                        blank=True,
                        related_name="picked_for",
                        to="events.person",
                        verbose_name="or only these judges",
                    ),
                ),
                (
                    "prizes",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The first round decides every prize that no other round does.",
                        to="events.prize",
                        verbose_name="prizes that it decides",
                    ),
                ),
                (
                    "shortlist",
                    models.ManyToManyField(
                        blank=True, to="submissions.project", verbose_name="shortlist"
                    ),
                ),
                (
                    "tracks",
                    models.ManyToManyField(blank=True, to="events.track", verbose_name="tracks"),
                ),
            ],
            options={
                "verbose_name": "round",
                "ordering": ["pk"],
                "permissions": [("judge_round", "Can judge in the round")],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "rounds",
            },
        ),
        migrations.AddField(
            model_name="review",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                to="judging.round",
                verbose_name="round",
            ),
        ),
        migrations.CreateModel(
            name="Amendment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("method", "The ranking method changed"),
                            ("duplicates", "The rule for duplicate entries changed"),
                            ("weights", "The criteria or their weights changed"),
                            ("reopened", "Judging was reopened after publishing"),
                        ],
                        max_length=12,
                    ),
                ),
                ("before", models.TextField(blank=True)),
                ("after", models.TextField(blank=True)),
                ("reason", models.CharField(max_length=1000)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="judging.round",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Rubric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(default=1)),
                ("definition", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "previous",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="next",
                        to="judging.rubric",
                    ),
                ),
            ],
            options={
                "verbose_name": "rubric",
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="round",
            name="rubric",
            field=models.ForeignKey(
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="judging.rubric",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="rubric",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="judging.rubric",
                verbose_name="rubric",
            ),
        ),
        migrations.CreateModel(
            name="ConflictOfInterest",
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
                    "cleared",
                    models.BooleanField(default=False, verbose_name="checked, and no conflict"),
                ),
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
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.person",
                        verbose_name="judge",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to="submissions.team",
                        verbose_name="team",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "conflicts",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "external_id"), name="conflictofinterest_id_is_unique"
                    ),
                    models.UniqueConstraint(
                        fields=("judge", "team"), name="one_word_per_judge_and_team"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="RankingRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Being computed"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("inputs", models.TextField()),
                ("inputs_hash", models.CharField(max_length=64)),
                ("result", models.TextField(blank=True)),
                ("result_hash", models.CharField(blank=True, max_length=64)),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="judging.round",
                    ),
                ),
            ],
            options={
                "verbose_name": "ranking run",
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("round", "number"), name="run_number_once"),
                    models.UniqueConstraint(
                        fields=("round", "inputs_hash"), name="one_run_per_input"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Exclusion",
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
                        on_delete=django.db.models.deletion.PROTECT,
                        to="events.person",
                        verbose_name="judge",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="submissions.project",
                        verbose_name="project",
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
                "verbose_name": "exclusion",
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "exclusions",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "external_id"), name="exclusion_id_is_unique"
                    ),
                    models.UniqueConstraint(
                        fields=("round", "judge", "project"), name="review_out_once"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("project", None)),
                        fields=("round", "judge"),
                        name="judge_out_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="RoundGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="judging.round",
                    ),
                ),
                (
                    "permission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="auth.permission"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
                "unique_together": {("user", "permission", "content_object")},
            },
        ),
        migrations.CreateModel(
            name="RoundGroupGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="group_grants",
                        to="judging.round",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="auth.group"),
                ),
                (
                    "permission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="auth.permission"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "unique_together": {("group", "permission", "content_object")},
            },
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="round_id_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("opens_at", None),
                    ("closes_at", None),
                    ("opens_at__lt", models.F("closes_at")),
                    _connector="OR",
                ),
                name="round_opens_before_it_closes",
                violation_error_message="Judging has to open before it closes.",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                fields=("round", "judge", "project"), name="one_review_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state__in", ["draft", "submitted"]), _negated=True),
                    models.Q(("project_version__isnull", False), ("rubric__isnull", False)),
                    _connector="OR",
                ),
                name="started_review_names_what_it_scored",
            ),
        ),
    ]
