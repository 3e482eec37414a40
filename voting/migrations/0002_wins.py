import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_community"),
        ("submissions", "0001_initial"),
        ("voting", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="outcome",
            name="awards",
        ),
        migrations.AlterField(
            model_name="outcome",
            name="standings",
            field=models.JSONField(blank=True),
        ),
        migrations.CreateModel(
            name="Win",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prize_name", models.CharField(max_length=200)),
                ("title", models.CharField(max_length=200)),
                ("shared", models.BooleanField(default=False)),
                ("narrow", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wins",
                        to="voting.outcome",
                    ),
                ),
                (
                    "prize",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="wins",
                        to="events.prize",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="wins",
                        to="submissions.project",
                    ),
                ),
            ],
            options={
                "verbose_name": "award",
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
    ]
