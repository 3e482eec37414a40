"""Events with people in them, all signed in."""

import io
import random
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.db import connection, transaction
from django.utils import timezone
from PIL import Image, ImageDraw

from benchmarks.portal.made_up import WORDS, description, dogfood_file
from evenhand.imports.dogfood import import_event
from events.accounts.sessions import SessionStore
from events.grants import sync_grants
from events.models import Event, Person, Role, Track, User
from judging.scoresheets.dogfood import read_dogfood
from judging.services.rounds import create_first_round
from submissions.models import Membership, Team


@transaction.atomic
def open_event(slug: str, teams: int) -> tuple[Event, dict[str, str]]:
    """An event that takes entries, and the session of each team's captain, by the team's id."""
    closing = timezone.now() + timedelta(days=1)
    event = Event.objects.create(
        slug=slug, name=slug, visibility="public", submissions_close=closing
    )
    Track.objects.create(event=event, name="General")
    create_first_round(event)
    names = [f"t{number}" for number in range(teams)]
    captains = [Person.objects.create(event=event, role=Role.PARTICIPANT, name=n) for n in names]
    for captain in captains:
        team = Team.objects.create(event=event, external_id=captain.name, name=captain.name)
        Membership.objects.create(team=team, person=captain, is_captain=True)
    return event, dict(zip(names, take_places(event, captains), strict=True))


def judged_event(slug: str, projects: int, first_texts: Sequence[str] = ()) -> Event:
    """Each project has a description and four reviews, which judges can still revise."""
    descriptions = [*first_texts, *map(description, range(len(first_texts), projects))]
    texts = {f"p{number}": {"description": text} for number, text in enumerate(descriptions)}
    file = read_dogfood(dogfood_file(slug, projects))
    return import_event(file, more_content=texts, visibility="public").event


@transaction.atomic
def take_places(event: Event, people: Iterable[Person]) -> list[str]:
    """Give each of them an account, and return their sessions."""
    sessions = []
    for person in people:
        person.user, session = signed_in(f"{event.slug}-{person.external_id}")
        person.save()
        sessions.append(session)
    sync_grants(event)
    return sessions


def signed_in(name: str) -> tuple[User, str]:
    user = User.objects.create(email=f"{name}@accounts.example", name=name, password="!")
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.save()
    return user, str(session.session_key)


def settle() -> None:
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # As a database in use would have done by now.


def screenshot(seed: int, width: int = 1920, height: int = 1080) -> bytes:
    """A PNG of panels and text."""
    chance = random.Random(seed)
    image = Image.linear_gradient("L").resize((width, height)).convert("RGB")
    draw = ImageDraw.Draw(image)
    for _panel in range(40):
        x, y = chance.randrange(width), chance.randrange(height)
        draw.rectangle((x, y, x + 300, y + 160), fill=tuple(chance.choices(range(256), k=3)))
    for y in range(0, height, 24):
        words = chance.choices(WORDS.split(), k=chance.randrange(25))
        draw.text((20, y), " ".join(words), font_size=18)
    return saved(image, "PNG")


def photos(count: int) -> list[bytes]:
    """JPEGs of 12 megapixels, about as large as a phone's. Only a trailing byte differs."""
    chance, image = random.Random(0), Image.new("RGB", (4, 3))
    for width, share in {8: 1, 40: 0.35, 200: 0.15, 1000: 0.08, 4032: 0.05}.items():
        size = width, width * 3 // 4
        noise = Image.frombytes("RGB", size, chance.randbytes(3 * size[0] * size[1]))
        image = Image.blend(image.resize(size), noise, share)
    photo = saved(image, "JPEG", quality=92)
    return [photo + bytes([number]) for number in range(count)]


def blank_webp(side: int) -> bytes:
    """A few bytes, whatever its size."""
    data = bytearray(saved(Image.new("RGB", (1, 1)), "WEBP", lossless=True))
    data[21:25] = ((side - 1) | (side - 1) << 14).to_bytes(4, "little")
    return bytes(data)


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
