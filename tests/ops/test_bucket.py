"""Uploads to a store that, like several real ones, knows none of Amazon's newer checksums."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from botocore.exceptions import ClientError
from django.core.files.base import ContentFile

from evenhand.core.bucket import BucketStorage
from evenhand.core.outages import find_outage


class Store(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body, files = self.rfile.read(int(self.headers["Content-Length"] or 0)), self.server.files
        if "checksum" in str(self.headers).lower():
            return self.send(400, b"<Error><Code>InvalidArgument</Code></Error>")
        if "Credential=key/" not in self.headers["Authorization"]:
            return self.send(403, b"<Error><Code>InvalidAccessKeyId</Code></Error>")
        if self.command == "PUT":
            files[self.path] = body
            return self.send(200, b"")
        if self.command == "DELETE":
            del files[self.path]
            return self.send(204, b"")
        return self.send(200, files[self.path]) if self.path in files else self.send(404, b"")

    do_GET = do_HEAD = do_PUT = do_DELETE = answer

    def send(self, status, content):
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)


@pytest.fixture
def bucket(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), Store) as server:
        server.files = {}
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield lambda access_key: BucketStorage(
            bucket_name="uploads",
            endpoint_url=f"http://127.0.0.1:{server.server_port}",
            access_key=access_key,
            secret_key="secret",
            region_name="us-east-1",
        )
        server.shutdown()


def test_a_file_is_stored_read_and_removed_without_checksums(bucket):
    storage = bucket("key")
    name = storage.save("a/b.webp", ContentFile(b"pixels"))
    with storage.open(name) as file:
        assert file.read() == b"pixels"
    storage.delete(name)
    with pytest.raises(FileNotFoundError) as missing:
        storage.open(name)
    assert find_outage(missing.value) is None


def test_a_store_that_refuses_the_credentials_is_an_outage(bucket):
    with pytest.raises(ClientError) as refused:
        bucket("revoked").save("a/b.webp", ContentFile(b"pixels"))
    assert find_outage(refused.value) is refused.value
