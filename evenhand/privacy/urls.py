from django.urls import path

from evenhand.core.routes import Routes
from evenhand.privacy import api, views

routes = Routes(
    pages=[
        path("accounts/export/", views.export, name="account_export"),
        path("accounts/erase/", views.erase, name="account_erase"),
    ],
    api=[
        path("me/export", api.AccountExport.as_view(), name="account_export"),
        path("me/erase", api.AccountErasure.as_view(), name="account_erase"),
    ],
)
