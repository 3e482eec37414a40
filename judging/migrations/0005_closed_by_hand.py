from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0004_places_follow_the_prizes"),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="closed_by_hand_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
    ]
