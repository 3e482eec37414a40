"""The lightest client that will do, because it shares the processors with the server."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from ssl import SSLContext
from statistics import quantiles
from urllib.parse import urlencode

CSRF = "x" * 32
BOUNDARY = "a-boundary-that-no-picture-holds"
NO_ANSWER = 0
PATIENCE = 300
BLOCK = 2**17


@dataclass(frozen=True)
class Answer:
    status: int
    location: str = ""
    body: bytes = b""


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)
    reads: list[float] = field(default_factory=list)
    writes: list[float] = field(default_factory=list)
    # One request for each status, to say what went wrong.
    examples: dict[int, str] = field(default_factory=dict)

    def count(self, status: int, request: str) -> None:
        self.statuses[status] += 1
        self.examples.setdefault(status, request)

    def besides(self, *expected: int) -> list[str]:
        return [
            f"{count:,} requests got {status or 'no answer'}, such as {self.examples[status]}"
            for status, count in self.statuses.items()
            if status not in expected
        ]

    def waits(self) -> str:
        lines = []
        for name, seconds in {"Reads": self.reads, "Writes": self.writes}.items():
            if not seconds:
                continue
            cuts = quantiles(seconds, n=20)
            lines.append(
                f"{name}: {len(seconds):,}, median {cuts[9] * 1000:,.0f} ms, "
                f"p95 {cuts[18] * 1000:,.0f} ms, longest {max(seconds) * 1000:,.0f} ms."
            )
        return "\n".join(lines)


@dataclass
class Door:
    """Where browsers come in, and what they got there."""

    port: int
    tls: SSLContext | None = None
    tally: Tally = field(default_factory=Tally)


class Browser:
    """One signed-in person, on one kept connection."""

    def __init__(self, door: Door, session: str) -> None:
        self.door = door
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        host = f"127.0.0.1:{door.port}".removesuffix(":443")
        self.headers = (
            f"Host: {host}\r\nOrigin: {'https' if door.tls else 'http'}://{host}\r\n"
            f"Cookie: sessionid={session}; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}\r\n"
        )

    async def post(self, path: str, form: Mapping[str, object], headers: str = "") -> Answer:
        kind = "Content-Type: application/x-www-form-urlencoded\r\n"
        return await self.send("POST", path, urlencode(form).encode(), kind + headers)

    async def upload(self, path: str, form: Mapping[str, str], **files: list[bytes]) -> Answer:
        start = f"--{BOUNDARY}\r\nContent-Disposition: form-data; name="
        parts = [f'{start}"{name}"\r\n\r\n{text}\r\n'.encode() for name, text in form.items()]
        for name, contents in files.items():
            head = f'{start}"{name}"; filename="{name}"\r\n\r\n'.encode()
            parts += [part for content in contents for part in (head, content, b"\r\n")]
        parts.append(f"--{BOUNDARY}--\r\n".encode())
        kind = f"Content-Type: multipart/form-data; boundary={BOUNDARY}\r\n"
        return await self.send("POST", path, parts, kind)

    async def call(self, method: str, path: str, data: object = None, headers: str = "") -> Answer:
        body = b"" if data is None else json.dumps(data).encode()
        return await self.send(method, path, body, f"Content-Type: application/json\r\n{headers}")

    async def download_slowly(self, path: str, seconds: float) -> None:
        """Take the start of the answer, leave the rest waiting, and hang up."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.door.port)
        writer.write(f"GET {path} HTTP/1.1\r\n{self.headers}\r\n".encode())
        self.door.tally.count(int((await reader.readline()).split()[1]), f"GET {path}")
        await asyncio.sleep(seconds)
        writer.close()

    async def send(
        self, method: str, path: str, body: bytes | list[bytes] = b"", headers: str = ""
    ) -> Answer:
        first, *rest = [body] if isinstance(body, bytes) else body
        length = len(first) + sum(map(len, rest))
        head = f"{method} {path} HTTP/1.1\r\n{self.headers}{headers}Content-Length: {length}"
        tally, start = self.door.tally, time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE):
                answer = await self._exchange([f"{head}\r\n\r\n".encode() + first, *rest], method)
        except (OSError, EOFError):
            self.close()
            answer = Answer(NO_ANSWER)
        (tally.reads if method in ("GET", "HEAD") else tally.writes).append(
            time.monotonic() - start
        )
        tally.count(answer.status, f"{method} {path}")
        return answer

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def _exchange(self, request: list[bytes], method: str) -> Answer:
        if self.streams is None or self.streams[0].at_eof():
            self.close()
            self.streams = await asyncio.open_connection(
                "127.0.0.1", self.door.port, ssl=self.door.tls
            )
        reader, writer = self.streams
        for part in map(memoryview, request):
            # asyncio copies whatever the socket does not take at once.
            for offset in range(0, len(part), BLOCK):
                writer.write(part[offset : offset + BLOCK])
                await writer.drain()
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): text for name, _, text in (n.partition(": ") for n in lines)}
        body = bytearray()
        if method != "HEAD" and headers.get("transfer-encoding") == "chunked":
            while len(chunk := await reader.readexactly(await _chunk_size(reader) + 2)) > 2:
                body += chunk[:-2]
        elif method != "HEAD":
            body += await reader.readexactly(int(headers.get("content-length", 0)))
        if headers.get("connection") == "close":
            self.close()
        return Answer(int(first.split()[1]), headers.get("location", ""), bytes(body))


async def _chunk_size(reader: asyncio.StreamReader) -> int:
    return int(await reader.readuntil(b"\r\n"), 16)
