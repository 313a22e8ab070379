"""Urgent tickets, and the desk sessions that were signed out of."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "tickets", sa.Column("urgent", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "sign_outs",
        sa.Column("session", sa.Text(), primary_key=True),
        sa.Column("expires_at", sa.Float(), nullable=False),
    )
