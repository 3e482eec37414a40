"""Every page's forms and links, each with one value that no browser would send."""

import re
from collections import Counter, namedtuple
from html.parser import HTMLParser
from itertools import product
from urllib.parse import parse_qsl, quote_plus, urlencode, urljoin, urlsplit

import pytest

from tests.fuzzing.odd import TEXTS, Crashes, some
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import signed_in

pytestmark = pytest.mark.slow

ROLES = ["participant", "judge", "organizer", "stranger", "admin", "visitor"]
FILLERS = {"email": "a@example.org", "number": "2", "datetime-local": "2199-01-01T10:00"}
Request = namedtuple("Request", "role method path values")


class Page(HTMLParser):
    """Finds what a visitor could send: each form with each of its buttons, and links."""

    def __init__(self, path, html):
        super().__init__()
        self.path, self.forms, self.links, self.control = path, {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        name, kind = has.get("name"), has.get("type", "submit" if tag == "button" else "text")
        if tag == "a" and "?" in has.get("href", ""):
            self.links.append(urlsplit(urljoin(self.path, has["href"])))
        elif tag == "form":
            self.current = has.get("id", len(self.forms))
            self.form(self.current).update(method=has.get("method"), action=has.get("action"))
        elif tag == "option" and self.control and has.get("value"):
            values, name = self.control
            values[name] = has["value"] if "selected" in has else values[name] or has["value"]
        elif name and self.forms and tag in ("input", "select", "textarea", "button"):
            form = self.form(has.get("form", self.current))
            if kind == "submit":
                form["buttons"].setdefault(name, has.get("value") or "")
            elif name != "csrfmiddlewaretoken":
                needed = tag != "select" and ("required" in has or name == "reason")
                filler = FILLERS.get(kind, "word") if needed or kind == "checkbox" else ""
                form["values"].setdefault(name, has.get("value") or filler)
                self.control = (form["values"], name) if tag == "select" else None

    def form(self, key):
        return self.forms.setdefault(key, {"values": {}, "buttons": {}})

    def requests(self):
        for link in self.links:
            if not link.netloc:
                yield "get", link.path, dict(parse_qsl(link.query))
        for form in self.forms.values():
            path = urljoin(self.path, form.get("action") or "")
            for button in [{}, *({name: value} for name, value in form["buttons"].items())]:
                yield form.get("method") or "get", path, form["values"] | button


def sound_requests(clients, targets):
    found = {}
    for route, parameters in sorted(all_routes().items()):
        role = next((role for role in ROLES if role in (allowed(route, "GET") or ())), None)
        if role and not route.startswith("api:"):
            path = targets.path(route, parameters)
            html = clients[role].get(path).getvalue().decode(errors="replace")
            for method, to, values in [*Page(path, html).requests(), ("get", path, {"page": "1"})]:
                found.setdefault((method, to, *values), Request(role, method, to, values))
    return found.values()


def spoilt_requests(sound):
    """Yield each request with a field's name and an odd text. Like rows and buttons count once."""
    places = {
        (request.path, re.sub(r"\d+", "", name), [*request.values][-1]): (request, name)
        for request in sound
        for name in request.values
        if request.values.keys().isdisjoint(["_continue", "_addanother"])
    }
    for (request, name), text in product(places.values(), TEXTS):
        if request.method == "post" or len(quote_plus(text)) < 4000:  # gunicorn takes no more.
            yield request, name, text


def send(client, request):
    """Send it, agree to any question, and return the status."""
    if request.method == "get":
        joint = "&" if "?" in request.path else "?"
        answer = client.get(request.path + joint + urlencode(request.values))
    else:
        answer = client.post(request.path, request.values)
    html = answer.getvalue().decode(errors="replace")
    if 'name="confirmed"' in html:
        digest = next(v["confirmed"] for *_, v in Page("", html).requests() if "confirmed" in v)
        answer = client.post(request.path, request.values | {"confirmed": digest})
    return answer.status_code


def test_no_value_in_a_form_or_a_link_causes_a_server_error(world):
    clients = {role: signed_in(getattr(world, role, None)) for role in ROLES}
    sound = sound_requests(clients, Targets(world))
    assert {"seen", "tracks", "revoke", "page"} <= {name for each in sound for name in each.values}
    crashes, statuses = Crashes(), Counter()
    for request, name, text in some(spoilt_requests(sound), 400):
        client = clients[request.role]
        cookies = client.cookies.copy()
        with crashes.undoing((request.path, name, text[:30], [*request.values][-1])):
            statuses[send(client, request._replace(values=request.values | {name: text}))] += 1
        client.cookies = type(client.cookies)(cookies)
    assert not crashes, str(crashes)
    # Many have to get as far as being saved, and many as far as being checked.
    assert min(statuses[302], statuses[400]) > statuses.total() / 20 > statuses[403], statuses
