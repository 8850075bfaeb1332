from collections.abc import Iterator, Sequence

from flask import Response, current_app

from briscola.api.auth import credential
from briscola.api.blueprint import Blueprint
from briscola.api.downloads import download
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.long_poll import credential_for_later
from briscola.api.schemas.account_export import example_of, schema_of
from briscola.api.schemas.accounts import Account
from briscola.db.queries.account_export import Section
from briscola.services.accounts import exporting

_ACCOUNT = Account()


def create_blueprint(sections: Sequence[Section]) -> Blueprint:
    """The reply's schema follows the features that are listed."""
    blp = Blueprint("account_export", __name__, tag="accounts")
    respond = blp.response(
        200, schema_of(sections), description="One JSON document.", example=example_of(sections)
    )
    view = blp.authenticated()(blp.errors("insufficient_scope", "rate_limited")(respond(export_account)))
    blp.get("/v1/me/export")(view)
    return blp


def export_account() -> Response:
    """Export your account

    Everything that is kept about you, apart from the games' records, which `GET /v1/records` gives. It has
    no secrets, and nothing that is another player's: their messages, or whether they have blocked or reported
    you. Items are as they are stored, so their fields may change. If anything fails midway the connection is cut.
    It also works for a banned player.
    """
    account = _ACCOUNT.dump(exporting.start(service(), credential()))
    briscola, later, place, dumps = service(), credential_for_later(), ticket(), current_app.json.dumps
    assert later

    def parts() -> Iterator[str]:
        yield '{"account":' + dumps(account)
        for section in briscola.plugins.export_sections:
            yield f',\n"{section.name}":['
            pages, separator = exporting.pages(briscola, later, section), ""
            while True:
                with place.inside():
                    rows = next(pages, None)
                if not rows:
                    break
                yield separator + ",".join(map(dumps, rows))
                separator = ","
            yield "]"
        yield "}\n"

    return download(parts(), "application/json")
