"""Two instances on one PostgreSQL and one bucket, behind the guide's nginx. One is lost midway."""

import os
import ssl
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.load.browser import Door
from benchmarks.load.installation import ROOT, Installation
from benchmarks.load.processes import Service, listens, wait_until
from benchmarks.load.writers import Writers
from events.mail.models import OutgoingMail
from tests.accounts.smtp import smtp_server

PORTS = [8081, 8082]


def run(site: Installation, *, seconds: int) -> list[str]:
    certificate = _start_nginx(site)
    os.environ |= {
        "EVENHAND_URL": "https://127.0.0.1",
        "EVENHAND_PROXY_COUNT": "1",
        "SSL_CERT_FILE": str(certificate),
    }
    mailbox = site.stack.enter_context(smtp_server(site.mail_port)).received
    writers = Writers(Door(443, ssl.create_default_context(cafile=certificate)))
    # Nothing is shared on disk.
    first, _second = (site.serve(p, EVENHAND_DATA_DIR=str(site.home / str(p))) for p in PORTS)
    with writers.at_work():
        writers.wait_for_progress("the first writes")
        time.sleep(seconds / 2)
        first.kill()
        print(f"Acknowledged when one instance was killed: {writers}.")
        time.sleep(seconds / 2)
        writers.wait_for_progress("the other instance to carry on")
    wait_until(lambda: not OutgoingMail.objects.exists(), "the last mail")
    print(f"Acknowledged in all: {writers}.")
    print(f"Sent again after a 503: {writers.door.tally.statuses[503]}.\n", flush=True)
    faults = writers.faults(list(mailbox.queue))
    faults += [f"{path} is on an instance's disk." for path in site.home.glob("**/*.webp")]
    backup = str(site.home / "backup.zip")
    for command in [["doctor"], ["check", "--deploy", "--fail-level=WARNING"], ["backup", backup]]:
        if subprocess.run([sys.executable, ROOT / "manage.py", *command]).returncode:
            faults.append(f"`{command[0]}` failed.")
    return faults


def _start_nginx(site: Installation) -> Path:
    certificate = site.home / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    make += [
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        "key.pem",
        "-out",
        certificate.name,
    ]
    subprocess.run(make, cwd=site.home, check=True, capture_output=True)
    guide = (ROOT / "docs/production/nginx.conf").read_text()
    [upstream] = [line for line in guide.splitlines(keepends=True) if ":8080" in line]
    servers = (
        guide.replace(upstream, "".join(upstream.replace("8080", str(port)) for port in PORTS))
        .replace("judging.example.org", "127.0.0.1")
        .replace("/etc/ssl/evenhand", str(site.home))
    )
    folders = "".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (site.home / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ {folders}\n{servers} }}"
    )
    nginx = Service(
        ["nginx", "-p", site.home, "-c", "nginx.conf", "-e", "stderr"],
        log=site.log,
        ready=lambda: listens(443),
    )
    site.stack.enter_context(nginx)
    return certificate
