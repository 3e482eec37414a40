from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0005_mail_queue"),
    ]

    operations = [
        migrations.AddField(
            model_name="prize",
            name="sponsor",
            field=models.CharField(blank=True, max_length=200, verbose_name="sponsor"),
        ),
    ]
