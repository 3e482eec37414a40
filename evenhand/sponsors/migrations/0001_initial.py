import django.db.models.deletion
from django.db import migrations, models

import events.models.events


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0006_prize_sponsor"),
        ("submissions", "0005_earlier_texts"),
    ]

    operations = [
        migrations.CreateModel(
            name="SponsorLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.SlugField(
                        db_index=False,
                        default=events.models.events.new_external_id,
                        editable=False,
                        max_length=64,
                        verbose_name="id",
                    ),
                ),
                ("invitation_number", models.PositiveIntegerField(default=1)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.event",
                        verbose_name="event",
                    ),
                ),
                (
                    "prize",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sponsor_link",
                        to="events.prize",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "default_related_name": "sponsor_links",
            },
        ),
        migrations.CreateModel(
            name="SponsorNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True, max_length=2000, verbose_name="notes")),
                (
                    "link",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="sponsors.sponsorlink",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="submissions.project",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddConstraint(
            model_name="sponsorlink",
            constraint=models.UniqueConstraint(
                fields=("event", "external_id"), name="sponsorlink_id_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="sponsornote",
            constraint=models.UniqueConstraint(fields=("link", "project"), name="one_note_each"),
        ),
    ]
