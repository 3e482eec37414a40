from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0006_prize_sponsor"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="is_guest",
            field=models.BooleanField(
                default=False,
                help_text="A guest judges only the rounds that name them, such as a final.",
                verbose_name="guest judge",
            ),
        ),
    ]
