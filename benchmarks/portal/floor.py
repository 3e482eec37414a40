"""The yardstick: a bare Django view, with Django's usual middleware, that renders 50 rows."""

from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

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
TABLE = engines["django"].from_string(
    "<table>{% for row in rows %}<tr><td>{{ row.pk }}</td><td>{{ row.title }}</td>"
    "<td>{{ row.summary }}</td></tr>{% endfor %}</table>"
)


def rows(request: HttpRequest) -> HttpResponse:
    return HttpResponse(TABLE.render({"rows": ProjectVersion.objects.order_by("pk")[:50]}, request))


urlpatterns = [path("", rows)]
