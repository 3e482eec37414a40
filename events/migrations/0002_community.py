from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0001_initial"),
    ]

    operations = [
        # Off for existing events, whose organizers never chose to moderate comments.
        migrations.AddField("event", "allow_comments", models.BooleanField(default=False)),
        migrations.AlterField(
            model_name="event",
            name="allow_comments",
            field=models.BooleanField(
                default=True,
                help_text="On projects, by anybody with an account. Blind judging holds them back.",
                verbose_name="allow comments",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="has_vote",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="prize",
            name="kind",
            field=models.CharField(
                choices=[
                    ("overall", "Every project competes"),
                    ("track", "One track's projects compete"),
                    ("opt_in", "Teams choose to compete"),
                    ("community", "People's choice: the community vote decides"),
                ],
                default="overall",
                max_length=10,
                verbose_name="who competes",
            ),
        ),
    ]
