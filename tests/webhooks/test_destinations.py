"""Only receivers that a test starts on loopback are ever connected to."""

import socket
import ssl
from datetime import UTC, datetime
from ipaddress import ip_address, ip_network
from threading import Event, Thread

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.webhooks import sending
from events.webhooks.addresses import is_allowed
from tests.world import API, Api

PRIVATE = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.8
    192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1
    64:ff9b::a00:1 2001::1 2002:a00:1:: fc00::1 fe80::1 fec0::1 ff0e::1"""


def send(url):
    return sending.send(url, message_id="msg_1", body="{}", secrets=["whsec_c2VjcmV0"])


def test_only_public_addresses_pass_the_check():
    assert [text for text in PRIVATE.split() if is_allowed(ip_address(text))] == []
    assert all(is_allowed(ip_address(a)) for a in ["93.184.0.1", "::ffff:93.184.0.1", "2a00::1"])


def test_the_operator_allows_one_network_and_no_more(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("10.1.0.0/16")]
    allowed = [text for text in PRIVATE.split() if is_allowed(ip_address(text))]
    assert allowed == ["10.1.2.3"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_by_default_however_it_is_spelt(receiver, settings, host):
    settings.WEBHOOK_NETWORKS = []
    outcome = send(receiver.url.replace("127.0.0.1", host))
    assert ("private" in outcome.error, receiver.requests) == (True, [])


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("http://127.0.0.1/", "private"),
        ("http://localhost/", "private"),
        ("https://[::1]/", "private"),
        ("https://me:secret@receiver.example/", "password"),
        ("ftp://receiver.example/", "whole address"),
        ("receiver.example", "whole address"),
        ("https://receiver.example:port/", "whole address"),
        ("https://[receiver.example/", "whole address"),
        ("https://receiver.example/a\r\nb: c", "whole address"),
    ],
)
def test_a_bad_address_is_refused_when_it_is_saved(world, url, complaint):
    answer = Api(world.organizer).post(f"{API}/webhooks", {"url": url}).json()
    assert complaint in answer["errors"]["url"][0]


def test_a_redirect_is_a_failure_and_a_proxy_is_ignored(receiver, listen, monkeypatch):
    elsewhere = listen()
    monkeypatch.setenv("http_proxy", elsewhere.url)
    receiver.status, receiver.extra = 307, {"Location": elsewhere.url}
    outcome = send(receiver.url)
    assert (outcome.status, outcome.succeeded, elsewhere.requests) == (307, False, [])


def test_an_answer_that_trickles_is_cut_off(listen, monkeypatch):
    monkeypatch.setattr(sending, "TIME_LIMIT", 0.2)
    over = Event()

    def trickle(server):
        with server.accept()[0] as connection:
            while not over.wait(0.01):
                try:
                    connection.send(b"H")
                except OSError:
                    return

    with socket.create_server(("127.0.0.1", 0)) as server:
        Thread(target=trickle, args=[server]).start()
        outcome = send(f"http://127.0.0.1:{server.getsockname()[1]}/")
        over.set()
    assert outcome.error.startswith("No answer within")


def test_https_needs_a_trusted_certificate_for_the_name(listen, tmp_path, monkeypatch):
    pem = self_signed(tmp_path / "localhost.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    def secure(receiver):
        receiver.socket = context.wrap_socket(receiver.socket, server_side=True)

    port = listen(secure).server_port
    assert "not trusted" in send(f"https://localhost:{port}/").error
    monkeypatch.setattr(sending, "_tls", lambda: ssl.create_default_context(cafile=pem))
    assert send(f"https://localhost:{port}/").succeeded
    assert "not trusted" in send(f"https://127.0.0.1:{port}/").error


def self_signed(path):
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=localhost")
    years = [datetime(year, 1, 1, tzinfo=UTC) for year in (2000, 2199)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, None)
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(private + certificate.public_bytes(pem))
    return path
