"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.Text(collation="C")


def upgrade() -> None:
    op.create_table(
        "allowances",
        sa.Column("key", ID, nullable=False),
        sa.Column("full_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name="allowances_pkey"),
    )
    op.create_table(
        "apps",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=True),
        sa.Column("pool", ID, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name="apps_pkey"),
        sa.UniqueConstraint("digest", name="apps_digest_key"),
        sa.UniqueConstraint("name", name="apps_name_key"),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", ID, nullable=False),
        sa.Column("owner_id", ID, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("http_status", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name="deliveries_pkey"),
    )
    op.create_index("deliveries_by_age", "deliveries", ["created_at"])
    op.create_index("deliveries_by_owner", "deliveries", ["owner_id", "created_at"])
    op.create_index(
        "deliveries_due", "deliveries", ["due_at"], postgresql_where=sa.text("due_at IS NOT NULL")
    )
    op.create_table(
        "games",
        sa.Column("id", ID, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("status", ID, nullable=False),
        sa.Column("invite", ID, nullable=False),
        sa.Column("setup", sa.JSON(), nullable=False),
        sa.Column("seating", sa.JSON(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=True),
        sa.Column("player_ids", sa.ARRAY(ID), nullable=False),
        sa.Column("turn_player_id", ID, nullable=True),
        sa.Column("turn_app_id", ID, nullable=True),
        sa.Column("app_inbox_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.Column("wake_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("think_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("rematch_id", ID, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="games_pkey"),
        sa.UniqueConstraint("invite", name="games_invite_key"),
    )
    op.create_index(
        "games_in_app_inbox",
        "games",
        ["turn_app_id", "app_inbox_at", "id"],
        postgresql_where=sa.text("turn_app_id IS NOT NULL"),
    )
    op.create_index(
        "games_to_think_about", "games", ["think_at"], postgresql_where=sa.text("think_at IS NOT NULL")
    )
    op.create_index("games_to_wake", "games", ["wake_at"], postgresql_where=sa.text("wake_at IS NOT NULL"))
    op.create_table(
        "log",
        sa.Column("game_id", ID, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("first_move", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "version", name="log_pkey"),
    )
    op.create_table(
        "webhooks",
        sa.Column("owner_id", ID, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("disabled_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("owner_id", name="webhooks_pkey"),
    )
    op.create_table(
        "lobby",
        sa.Column("game_id", ID, nullable=False),
        sa.Column("pool", ID, nullable=False),
        sa.Column("rules_key", ID, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("fresh_until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="lobby_game_id_fkey", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", name="lobby_pkey"),
    )
    op.create_index("lobby_by_age", "lobby", ["pool", "created_at", "game_id"])
    op.create_index("lobby_by_freshness", "lobby", ["fresh_until"])
    op.create_index("lobby_by_rules", "lobby", ["pool", "rules_key", "created_at", "game_id"])
    op.create_table(
        "players",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("app_id", ID, nullable=True),
        sa.Column("app_user", ID, nullable=True),
        sa.Column("pool", ID, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("erased_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["app_id"], ["apps.id"], name="players_app_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="players_pkey"),
        sa.UniqueConstraint("app_id", "app_user", name="players_app_id_app_user_key"),
    )
    op.create_table(
        "rated_games",
        sa.Column("number", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("game_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="rated_games_game_id_fkey"),
        sa.PrimaryKeyConstraint("number", name="rated_games_pkey"),
        sa.UniqueConstraint("game_id", name="rated_games_game_id_key"),
    )
    op.create_table(
        "idempotency_keys",
        sa.Column("player_id", ID, nullable=False),
        sa.Column("key", ID, nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("game_id", ID, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="idempotency_keys_player_id_fkey"),
        sa.PrimaryKeyConstraint("player_id", "key", name="idempotency_keys_pkey"),
    )
    op.create_index("idempotency_keys_by_age", "idempotency_keys", ["created_at"])
    op.create_table(
        "ratings",
        sa.Column("player_id", ID, nullable=False),
        sa.Column("pool", ID, nullable=True),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("tallies", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="ratings_player_id_fkey"),
        sa.PrimaryKeyConstraint("player_id", name="ratings_pkey"),
    )
    op.create_index(
        "ratings_board", "ratings", ["pool", "rating", "player_id"], postgresql_where=sa.text("settled")
    )
    op.create_table(
        "seats",
        sa.Column("game_id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("status", ID, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="seats_game_id_fkey", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="seats_player_id_fkey"),
        sa.PrimaryKeyConstraint("game_id", "player_id", name="seats_pkey"),
    )
    op.create_index("seats_by_age", "seats", ["player_id", "created_at", "game_id"])
    op.create_index("seats_by_status", "seats", ["player_id", "status", "created_at", "game_id"])
    op.create_table(
        "tokens",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="tokens_player_id_fkey"),
        sa.PrimaryKeyConstraint("digest", name="tokens_pkey"),
    )
    op.create_index("tokens_by_player", "tokens", ["player_id", "created_at", "id"])
    # Room in each page lets a move rewrite its game's row without touching an index.
    op.execute("ALTER TABLE games SET (fillfactor = 80)")
