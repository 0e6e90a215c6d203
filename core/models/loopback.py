"""HTTP to this machine and nowhere else: no proxy, no redirect and no name look-up."""

import http.client
import ipaddress
import json
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from truthdeck.core.models.model import ModelError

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
    # A resolver may send any name elsewhere, even this one, so none is asked.
    if host == "localhost":
        return ("127.0.0.1", "::1")
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_loopback:
            return (host,)
    return ()


class Exchange:
    """One request, which another thread may break off."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._socket: socket.socket | None = None
        self.broken_off = False

    def break_off(self) -> None:
        self.broken_off = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def send(self, route: str, body: object, headers: dict[str, str]) -> tuple[int, Any]:
        """The status and the JSON of the reply, or its text. No body makes it a GET."""
        address = self._address
        connection = http.client.HTTPConnection(address.host, address.port)
        try:
            connection.sock = self._socket = self._connect()
            if self.broken_off:
                raise ConnectionAbortedError
            content = None if body is None else json.dumps(body).encode()
            headers = {"Content-Type": "application/json", **headers}
            connection.request("POST" if content else "GET", address.path + route, content, headers)
            with connection.getresponse() as response:
                status, reply = response.status, response.read(_REPLY_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise ModelError(f"{address.base} did not answer ({cause}); is it running?") from error
        finally:
            connection.close()
        if 300 <= status < 400:
            raise ModelError(
                f"{address.base} redirects, which is not followed; name the server itself"
            )
        try:
            return status, json.loads(reply)
        except (ValueError, RecursionError):
            return status, reply.decode(errors="replace")

    def _connect(self) -> socket.socket:
        address = self._address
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
