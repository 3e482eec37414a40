from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("voting", "0004_outcome"),
    ]

    operations = [
        migrations.AddField(
            model_name="poll",
            name="closed_by_hand_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
    ]
