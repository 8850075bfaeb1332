"""What a moderator reads. `g.service` is theirs: it logs in their name, and reaches only their app's users."""

from flask import Blueprint, Response, g, request

from briscola.api.load_shedding import ticket
from briscola.features.console.rendering import page_of, render
from briscola.features.console.routes.entrance import see_other
from briscola.features.moderation.service import cheating, games, groups, moderation, queue, searches, usage
from briscola.services import health

blueprint = Blueprint("pages", __name__)

_ROWS = 50
_GAMES_LISTED = 500
_GAMES_AUDITED = 5  # enough for a verdict, and a few seconds of thought


@blueprint.get("", strict_slashes=False)
def overview() -> Response:
    sees_all = g.moderator.app_id is None
    return render(
        "overview",
        open_reports=queue.count_open(g.service),
        days=usage.by_day(g.service),
        counted=usage.latest(g.service) if sees_all else None,
        overdue=health.overdue_seconds(g.service),
    )


@blueprint.get("/reports")
def reports() -> Response:
    closed, player_id = "closed" in request.args, request.args.get("player") or None
    found = queue.list_reports(g.service, closed, player_id, _ROWS + 1)
    return render(
        "reports", reports=found[:_ROWS], more=len(found) > _ROWS, closed=closed, player_id=player_id
    )


@blueprint.get("/reports/<report_id>")
def report(report_id: str) -> Response:
    return render("report", **queue.show(g.service, report_id)._asdict())


@blueprint.get("/search")
def search() -> Response:
    text, banned = request.args.get("q", "").strip(), "banned" in request.args
    found = moderation.find(g.service, text, None, banned, _ROWS + 1) if text or banned else []
    named = groups.find(g.service, text, _ROWS) if text and not banned else []
    if not (found or named) and (address := page_of(text)):
        return see_other(address)
    return render(
        "search", groups=named, text=text, banned=banned, players=found[:_ROWS], more=len(found) > _ROWS
    )


@blueprint.get("/players/<player_id>")
def player(player_id: str) -> Response:
    details = moderation.show(g.service, player_id)
    return render(
        "player",
        searching=searches.explain(g.service, player_id),
        groups=groups.of_player(g.service, player_id),
        **details._asdict(),
    )


@blueprint.get("/players/<player_id>/games")
def games_of_player(player_id: str) -> Response:
    found = cheating.list_games(g.service, player_id, None, False, _GAMES_LISTED)
    return render("games", games=found, player_id=player_id)


@blueprint.get("/players/<player_id>/audit")
def audit(player_id: str) -> Response:
    ticket().leave()  # thinking must not keep a place from a move
    return render(
        "audit", audit=cheating.audit_player(g.service, player_id, _GAMES_AUDITED), player_id=player_id
    )


@blueprint.get("/games/<game_id>")
def game(game_id: str) -> Response:
    return render("game", **games.show(g.service, game_id)._asdict())


@blueprint.get("/games/<game_id>/review/<int:seat>")
def review(game_id: str, seat: int) -> Response:
    summary, shown = games.review(g.service, game_id, seat)
    return render("review", game=summary, review=shown)


@blueprint.get("/groups/<group_id>")
def group(group_id: str) -> Response:
    return render("group", group=groups.show(g.service, group_id))


@blueprint.get("/log")
def log() -> Response:
    subject, before = request.args.get("subject"), request.args.get("before", type=int)
    entries = moderation.read_log(g.service, subject, _ROWS + 1, before and min(abs(before), 2**63 - 1))
    names = moderation.names_of(g.service, {it.subject_id for it in entries})
    return render("log", names=names, entries=entries[:_ROWS], more=len(entries) > _ROWS, subject=subject)
