from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone


def close_restored_votes(apps: Apps, schema_editor: object) -> None:
    """A vote that was restored while open was sealed as of its planned close."""
    now = timezone.now()
    early = apps.get_model("voting", "Poll").objects.filter(sealed_at__gt=now)
    early.exclude(opens_at__gte=now).update(closes_at=now, sealed_at=now)


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0005_mail_queue"),
        ("voting", "0004_outcome"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="flag",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="ballot",
            name="held_choices",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="ballot",
            name="held_minute",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(
                condition=models.Q(("held_choices__isnull", False)),
                fields=["event"],
                name="held_ballots",
            ),
        ),
        migrations.RunPython(close_restored_votes),
    ]
