"""A backup's file: pg_dump's custom format, written by pg_dump and turned back into SQL by pg_restore."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from psycopg.conninfo import make_conninfo

from briscola.config import Settings
from briscola.db.embedded import binaries
from briscola.db.migrate import VERSION_TABLE
from briscola.errors import SetupError

_MAGIC = b"PGDMP"
_FIRST_READER = {15: 16, 16: 17}  # the format's minor version -> the first PostgreSQL that reads it
_VERSION_ROW = re.compile(rb"^COPY (.+)\.%b .*\n(.+)\n\\\.$" % VERSION_TABLE.encode(), re.MULTILINE)


class Archive(NamedTuple):
    path: Path
    reader: Path
    schema: str  # quoted as SQL needs it
    version: str


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def write(
    settings: Settings, login: dict[str, str], server_major: int, tables: Iterable[str], out: IO[bytes]
) -> None:
    """One consistent snapshot of `tables`, for which no move waits."""
    program = binaries.locate_client(settings, "pg_dump", server_major)
    options = ["--format=custom", "--no-password", "--lock-wait-timeout=60s", "--encoding=UTF8"]
    with _passed_safely(login) as (conninfo, environment):
        done = subprocess.run(
            [program, *options, *(f"--table={table}" for table in tables), f"--dbname={conninfo}"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=subprocess.PIPE,
        )
    if done.returncode:
        raise SetupError(f"No backup was made, since pg_dump failed: {_complaint(done.stderr)}.")


def inspect(settings: Settings, path: Path) -> Archive:
    with path.open("rb") as file:
        head = file.read(len(_MAGIC) + 2)
    if head[:-2] != _MAGIC:
        raise SetupError("This file is not a backup: give one that `briscola backup` wrote, as it wrote it.")
    oldest = binaries.OLDEST_MAJOR if head[-1] < min(_FIRST_READER) else binaries.INSTALLED_MAJOR
    reader = binaries.locate_client(settings, "pg_restore", _FIRST_READER.get(head[-1], oldest))
    found = _VERSION_ROW.search(b"".join(_script(reader, path, "--data-only", f"--table={VERSION_TABLE}")))
    if found is None:
        raise SetupError("This file is a backup of some other database: it has none of the service's tables.")
    return Archive(path, reader, found[1].decode(), found[2].decode())


def script(archive: Archive) -> Iterator[bytes]:
    """The lines of SQL that rebuild it. At their end, raises SetupError if the file is damaged."""
    return _script(archive.reader, archive.path, "--no-owner", "--no-privileges", "--no-tablespaces")


def _script(reader: Path, path: Path, *options: str) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as errors:
        command = [str(reader), "--file=-", *options, str(path.absolute())]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        ) as process:
            assert process.stdout
            yield from (line for line in process.stdout if line.endswith(b"\n"))  # else it broke off there
        if process.returncode:
            errors.seek(0)
            raise SetupError(f"The backup is damaged, and nothing was restored: {_complaint(errors.read())}.")


@contextmanager
def _passed_safely(login: dict[str, str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The URL's secrets go by the environment and by a private file, since anyone can read a command line."""
    parts = dict(login)
    environment = os.environ | {"LC_ALL": "C", "PGCONNECT_TIMEOUT": "10"}
    if "password" in parts:
        environment["PGPASSWORD"] = parts.pop("password")
    with tempfile.NamedTemporaryFile("w") as service:
        if "sslpassword" in parts:  # which has no variable of its own
            print("[briscola]", f"sslpassword={parts.pop('sslpassword')}", sep="\n", file=service, flush=True)
            environment |= {"PGSERVICEFILE": service.name, "PGSERVICE": "briscola"}
        yield make_conninfo("", **parts), environment


def _complaint(stderr: bytes) -> str:
    said = re.search(r"error: (.*)", stderr.decode(errors="replace"))
    return " ".join(said[1].replace("ERROR:", "").split()).rstrip(".") if said else "it was killed"
