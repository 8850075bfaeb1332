"""Reading a database URL. No message from here quotes any of it that could be part of the password."""

import os
import re
import ssl

import psycopg
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict

from briscola.errors import SetupError

_KNOWN = {option.keyword.decode() for option in pq.Conninfo.parse(b"")}
_ENCODE = "write @ as %40, / as %2F, ? as %3F, % as %25 and a space as %20"
_SET_SCHEMA = "ALTER ROLE name SET search_path = schema does that"  # PgBouncer refuses it in `options`
_INSTEAD = {
    "pgbouncer": "a pooler is recognised without it",
    "connection_limit": "BRISCOLA_POOL_SIZE does that",
    "schema": _SET_SCHEMA,
    "currentSchema": _SET_SCHEMA,
    "ssl": "sslmode does that",
    "sslaccept": "sslmode does that",
}


def driver_url(url: str) -> str:
    """The URL as libpq reads it."""
    rest, found = re.subn(r"(?i)^postgres(ql)?(\+psycopg)?://", "", url)
    if not found:
        raise SetupError(
            "The database URL must start with postgres://, postgresql:// or postgresql+psycopg://."
        )
    # libpq ends the password at the first @ or /, and would then quote the rest of it as a host or a database.
    address, _, query = re.sub(r"^[^@/]*@", "", rest).partition("?")
    if "@" in address or any("@" in it and it.partition("=")[0] not in _KNOWN for it in query.split("&")):
        raise SetupError(f"The database URL has a special character in its user or password: {_ENCODE}.")
    try:
        conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.Error, UnicodeError):
        raise SetupError(
            _unknown_parameter(query) or f"The database URL cannot be read: {_ENCODE}."
        ) from None
    return f"postgresql://{rest}"


def parameters(url: str) -> dict[str, str]:
    """For the driver, and for PostgreSQL's own programs."""
    found = {name: str(value) for name, value in conninfo_to_dict(driver_url(url)).items()}
    if has_several_hosts(found) and "PGTARGETSESSIONATTRS" not in os.environ:
        found.setdefault("target_session_attrs", "primary")
    if found.get("sslrootcert", os.environ.get("PGSSLROOTCERT")) == "system":
        found |= _system_certificates(found.get("sslmode", os.environ.get("PGSSLMODE", "verify-full")))
    return found


def with_address(found: dict[str, str], host: str, port: int) -> dict[str, str]:
    """The same login, on another server."""
    return {name: it for name, it in found.items() if name != "hostaddr"} | {"host": host, "port": str(port)}


def has_several_hosts(found: dict[str, str]) -> bool:
    return "," in found.get("host", "")


def _unknown_parameter(query: str) -> str | None:
    for name, value in re.findall(r"(?:^|&)([\w-]{1,40})=([^&]*)", query):
        if name.endswith("password"):
            return None  # what follows may be the rest of it
        if name not in _KNOWN and (name, value) != ("ssl", "true"):
            reason = _INSTEAD.get(name, "it is meant for another driver")
            return (
                f"The database URL has the parameter {name!r}, which PostgreSQL lacks: remove it ({reason})."
            )
    return None


def _system_certificates(sslmode: str) -> dict[str, str]:
    """The driver brings its own OpenSSL, which does not know where this system keeps them. Python's does."""
    if sslmode != "verify-full":
        raise SetupError("The database URL has sslrootcert=system, which needs sslmode=verify-full.")
    if not (bundle := ssl.get_default_verify_paths().cafile):
        raise SetupError(
            "sslrootcert=system finds no certificates on this machine: set SSL_CERT_FILE to a file of them."
        )
    return {"sslrootcert": bundle, "sslmode": sslmode}
