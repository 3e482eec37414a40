from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def provider_names() -> dict[str, str]:
    """Return the names of the providers that people can sign in with, by id."""
    return {key: provider["name"] for key, provider in settings.SIGN_IN_PROVIDERS.items()}
