"""The queues in which requests wait. Each has threads of its own, so none waits for another."""

import fcntl
from collections.abc import Callable
from typing import Any, NamedTuple

from django.conf import settings
from django.urls import Resolver404, resolve

from events.access import Permission
from events.web.api.permissions import Caller, allowed_by

SMALL_BODY, LARGE_BODY = 64 * 2**10, 2 * 2**20
# The routes whose writes hash a password, which is slow on purpose.
HASHING_ROUTES = {
    "account_change_password",
    "account_erase",
    "account_login",
    "account_reset_password_from_key",
    "account_set_password",
    "account_signup",
    "address",
    "api:account_erase",
    "api:address",
    "api:password",
    "api:password_reset",
    "api:second_factor",
    "api:sign_in",
    "api:sign_up",
    "second_factor",
}
STORED_FILE_ROUTES = {"image", "file", "api:file"}  # These may wait for a distant store.
# These wait for a provider, and share the pictures' threads so that judges never wait with them.
PROVIDER_ROUTES = {"provider", "github_callback", "google_callback", "openid_connect_callback"}
ONLY_ORGANIZERS = {(Permission.MANAGE,), (Caller.ORGANIZER,), (Caller.ADMIN,)}


class Lane(NamedTuple):
    name: str
    threads: int
    keeps_connection: bool = True  # To the database, which allows only so many.


READS, WRITES, UPLOADS = Lane("reads", 2), Lane("writes", 2), Lane("uploads", 2)
PICTURES, ORGANIZERS = Lane("pictures", 2), Lane("organizers", 2)
HEALTH = Lane("health", 1, keeps_connection=False)
PASSWORDS = Lane("passwords", 1, keeps_connection=False)
LARGE_UPLOADS = Lane("large uploads", 1, keeps_connection=False)
LANES = [READS, WRITES, PICTURES, ORGANIZERS, HEALTH, PASSWORDS, UPLOADS, LARGE_UPLOADS]


def lane_of(method: str, path: str, size: int) -> Lane:
    try:
        match = resolve(path)
    except Resolver404:  # Or a static file.
        return READS
    allowed = allowed_by(getattr(match.func, "cls", None), "GET" if method == "HEAD" else method)
    if match.app_name == "admin" or allowed in ONLY_ORGANIZERS:
        return ORGANIZERS  # Only they can ask for work on a whole event.
    if match.view_name in PROVIDER_ROUTES:
        return PICTURES
    if method in ("GET", "HEAD"):
        if match.view_name in STORED_FILE_ROUTES:
            return PICTURES
        return HEALTH if match.view_name == "healthz" else READS
    if match.view_name in HASHING_ROUTES:
        return PASSWORDS
    return WRITES if size <= SMALL_BODY else UPLOADS if size <= LARGE_BODY else LARGE_UPLOADS


def begin_in_turn(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    """Wrap a query, so that requests get SQLite's write lock in about the order that they ask.

    SQLite's waiters poll ever more slowly, and so lose to every newcomer. Here only one polls.
    """
    if sql != "BEGIN IMMEDIATE":
        return execute(sql, *arguments)
    with (settings.DATA_DIR / "writers.lock").open("a") as line:
        fcntl.flock(line, fcntl.LOCK_EX)
        return execute(sql, *arguments)
