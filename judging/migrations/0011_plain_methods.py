from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0010_points_and_answers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="round",
            name="method",
            field=models.CharField(
                choices=[
                    ("joint", "Corrected for strict and generous judges"),
                    ("ridge", "Corrected by the amount that best predicts other reviews"),
                    ("scaled-ridge", "Corrected after evening out each judge's range of marks"),
                    ("zscore", "Compared with each judge's own average"),
                    ("raw", "Plain average, with no correction"),
                ],
                default="joint",
                max_length=20,
                verbose_name="ranking method",
            ),
        ),
    ]
