from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("voting", "0003_model_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="poll",
            name="share_narrow",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
