"""Filings that wait for a person's approval, and what a dispute's deadlines are worked out from."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "attempts", sa.Column("held", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("attempts", sa.Column("card_kind", sa.Text(), nullable=True))
    op.add_column("tickets", sa.Column("subject_id", sa.Text(), nullable=True))
    op.add_column("tickets", sa.Column("card_kind", sa.Text(), nullable=True))
