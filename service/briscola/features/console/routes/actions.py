"""What a moderator does. Each reads its form, calls the use case of the command with that name, and goes back."""

from flask import Blueprint, Response, g, request

from briscola.api.load_shedding import ticket
from briscola.features.console import forms
from briscola.features.console.rendering import page_of, path
from briscola.features.console.routes.entrance import see_other
from briscola.features.moderation.service import cheating, games, groups, moderation, queue

blueprint = Blueprint("actions", __name__)


def _back(subject_id: str, done: str) -> Response:
    """To the report on whose page the form was, or else to its subject's."""
    return see_other(
        page_of(request.form.get("back", ""), done=done) or page_of(subject_id, done=done) or path()
    )


@blueprint.post("/players/<player_id>/rename")
def rename(player_id: str) -> Response:
    moderation.rename(g.service, player_id, forms.read(forms.Rename).name.data)
    return _back(player_id, "rename")


@blueprint.post("/players/<player_id>/unlock-name")
def unlock_name(player_id: str) -> Response:
    forms.read(forms.Action)
    moderation.unlock_name(g.service, player_id)
    return _back(player_id, "unlock-name")


@blueprint.post("/players/<player_id>/ban")
def ban(player_id: str) -> Response:
    form = forms.read(forms.Ban)
    moderation.ban(g.service, player_id, form.reason.data, forms.BAN_SPANS[form.span.data])
    return _back(player_id, "ban")


@blueprint.post("/players/<player_id>/unban")
def unban(player_id: str) -> Response:
    forms.read(forms.Action)
    moderation.unban(g.service, player_id)
    return _back(player_id, "unban")


@blueprint.post("/players/<player_id>/revoke")
def revoke(player_id: str) -> Response:
    form = forms.read(forms.Revoke)
    token_id = None if form.token_id.data == "all" else form.token_id.data
    moderation.revoke(g.service, player_id, token_id, form.keep_code.data)
    return _back(player_id, "revoke")


@blueprint.post("/players/<player_id>/export")
def export(player_id: str) -> Response:
    forms.read(forms.Action)
    response = Response(moderation.export(g.service, player_id), mimetype="application/json")
    response.headers.set("Content-Disposition", "attachment", filename=f"{player_id}.json")
    return response


@blueprint.post("/players/<player_id>/erase")
def erase(player_id: str) -> Response:
    forms.read(forms.Confirmed)
    moderation.erase(g.service, player_id)
    return see_other(path("log", subject=player_id, done="erase"))


@blueprint.post("/players/<player_id>/void")
def void_all(player_id: str) -> Response:
    forms.read(forms.Confirmed)
    ticket().leave()  # rating every game again must not keep a place from a move
    cheating.void_games_of(g.service, player_id, None)
    return _back(player_id, "void")


@blueprint.post("/games/<game_id>/void")
def void(game_id: str) -> Response:
    forms.read(forms.Confirmed)
    ticket().leave()
    cheating.void(g.service, [game_id])
    return _back(game_id, "void")


@blueprint.post("/games/<game_id>/remove-message")
def remove_message(game_id: str) -> Response:
    games.remove_message(g.service, game_id, forms.read(forms.Numbered).number.data)
    return _back(game_id, "remove-message")


@blueprint.post("/groups/<group_id>/rename")
def rename_group(group_id: str) -> Response:
    groups.rename(g.service, group_id, forms.read(forms.Rename).name.data)
    return _back(group_id, "rename")


@blueprint.post("/groups/<group_id>/unname-season")
def unname_season(group_id: str) -> Response:
    groups.unname_season(g.service, group_id, forms.read(forms.Numbered).number.data)
    return _back(group_id, "rename")


@blueprint.post("/groups/<group_id>/cancel")
def cancel(group_id: str) -> Response:
    forms.read(forms.Confirmed)
    groups.cancel(g.service, group_id)
    return _back(group_id, "cancel")


@blueprint.post("/groups/<group_id>/delete")
def delete(group_id: str) -> Response:
    forms.read(forms.Confirmed)
    groups.delete(g.service, group_id)
    return see_other(path("log", subject=group_id, done="delete"))


@blueprint.post("/reports/<report_id>/close")
def close(report_id: str) -> Response:
    form = forms.read(forms.Close)
    queue.close(g.service, [report_id], form.note.data, form.outcome.data == "acted")
    return see_other(path("reports", done="close"))
