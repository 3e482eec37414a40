import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0003_kept_answer"),
        ("judging", "0002_pairwise_rounds"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="comparison",
            name="one_comparison_each",
        ),
        migrations.AddField(
            model_name="comparison",
            name="imported",
            field=models.BooleanField(default=False, verbose_name="imported"),
        ),
        migrations.AddField(
            model_name="comparison",
            name="on_paper",
            field=models.BooleanField(default=False, verbose_name="typed in from paper"),
        ),
        migrations.AddField(
            model_name="comparison",
            name="weight",
            field=models.FloatField(default=1.0, verbose_name="weight"),
        ),
        migrations.AddField(
            model_name="review",
            name="on_paper",
            field=models.BooleanField(default=False, verbose_name="typed in from paper"),
        ),
        migrations.AddField(
            model_name="round",
            name="tie_break_for",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="tie_breaks",
                to="events.prize",
            ),
        ),
        migrations.AlterField(
            model_name="comparison",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                to="judging.round",
                verbose_name="round",
            ),
        ),
        migrations.AddConstraint(
            model_name="comparison",
            constraint=models.UniqueConstraint(
                models.F("round"),
                models.F("judge"),
                django.db.models.functions.comparison.Least("winner", "loser"),
                django.db.models.functions.comparison.Greatest("winner", "loser"),
                condition=models.Q(("imported", False)),
                name="one_comparison_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="comparison",
            constraint=models.CheckConstraint(
                condition=models.Q(("weight__gt", 0), ("weight__lte", 1)),
                name="comparison_counts_at_most_once",
            ),
        ),
    ]
