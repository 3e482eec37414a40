from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace


def straighten(apps: Any, schema_editor: Any) -> None:
    projects = apps.get_model("submissions", "Project").objects
    for column in ["search_text", "search_team"]:
        for curly in "‘’ʼ":
            found = projects.filter(**{f"{column}__contains": curly})
            found.update(**{column: Replace(column, Value(curly), Value("'"))})


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_attachments")]

    operations = [migrations.RunPython(straighten, migrations.RunPython.noop)]
