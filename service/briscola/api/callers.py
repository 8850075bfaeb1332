"""Whose turn a request uses. It queues before its token is checked, so this remembers what earlier checks found."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from briscola.api.proxies import address_in
from briscola.config import Networks

_REMEMBERED = 50_000


class Callers:
    """A token that has worked goes by its account. Any other caller goes by address.

    Many people can share an address. So when its last two new tokens were different accounts', the next ones have
    one turn each.
    """

    def __init__(self, proxies: Networks, has_a_turn: Callable[[str], bool]) -> None:
        self._proxies, self._has_a_turn = proxies, has_a_turn
        self._accounts: OrderedDict[int, str] = OrderedDict()  # by a hash of the credential
        # By address, the accounts of its last two new tokens.
        self._newcomers: OrderedDict[str, tuple[str, ...]] = OrderedDict()

    def of(self, environ: dict[str, Any]) -> str:
        if account := self._accounts.get(credential := _credential(environ)):
            return account
        address = address_in(environ, self._proxies)
        is_shared = len(set(self._newcomers.get(address, ()))) > 1
        return (
            str(credential) if credential and is_shared and not self._has_a_turn(str(credential)) else address
        )

    def learn(self, environ: dict[str, Any], account: str | None, status: int) -> None:
        """`account` is whom the request identified. Some routes check no token, and a 503 may come before the check."""
        if not (credential := _credential(environ)):
            return
        address, is_new = address_in(environ, self._proxies), credential not in self._accounts
        if account:
            _remember(self._accounts, credential, account)
            if is_new:
                _remember(self._newcomers, address, (*self._newcomers.get(address, ())[-1:], account))
        elif status == 401 or (is_new and status < 500):
            self._accounts.pop(credential, None)
            self._newcomers.pop(address, None)


def _credential(environ: dict[str, Any]) -> int:
    words = environ.get("HTTP_AUTHORIZATION", "").split()
    return hash((words[-1], environ.get("HTTP_BRISCOLA_PLAYER"))) if words else 0


def _remember(recent: OrderedDict[Any, Any], key: Any, value: Any) -> None:
    recent[key] = value
    if len(recent) > _REMEMBERED:
        recent.popitem(last=False)
