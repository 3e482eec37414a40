"""A Postfix that wants STARTTLS and a password. It cannot deliver, and holds what it takes."""

import os
import subprocess
from contextlib import contextmanager
from email import message_from_bytes, policy

from benchmarks.load.processes import free_port
from tests.ops.daemons import open_folder, require

USER, PASSWORD, SENDER = "portal@mx.example", "p@ss/word", "hello@hack.example"
MAIN = """
compatibility_level = 3.6
myhostname = mx.example
queue_directory = {home}/queue
data_directory = {home}/data
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
smtpd_peername_lookup = no
alias_maps =
mydestination =
default_transport = error
relay_domains = example.org
relay_recipient_maps = regexp:{{ {{/^(ada|judge[0-9]+)@/ ok}} }}
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = {home}/key.pem, {home}/certificate.pem
smtpd_sasl_auth_enable = yes
cyrus_sasl_config_path = {home}/sasl
smtpd_sender_login_maps = inline:{{ {sender}={user} }}
smtpd_sender_restrictions = reject_authenticated_sender_login_mismatch
smtpd_relay_restrictions = permit_sasl_authenticated, reject
smtpd_data_restrictions = check_client_access static:HOLD
in_flow_delay = 0
"""
MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
rewrite unix - - n - - trivial-rewrite
tlsmgr unix - - n - 1 tlsmgr
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
"""
SASL = "pwcheck_method: auxprop\nmech_list: PLAIN LOGIN\nsasldb_path: {home}/passwords\n"
CERTIFY = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes
    -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"""


class Postfix:
    def __init__(self, home):
        self.home, self.port, self.certificate = home, free_port(), home / "certificate.pem"

    def run(self, *command, **options):
        done = subprocess.run(command, cwd=self.home, check=True, stdout=subprocess.PIPE, **options)
        return done.stdout

    def take(self):
        """Remove and return the held messages, oldest first, each with its client's port."""
        held = sorted(
            (self.home / "queue/hold").iterdir(), key=lambda file: file.stat().st_mtime_ns
        )
        messages = []
        for file in held:
            text = self.run("postcat", "-c", self.home, "-hb", file)
            message = message_from_bytes(text, policy=policy.default)
            envelope = self.run("postcat", "-c", self.home, "-e", file)
            message.client_port = envelope.partition(b"log_client_port=")[2].split()[0]
            messages.append(message)
            file.unlink()
        return messages


@contextmanager
def running_postfix():
    require("postfix", "saslpasswd2")
    with open_folder() as home:
        postfix = Postfix(home)
        for folder in ("queue", "sasl"):
            (home / folder).mkdir()
        (home / "main.cf").write_text(MAIN.format(home=home, sender=SENDER, user=USER))
        (home / "master.cf").write_text(MASTER.format(port=postfix.port))
        (home / "sasl/smtpd.conf").write_text(SASL.format(home=home))
        for file in home.glob("*.cf"):
            os.utime(file, (0, 0))  # Postfix waits for a file that has only just changed.
        postfix.run(*CERTIFY.split())
        postfix.run("saslpasswd2", "-p", "-f", home / "passwords", USER, input=PASSWORD.encode())
        (home / "passwords").chmod(0o644)
        postfix.run("postfix", "-c", home, "start")
        try:
            yield postfix
        finally:
            postfix.run("postfix", "-c", home, "stop")
