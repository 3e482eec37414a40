import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0004_places_follow_the_prizes"),
        ("portal", "0002_shared_cache"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Disclosure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="decision",
            name="tie_settled_once",
        ),
        migrations.AddField(
            model_name="award",
            name="basis",
            field=models.CharField(
                choices=[
                    ("scores", "The judges' scores"),
                    ("panel", "The panel's decision"),
                    ("vote", "The community vote"),
                ],
                default="scores",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="award",
            name="close",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("panel", "The panel's decision"),
                    ("tie", "Chosen from a tie"),
                    ("order", "The order of the scores"),
                ],
                default="tie",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="finalists",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="publication",
            name="only_adds",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="publication",
            name="reason",
            field=models.CharField(blank=True, max_length=1000),
        ),
        migrations.AlterField(
            model_name="award",
            name="project",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="awards",
                to="submissions.project",
            ),
        ),
        migrations.AlterField(
            model_name="award",
            name="title",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="decision",
            name="chosen",
            field=models.JSONField(blank=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="run",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="decisions",
                to="judging.rankingrun",
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="winners",
            field=models.JSONField(blank=True),
        ),
        migrations.AddField(
            model_name="disclosure",
            name="team",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="disclosure",
                to="submissions.team",
            ),
        ),
    ]
