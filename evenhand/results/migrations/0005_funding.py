import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0010_levels"),
        ("portal", "0004_reserves"),
    ]

    operations = [
        migrations.AddField(
            model_name="award",
            name="amount",
            field=models.DecimalField(blank=True, decimal_places=2, max_digits=14, null=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="amounts",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="decision",
            name="waitlist",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.CreateModel(
            name="Lottery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ahead", models.JSONField(blank=True)),
                ("pool", models.JSONField()),
                ("fixed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seed", models.CharField(blank=True, max_length=64)),
                (
                    "prize",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lottery",
                        to="events.prize",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "lotteries",
                "default_permissions": (),
            },
        ),
    ]
