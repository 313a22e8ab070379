"""The company's help page, and the questions that it could not answer."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "help_pages",
        sa.Column("version", sa.Text(), primary_key=True),
        sa.Column("passages", sa.JSON(), nullable=False),
        sa.Column("demo", sa.Boolean(), nullable=False),
        sa.Column("encoder", sa.Text()),
        sa.Column("meanings", sa.LargeBinary()),
    )
    op.create_table(
        "unanswered",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("conversation_id", sa.Text(), nullable=False, index=True),
        sa.Column("at", sa.Float(), nullable=False, index=True),
        sa.Column("said", sa.Text(), nullable=False),
    )
