from django.urls import path

from evenhand.portal.api import credentials, site

urlpatterns = [
    path("sign-up", credentials.SignUp.as_view(), name="sign_up"),
    path("sign-in", credentials.SignIn.as_view(), name="sign_in"),
    path("password-resets", credentials.PasswordResets.as_view(), name="password_resets"),
    path("password-resets/<str:key>", credentials.PasswordReset.as_view(), name="password_reset"),
    path("me/password", credentials.Password.as_view(), name="password"),
    path("me/verification", credentials.AddressLink.as_view(), name="request_verification"),
    path("me/verification/<str:key>", credentials.AddressProof.as_view(), name="verify_address"),
    path("accounts", site.AccountList.as_view(), name="accounts"),
    path("accounts/<slug:account_id>", site.AccountDetail.as_view(), name="account"),
    path("audit", site.SiteLog.as_view(), name="site_audit"),
    path("audit.csv", site.SiteLogCsv.as_view(), name="site_audit_csv"),
    path("plan", site.SitePlanner.as_view(), name="planner"),
    path("sheet-rankings", site.SheetRanking.as_view(), name="rank_sheet"),
]
