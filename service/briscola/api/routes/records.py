from collections.abc import Iterator

import orjson
from flask import Response, current_app

from briscola.api.auth import credential, optional_credential
from briscola.api.blueprint import GAME_ID
from briscola.api.downloads import download
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.long_poll import credential_for_later
from briscola.api.routes.games import blp
from briscola.api.schemas import examples
from briscola.api.schemas.game import GameRecord
from briscola.api.schemas.requests import RecordsQuery
from briscola.models import Json
from briscola.services.games import records

_RECORD = GameRecord()


@blp.get("/v1/games/<id>/record", parameters=GAME_ID)
@blp.authenticated(optional=True)
@blp.errors("not_finished")
@blp.response(200, GameRecord, description="The whole game.")
def get_record(id: str) -> Json:
    """Read a finished game in full

    Every deck and move, with the secret and the salt: enough to replay the game and to check its
    shuffle, as `briscola verify` does.
    """
    return records.read_record(service(), optional_credential(), id)


@blp.get("/v1/records")
@blp.authenticated()
@blp.arguments(RecordsQuery, location="query")
@blp.response(
    200,
    {"type": "string"},
    content_type="application/x-ndjson",
    description="One `GameRecord` on each line.",
    example=orjson.dumps(examples.RECORD).decode() + "\n",
)
def export_records(query: Json) -> Response:
    """Export all of your finished games

    In the order in which they became final; for an app's key alone, all of its users'. If anything fails midway the
    connection is cut, so an export that ends cleanly is whole. Resume with `since`, which misses none.
    """
    start = records.start_export(service(), credential(), query.get("since"))
    briscola, later, place, dumps = service(), credential_for_later(), ticket(), current_app.json.dumps
    assert later

    def lines() -> Iterator[str]:
        left: records.Export | None = start
        while left:
            with place.inside():
                found, left = records.read_records(briscola, later, left)
            yield "".join(dumps(_RECORD.dump(record)) + "\n" for record in found)

    return download(lines(), "application/x-ndjson")
