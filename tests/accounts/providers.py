"""Providers on loopback: an OpenID one built on Authlib, and stand-ins for GitHub and Google."""

from contextlib import contextmanager
from threading import Thread

import oidc_provider_mock
import pytest
import requests
from flask import Flask, jsonify
from werkzeug.serving import make_server

CLIENT = {"client_id": "portal", "client_secret": "swordfish"}


@contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def openid_provider(callback=None):
    """Yields the portal's settings for it. Given a callback, it checks that and the secret."""
    app = oidc_provider_mock.app(require_client_registration=bool(callback))
    with pytest.MonkeyPatch.context() as patch, served(app) as url:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        client = CLIENT
        if callback:
            client = requests.post(
                f"{url}/oauth2/clients", json={"redirect_uris": [callback]}
            ).json()
        yield {"name": "Campus", "url": url, **{part: client[part] for part in CLIENT}}


def answering(**answers):
    """Serves each answer at its name."""
    app = Flask(__name__)
    app.route("/<name>", methods=["GET", "POST"])(lambda name: jsonify(answers[name]))
    return served(app)
