"""Native push, one account for each device, and webhooks' old secrets."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
TYPES_SO_FAR = 9


def upgrade() -> None:
    op.create_table(
        "push_apps",
        sa.Column("id", ID, nullable=False),
        sa.Column("service", ID, nullable=False),
        sa.Column("name", ID, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("credentials", sa.Text, nullable=False),
        sa.Column("paused_until", TIME),
        sa.Column("created_at", TIME, nullable=False, server_default=sa.func.now()),
        sa.PrimaryKeyConstraint("id", name="push_apps_pkey"),
        sa.UniqueConstraint("service", "name", name="push_apps_service_name_key"),
    )
    _extend_subscriptions()
    _keep_one_account_for_each_device()
    op.add_column("deliveries", sa.Column("device_id", ID))
    op.add_column("webhooks", sa.Column("old_secrets", sa.JSON))


def _extend_subscriptions() -> None:
    table = "push_subscriptions"
    for column in (
        sa.Column("service", ID, nullable=False, server_default="web_push"),
        sa.Column("push_app_id", ID),
        sa.Column("language", ID, nullable=False, server_default="en"),
        sa.Column("last_error", sa.Text),
        sa.Column("last_error_at", TIME),
    ):
        op.add_column(table, column)
    for name in ("p256dh", "auth", "events"):
        op.alter_column(table, name, nullable=True)
    # A subscription to every type gets the later ones too.
    op.execute(f"UPDATE {table} SET events = NULL WHERE cardinality(events) = {TYPES_SO_FAR}")
    for index, name in (("by_app", "push_app_id"), ("failing", "last_error_at")):
        op.create_index(f"{table}_{index}", table, [name], postgresql_where=sa.text(f"{name} IS NOT NULL"))


def _keep_one_account_for_each_device() -> None:
    table = "push_subscriptions"
    op.execute(
        f"DELETE FROM {table} AS earlier USING {table} AS later WHERE later.endpoint = earlier.endpoint"
        " AND (later.created_at, later.id) > (earlier.created_at, earlier.id)"
    )
    op.add_column(table, sa.Column("device_digest", sa.LargeBinary))
    # From a subquery, since Citus allows no `convert_to` of a column in SET.
    op.execute(f"""
        WITH digests AS MATERIALIZED (SELECT id, sha256(convert_to('web_push ' || endpoint, 'UTF8')) FROM {table})
        UPDATE {table} SET device_digest = digests.sha256 FROM digests WHERE digests.id = {table}.id
    """)
    op.alter_column(table, "device_digest", nullable=False)
    op.create_unique_constraint(f"{table}_device_digest_key", table, ["device_digest"])
