from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from evenhand.announcements.selectors import own_messages
from events.access import Access, Permission
from events.web.pages import event_page


@event_page(Permission.ENTER, Permission.JUDGE, Permission.MANAGE)
def announcements(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "announcements/all.html", {"announcements": own_messages(access)})
