"""Charges that have not posted, and what a shop's return rules go by."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "transactions",
        sa.Column("pending", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("items", sa.Column("category", sa.Text(), nullable=False, server_default=""))
    op.add_column("items", sa.Column("purchased_on", sa.Date(), nullable=True))
