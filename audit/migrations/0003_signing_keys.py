import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0002_append_only"),
    ]

    operations = [
        migrations.CreateModel(
            name="SigningKey",
            fields=[
                ("public_key", models.CharField(max_length=44, primary_key=True, serialize=False)),
                ("salt", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retired_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-created_at"],
                "default_permissions": (),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("retired_at", None), ("salt", ""), _connector="OR"),
                        name="a_retired_key_cannot_sign",
                    )
                ],
            },
        ),
    ]
