"""Making a guest's account that of an app's user."""

from collections.abc import Collection

from sqlalchemy import Connection, Text, case, exc, exists, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.db.expressions import is_among
from briscola.db.queries import account_locks, exports
from briscola.db.queries.games import CHANGED_NOW
from briscola.db.tables.accounts import players
from briscola.db.tables.games import games, listings, seats
from briscola.db.tables.ratings import ratings
from briscola.db.tables.social import friends


class IdTaken(Exception):
    """The app has just been given a user with that id. The transaction has failed."""


def give_games_to_app(connection: Connection, player_id: str, app_id: str, open_ids: Collection[str]) -> None:
    """Put them in the app's inbox and lists. A move that read the player as a guest then has to start again."""
    in_turn = case((games.c.turn_player_id == player_id, app_id), else_=games.c.turn_app_id)
    for game_id in sorted(open_ids):
        connection.execute(
            update(games)
            .filter_by(id=game_id)
            .values(turn_app_id=in_turn, row_version=games.c.row_version + 1, changed_at=CHANGED_NOW)
        )
    # At the end of the app's export, which may have been read past the time at which they ended.
    exportable_at = case((seats.c.exportable_at.is_not(None), exports.end_of(connection, [app_id])))
    copied = ("game_id", "status", "created_at")
    rows = select(literal(app_id, Text), exportable_at, *seats.c[copied]).where(
        seats.c.player_id == player_id
    )
    listing = insert(listings).from_select(["owner_id", "exportable_at", *copied], rows)
    connection.execute(listing.on_conflict_do_nothing())


def give_account_to_app(
    connection: Connection, player_id: str, app_id: str, app_user: str, community: str
) -> None:
    """After the games: this lock on the account would deadlock with a move that holds one of them."""
    connection.execute(update(ratings).filter_by(player_id=player_id).values(community=community))
    linking = update(players).values(app_id=app_id, app_user=app_user)
    try:
        account_locks.change(
            connection,
            player_id,
            linking.values(community=community, linked_at=func.now(), signed_out_at=None),
        )
    except exc.IntegrityError:
        raise IdTaken from None


def are_friends_as_guests(connection: Connection, player_id: str | None, other_id: str) -> bool:
    """Whether one lists the other as a friend, and only signing in has put them in different communities."""
    if player_id is None:
        return False
    pair = (player_id, other_id)
    listed = exists().where(is_among(friends.c.player_id, pair), is_among(friends.c.friend_id, pair))
    was_common = (players.c.community == "") | players.c.linked_at.is_not(None)
    return (
        connection.scalar(select(func.count()).where(is_among(players.c.id, pair), was_common, listed)) == 2
    )
