from django.urls import path

from evenhand.audit_log import api
from evenhand.core.routes import Routes

routes = Routes(
    api=[
        path("audit", api.SiteLog.as_view(), name="site_audit"),
        path("audit.csv", api.SiteLogCsv.as_view(), name="site_audit_csv"),
    ],
    event_api=[
        path("audit", api.AuditLog.as_view(), name="audit"),
        path("audit.csv", api.AuditLogCsv.as_view(), name="audit_csv"),
    ],
)
