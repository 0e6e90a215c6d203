"""An HTTP client that reaches only this machine: no proxy, no redirect and no DNS look-up.

It uses `http.client`, because a cancel must end a wait from another thread. Closing an httpx client
does not: the blocked read lasted until its time-out. Shutting down our own socket ends it at once.
"""

import http.client
import ipaddress
import json
import os
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from truthdeck.core.models.model import Cancelled, ModelError
from truthdeck.core.text import one_line

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 600
_REPLY_BYTES = 8_000_000


@dataclass(frozen=True)
class Address:
    base: str
    """As it is shown: `http://localhost:11434/v1`."""
    host: str
    ips: tuple[str, ...]
    port: int
    path: str
    secure: bool
    model: str
    """What follows `#`."""


def parse_address(spec: str) -> Address:
    """Raises ModelError for any address that is not loopback, with nothing sent anywhere."""
    try:
        url = urlsplit(spec)
        host, port = url.hostname or "", url.port
    except ValueError as error:
        raise ModelError(f"{spec} is not an address: {error}") from None
    if url.scheme not in ("http", "https"):
        raise ModelError(f"{spec} is not a server's address, which starts with http://")
    if not (ips := _loopback_ips(host)):
        raise ModelError(
            f"{host or spec} is not a loopback address, and your data stays on this machine; "
            "use a server on localhost, 127.0.0.1 or [::1]"
        )
    if url.username is not None or url.query:
        raise ModelError("an address takes no user or query; put a key in TRUTHDECK_API_KEY")
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    secure = url.scheme == "https"
    base = f"{url.scheme}://{url.netloc}{path}"
    return Address(
        base, host, ips, port or (443 if secure else 80), path, secure, unquote(url.fragment)
    )


def _loopback_ips(host: str) -> tuple[str, ...]:
    # DNS could resolve any name to another machine, even this one, so it is never asked.
    if host == "localhost":
        return ("127.0.0.1", "::1")
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_loopback:
            return (host,)
    return ()


class Client:
    """Sends JSON to one server. Another thread may cancel the request under way."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.cancelled = False
        """Once set, every request raises Cancelled until the caller clears it."""
        self._socket: socket.socket | None = None

    def cancel(self) -> None:
        self.cancelled = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def send(self, path: str, body: object = None) -> tuple[int, Any]:
        """GET, or POST a body. Returns the status, and the reply's JSON or else its text."""
        base = self.address.base
        try:
            status, content = self._request(path, body)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise ModelError(f"{base} did not answer ({cause}); is it running?") from error
        finally:
            if self.cancelled:
                raise Cancelled
        try:
            return status, json.loads(content)
        except (ValueError, RecursionError):
            return status, content.decode(errors="replace")

    def raise_for_status(self, status: int, reply: Any) -> None:
        """Raise ModelError for a status that no other request would change."""
        base = self.address.base
        if 300 <= status < 400:
            raise ModelError(f"{base} redirects, which is not followed; name the server itself")
        if status in (401, 403):
            raise ModelError(f"{base} wants a key; set TRUTHDECK_API_KEY")
        if status == 503:
            raise ModelError(f"{base} is not ready: {error_message(reply)}")

    def _request(self, path: str, body: object) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("TRUTHDECK_API_KEY"):
            headers["Authorization"] = f"Bearer {key}"
        content = None if body is None else json.dumps(body).encode()
        connection = http.client.HTTPConnection(self.address.host, self.address.port)
        try:
            connection.sock = self._socket = self._connect()
            if self.cancelled:
                raise Cancelled
            connection.request("POST" if content else "GET", path, content, headers)
            with connection.getresponse() as response:
                return response.status, response.read(_REPLY_BYTES)
        finally:
            connection.close()

    def _connect(self) -> socket.socket:
        address = self.address
        failures = []
        for ip in address.ips:
            try:
                opened = socket.create_connection((ip, address.port), _CONNECT_SECONDS)
            except OSError as error:
                failures.append(error)
                continue
            opened.settimeout(_REPLY_SECONDS)
            if not address.secure:
                return opened
            return ssl.create_default_context().wrap_socket(opened, server_hostname=address.host)
        raise failures[0]


def error_message(reply: Any) -> str:
    """The message in a server's error reply."""
    for key in ("error", "message"):
        if isinstance(reply, dict):
            reply = reply.get(key, reply)
    return one_line(str(reply))[:200]
