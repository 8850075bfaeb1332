"""Alembic's entry point. `briscola migrate` hands it a connection that is already in a transaction."""

from alembic import context

from briscola.store.migrate import VERSION_TABLE
from briscola.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, version_table=VERSION_TABLE
)
with context.begin_transaction():
    context.run_migrations()
