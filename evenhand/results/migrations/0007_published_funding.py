from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def copy_currencies(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    grants = apps.get_model("portal", "Award").objects.exclude(amount=None)
    for budget in apps.get_model("judging", "Budget").objects.all():
        grants.filter(prize=budget.prize_id).update(currency=budget.currency)


class Migration(migrations.Migration):
    dependencies = [("portal", "0006_sponsors_choice"), ("judging", "0008_budgets")]

    operations = [
        migrations.AddField(
            model_name="award",
            name="currency",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="publication",
            name="waitlist",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(copy_currencies, migrations.RunPython.noop),
    ]
