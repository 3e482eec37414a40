from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("portal", "0003_outcome"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="by_sponsor",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="decision",
            name="reserves",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
