from django import template

from evenhand.portal.admin.tabs import event_tabs

register = template.Library()
register.simple_tag(event_tabs)
