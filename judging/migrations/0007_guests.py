from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0007_guests"),
        ("judging", "0006_round_goal"),
    ]

    operations = [
        migrations.AlterField(
            model_name="round",
            name="all_judges",
            field=models.BooleanField(
                default=True, verbose_name="every judge but the guests is on this round"
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="judges",
            field=models.ManyToManyField(
                blank=True,
                related_name="picked_for",
                to="events.person",
                verbose_name="these judges",
            ),
        ),
    ]
