"""The yardsticks: two bare Django views behind Django's usual middleware."""

from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path
from django.utils import timezone

from submissions.models import ProjectVersion

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
# Stock sessions and sign-in, so that the portal's own savings do not lower its yardstick.
SETTINGS = {
    "ROOT_URLCONF": __name__,
    "MIDDLEWARE": MIDDLEWARE,
    "SESSION_ENGINE": "django.contrib.sessions.backends.db",
    "AUTHENTICATION_BACKENDS": ["django.contrib.auth.backends.ModelBackend"],
}
TABLE = engines["django"].from_string(
    "<table>{% for row in rows %}<tr><td>{{ row.pk }}</td><td>{{ row.title }}</td>"
    "<td>{{ row.summary }}</td></tr>{% endfor %}</table>"
)


class Written(models.Model):
    actor = models.IntegerField(null=True, db_index=True)
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    class Meta:
        app_label = "yardstick"

    def __str__(self) -> str:
        return self.text


def create_table() -> None:
    with connection.schema_editor() as editor:
        editor.create_model(Written)


def write(request: HttpRequest) -> HttpResponse:
    """Writes four rows, and an audit row that names the signed-in user."""
    with transaction.atomic():
        for number in range(4):
            Written.objects.create(text=f"Mark {number}")
        Written.objects.create(actor=request.user.pk, text="Wrote four rows")
    return HttpResponse(status=204)


def rows(request: HttpRequest) -> HttpResponse:
    """Renders 50 rows."""
    return HttpResponse(TABLE.render({"rows": ProjectVersion.objects.order_by("pk")[:50]}, request))


urlpatterns = [path("", rows), path("write", write)]
