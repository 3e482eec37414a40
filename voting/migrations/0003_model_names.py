"""Renames two models. Their tables are pinned first, so no table changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("voting", "0002_wins")]

    operations = [
        migrations.AlterModelTable("Outcome", "voting_outcome"),
        migrations.AlterModelTable("Report", "voting_report"),
        migrations.RenameModel("Outcome", "PublishedTally"),
        migrations.RenameModel("Report", "CommentReport"),
        migrations.AlterField(
            "PublishedTally",
            "poll",
            models.ForeignKey(
                "voting.poll", models.CASCADE, related_name="tallies", db_index=False
            ),
        ),
    ]
