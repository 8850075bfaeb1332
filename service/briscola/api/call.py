"""One request, as a route sees it: checked input, and the ways to reply."""

import hashlib
import ipaddress
import re
import socket
from collections.abc import Mapping
from typing import Any

import orjson
from flask import Response

from briscola.api import cursors
from briscola.api.gate import Gate, Ticket, caller_of
from briscola.api.hub import Hub
from briscola.api.parsing import read_header
from briscola.api.replies import NO_STORE, Final
from briscola.games import access
from briscola.games.errors import unauthenticated
from briscola.games.pages import Page
from briscola.games.service import Service
from briscola.games.views import Json
from briscola.store.callers import Credential

MAX_APP_USER = 200
MAX_IDEMPOTENCY_KEY = 255

_NOTHING: Mapping[str, Any] = {}


class Call:
    __slots__ = ("body", "environ", "hub", "id", "maybe", "query", "raw_body", "route", "service", "ticket")

    def __init__(self, service: Service, hub: Hub, gate: Gate, environ: dict[str, Any], id: str) -> None:
        self.service, self.hub, self.environ, self.id = service, hub, environ, id
        authorization, app_user = environ.get("HTTP_AUTHORIZATION"), environ.get("HTTP_BRISCOLA_PLAYER")
        self.ticket = Ticket(gate, caller_of(authorization, app_user, "" if authorization else self.address))
        self.route = "other"  # the route's pattern: a real path can hold anything, so it is never logged
        self.raw_body = b""
        self.maybe: Credential | None = None  # the credential, if one was sent
        self.query = self.body = _NOTHING

    def read_credential(self) -> None:
        header = self.environ.get("HTTP_AUTHORIZATION")
        app_user = read_header(access.APP_USER_HEADER, self.environ.get("HTTP_BRISCOLA_PLAYER"), MAX_APP_USER)
        if header is None and app_user is None:
            return
        words = (header or "").split()
        if len(words) != 2 or words[0].lower() != "bearer":
            raise unauthenticated()
        self.maybe = access.credential_of(words[1], app_user)

    @property
    def credential(self) -> Credential:
        if self.maybe is None:
            raise unauthenticated()
        return self.maybe

    @property
    def idempotency_key(self) -> str | None:
        raw = self.environ.get("HTTP_IDEMPOTENCY_KEY")
        if raw and (quoted := re.fullmatch(r'\s*"(.*)"\s*', raw)):
            raw = re.sub(r'\\(["\\])', r"\1", quoted[1])
        return read_header("Idempotency-Key", raw, MAX_IDEMPOTENCY_KEY)

    @property
    def client(self) -> socket.socket | None:
        return self.environ.get("gunicorn.socket")

    @property
    def address(self) -> str:
        """The nearest hop that is not a trusted proxy. An IPv6 customer has a whole /64."""
        hops = [*self.environ.get("HTTP_X_FORWARDED_FOR", "").split(","), self.environ.get("REMOTE_ADDR", "")]
        nearest = "unknown"
        for hop in reversed(hops):
            if (address := _address(hop)) is None:
                break
            nearest = str(
                address if address.version == 4 else ipaddress.ip_network((address, 64), strict=False)
            )
            if not self._is_proxy(address):
                break
        return nearest

    @property
    def base_url(self) -> str:
        if url := self.service.settings.public_url:
            return url.rstrip("/")
        environ = self.environ
        host = environ.get("HTTP_HOST", "")
        if not re.fullmatch(r"[\w.:\[\]-]{1,260}", host, re.ASCII):
            host = f"{environ['SERVER_NAME']}:{environ['SERVER_PORT']}"
        proxied = self._is_proxy(_address(environ.get("REMOTE_ADDR", "")))
        return (
            f"{'https' if proxied and environ.get('HTTP_X_FORWARDED_PROTO') == 'https' else 'http'}://{host}"
        )

    def cursor(self, kind: str, *types: type) -> Any:
        return cursors.read(kind, self.query.get("cursor"), *types)

    def with_link(self, game: Json) -> Json:
        """Only the edge knows the address at which the caller reaches the service."""
        if invite := game.get("invite"):
            invite["url"] = f"{self.base_url}/#/join/{invite['code']}"
        return game

    def reply(self, body: Json, status: int = 200, *headers: tuple[str, str]) -> Response:
        return Final(status, [NO_STORE, *headers], self._encode(body))

    def reply_page(self, kind: str, page: Page) -> Response:
        items = [self.with_link(item) for item in page.items]
        return self.reply({"items": items, "next": page.next and cursors.write(kind, page.next)})

    def reply_unless_known(self, body: Json) -> Response:
        """The tag is a hash of the view itself, so it follows renames and tells nothing that the view does not."""
        content = self._encode(body)
        tag = f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
        headers = [
            ("ETag", tag),
            ("Cache-Control", "private, no-cache"),
            ("Vary", "Authorization, Briscola-Player"),
        ]
        known = self.environ.get("HTTP_IF_NONE_MATCH", "")
        if tag in known or known.strip() in ("*", tag.strip('"')):
            return Final(304, headers)
        return Final(200, headers, content)

    def reply_nothing(self) -> Response:
        return Final(204, [NO_STORE])

    def _encode(self, body: Json) -> bytes:
        return orjson.dumps(self.with_link(body), option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)

    def _is_proxy(self, address: ipaddress.IPv4Address | ipaddress.IPv6Address | None) -> bool:
        return address is not None and any(
            address in proxies for proxies in self.service.settings.trusted_proxies
        )


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    bare = re.sub(r"^\[(.*)\](:\d+)?$|^([\d.]+):\d+$", r"\1\3", text.strip())  # some proxies add the port
    try:
        address = ipaddress.ip_address(bare.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
