"""Renames the model. Its table stays, so this runs no SQL."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("arrivals", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Arrival", "arrivals_arrival"),
        migrations.RenameModel("Arrival", "FileImport"),
        migrations.AlterModelOptions(
            "FileImport",
            {"default_permissions": (), "default_related_name": "imports", "ordering": ["-pk"]},
        ),
    ]
