"""/console. Its hooks are the blueprint's own, so a call of the API runs none of them."""

from flask import Blueprint, Response, abort, g, request

from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.errors import DatabaseUnavailable, Refusal, SetupError
from briscola.features.console import service as moderators
from briscola.features.console.forms import Forged
from briscola.features.console.rendering import render, without_commands
from briscola.features.console.routes import actions, entrance, pages
from briscola.features.moderation.service.reach import NotFound

blueprint = Blueprint("console", __name__, url_prefix="/console")
for part in (entrance, pages, actions):
    blueprint.register_blueprint(part.blueprint)


@blueprint.before_request
def _let_in() -> Response | None:
    ticket().enter()
    g.session = request.cookies.get(entrance.COOKIE, "")
    is_open, g.moderator = moderators.visit(service(), "session", g.session)
    if not is_open:
        abort(404)
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise Forged
    if g.moderator:
        g.service = moderators.run_by(service(), g.moderator)
    elif request.blueprint != "console.entrance":
        return entrance.turned_away()
    return None


@blueprint.errorhandler(Forged)
def _forged(_error: Forged) -> Response:
    return _trouble(
        403, "Nothing was changed", "This form did not come from the console. Reload its page, and try again."
    )


@blueprint.errorhandler(NotFound)
def _not_found(error: NotFound) -> Response:
    return _trouble(404, "Not found", without_commands(str(error)))


@blueprint.errorhandler(SetupError)
def _refused(error: SetupError) -> Response:
    return _trouble(422, "That cannot be done", f"{without_commands(str(error))} Go back to try again.")


@blueprint.errorhandler(DatabaseUnavailable)
@blueprint.errorhandler(Refusal)
def _unavailable(error: Refusal | DatabaseUnavailable) -> Response:
    if isinstance(error, Refusal) and error.code != "unavailable":
        return _refused(SetupError(error.detail))
    return _trouble(503, "The service is busy", "It may or may not have been done. It is safe to try again.")


def _trouble(status: int, title: str, detail: str) -> Response:
    return render("trouble", status, title=title, detail=detail)
