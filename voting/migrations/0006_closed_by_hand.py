from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("voting", "0005_steps_and_flags"),
    ]

    operations = [
        migrations.AddField(
            model_name="poll",
            name="closed_by_hand_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
    ]
