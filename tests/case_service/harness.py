"""The example book, and a case service on a real socket."""

import secrets
from datetime import UTC, datetime
from pathlib import Path

import httpx
import typer
from typer.testing import CliRunner

from recourse.case_service import schema
from recourse.case_service.contract import SUBMISSION

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "examples" / "book"
NOW = datetime(2026, 10, 22, 9, tzinfo=UTC)
TOKEN = "the-token-of-a-test"
MAREN, TOMAS, YUNA = "C-1001", "C-1002", "C-1003"


def run(command, *arguments, **options):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def contents(database):
    with database.read() as connection:
        return {
            name: [row._asdict() for row in connection.execute(t.select().order_by(*t.primary_key))]
            for name, t in schema.metadata.tables.items()
        }


class Caller(httpx.Client):
    def __init__(self, url):
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        super().__init__(base_url=url, headers=bearer, trust_env=False, verify=False)

    def submit(self, body, key=None):
        headers = {"Idempotency-Key": key or secrets.token_hex(16)}
        return self.post("/submissions", json=body, headers=headers)

    def file(self, body, key=None):
        reply = self.submit(body, key)
        assert reply.status_code == 201, reply.text
        return reply.json()["case"]

    def refusal(self, body, key=None):
        reply = self.submit(body, key)
        assert reply.status_code == 403, reply.text
        return reply.json()["reason"]

    def account(self, customer=MAREN):
        return self.get("/account", params={"customer_id": customer}).json()

    def available(self, sku):
        return next(v["quantity"] for v in self.account()["variants"] if v["sku"] == sku)

    def exported(self, kind):
        return self.get("/export").json()[kind]


def submission(kind, subject, customer=MAREN, label=None, **payload):
    ids = {"customer_id": customer, "subject_id": subject, "label": label or secrets.token_hex(4)}
    return {"kind": kind, "payload": payload} | ids


def dispute(subject="T-9001", **changes):
    usual = {"statement": "Not mine.", "reason": "not_made", "reason_proposed": False}
    usual |= {"amount": "5.00", "original_transaction_id": None}
    return submission("dispute", subject, **(usual | changes))


def sending_back(subject="A-7001-1", sku=None, **changes):
    resolution = "exchange" if sku else "return"
    usual = {"resolution": resolution, "replacement_sku": sku, "quantity": 1, "reason": ""}
    return submission("return", subject, **(usual | changes))


def change(case, kind, **payload):
    which = {"reference": case["reference"], "version": case["version"]}
    return submission(kind, case["subject_id"], case["customer_id"], **which, **payload)


def amendment(case, resolution, sku=None, quantity=1):
    return change(case, "amendment", resolution=resolution, replacement_sku=sku, quantity=quantity)


def note(case, text="I rang them.", **more):
    words = {"topic": "addition", "question": "", "text": text} | more
    about = (f"{case['kind']}_note", case["subject_id"], case["customer_id"])
    return submission(*about, reference=case["reference"], **words)


def decide(store, body):
    """The case as it then stands, or the reason for a refusal."""
    outcome = store.submit(secrets.token_hex(16), SUBMISSION.validate_python(body))
    return outcome.reason or outcome.model_dump(mode="json")["case"]
