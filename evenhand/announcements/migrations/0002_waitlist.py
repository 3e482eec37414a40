from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("announcements", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="announcement",
            name="audience",
            field=models.CharField(
                choices=[
                    ("everyone", "Everyone"),
                    ("judges", "Judges"),
                    ("teams", "Teams"),
                    ("finalists", "Finalists"),
                    ("winners", "Winners"),
                    ("waitlist", "Those on a waiting list"),
                    ("others", "Teams that won no prize"),
                ],
                default="everyone",
                max_length=10,
                verbose_name="to",
            ),
        ),
    ]
