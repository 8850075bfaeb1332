"""Posting one signed delivery.

It writes the request itself because it must connect to the very address that it has checked, follow no
redirect or proxy setting, and read only a bounded reply.
"""

import base64
import hmac
import re
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import gevent

from briscola.config import Settings
from briscola.games.addresses import Target, check_address, read_url
from briscola.games.webhooks import SECRET_PREFIX

Resolver = Callable[..., Sequence[tuple[Any, ...]]]

MAX_REPLY_BYTES = 16 * 1024
_FINAL_STATUS = re.compile(rb"(?:^|\r\n\r\n)HTTP/1\.[01] ([2-5][0-9][0-9])")


class Attempt(NamedTuple):
    status: int | None
    error: str | None  # for the webhook's owner; None when delivered


def send(
    settings: Settings, url: str, secret: str, message_id: str, body: str, resolve: Resolver | None = None
) -> Attempt:
    seconds = settings.webhook_timeout_seconds
    try:
        with gevent.Timeout(seconds):  # not as an OSError, which `_connect` takes for one address failing
            target = read_url(url, settings.webhook_allow_private)
            found = (resolve or socket.getaddrinfo)(target.host, target.port, type=socket.SOCK_STREAM)
            addresses = [entry[4][0] for entry in found]
            if not settings.webhook_allow_private:
                for address in addresses:
                    check_address(address)
            with _connect(target, addresses, seconds) as connection:
                connection.sendall(_request(target, secret, message_id, body.encode()))
                status = _read_status(connection)
    except (gevent.Timeout, TimeoutError):
        return Attempt(None, f"The receiver did not answer within {seconds:g} seconds.")
    except socket.gaierror:
        return Attempt(None, "The host's name could not be resolved.")
    except ssl.SSLError as error:
        return Attempt(None, f"TLS failed: {getattr(error, 'verify_message', None) or error.reason}.")
    except OSError as error:
        return Attempt(None, f"The connection failed: {error.strerror}.")
    except ValueError as error:
        return Attempt(None, str(error))
    if status < 300:
        return Attempt(status, None)
    return Attempt(
        status, f"The receiver answered {status}" + (": redirects are not followed." if status < 400 else ".")
    )


def _connect(target: Target, addresses: list[str], seconds: float) -> socket.socket:
    failure = OSError(0, "the name has no address")
    for address in addresses:
        try:
            connection = socket.create_connection((address, target.port), seconds / min(len(addresses), 3))
        except OSError as error:
            failure = error
            continue
        connection.settimeout(seconds)
        return _tls().wrap_socket(connection, server_hostname=target.host) if target.tls else connection
    raise failure


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _request(target: Target, secret: str, message_id: str, body: bytes) -> bytes:
    timestamp = int(time.time())
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = base64.b64encode(
        hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    ).decode()
    host = f"[{target.host}]" if ":" in target.host else target.host
    port = "" if target.port == (443 if target.tls else 80) else f":{target.port}"
    lines = (
        f"POST {target.path} HTTP/1.1",
        f"Host: {host}{port}",
        "User-Agent: briscola-webhooks",
        "Content-Type: application/json",
        f"Content-Length: {len(body)}",
        "Connection: close",
        f"webhook-id: {message_id}",
        f"webhook-timestamp: {timestamp}",
        f"webhook-signature: v1,{signature}",
    )
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + body


def _read_status(connection: socket.socket) -> int:
    reply = b""
    while not (status := _FINAL_STATUS.search(reply)):
        more = connection.recv(MAX_REPLY_BYTES - len(reply)) if len(reply) < MAX_REPLY_BYTES else b""
        if not more:
            raise ValueError("The receiver did not answer in HTTP/1.1.")
        reply += more
    # Let a short reply finish, so that the receiver does not log a broken connection.
    connection.settimeout(0.1)
    with suppress(OSError), gevent.Timeout(0.2, TimeoutError):
        while len(reply) < MAX_REPLY_BYTES and (more := connection.recv(MAX_REPLY_BYTES - len(reply))):
            reply += more
    return int(status[1])
