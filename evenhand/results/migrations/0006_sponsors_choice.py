from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("portal", "0005_funding"),
    ]

    operations = [
        migrations.AddField(
            model_name="award",
            name="by_sponsor",
            field=models.BooleanField(default=False),
        ),
    ]
