"""Every setting, read from the environment. A field `foo_bar` is RECOURSE_FOO_BAR."""

from __future__ import annotations

import os
import re
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    DirectoryPath,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationError,
    field_validator,
)

from lib.policy import Line, Policy
from recourse import hours
from recourse.errors import SettingsError
from recourse.urls import (
    mail_server_url,
    origins,
    public_url,
    service_url,
    shop_url,
    vendor_url,
    web_url,
)

VENDOR_KEYS = (
    *("rasa_license", "anthropic_api_key", "speechmatics_api_key", "rime_api_key"),
    *("twilio_account_sid", "twilio_auth_token"),
)
_SECRETS = ("service_token", "desk_token", "customer_secret", "channel_token", "webhook_secret")
_FREE_TEXT = (
    *("state", "wording", "bank_name", "shop_name", "return_address", "emergency_number"),
    *("policy_file", "chat_colour", "mail_from", "smtp_url", *_SECRETS),
)
_GUARDS = (
    *("token_only", "identity_minutes", "consent_minutes", "lockout_failures", "lockout_hours"),
    *("transcript_days", "one_time_codes", *_SECRETS),
)
_SERVES = {"Shopify": "returns", "Stripe": "disputes"}
_CONNECTOR_TIMEOUT = 4  # One request to a connector is several to its vendor.
_Prefix = Annotated[str, StringConstraints(pattern=r"^[A-Z0-9]{1,8}$")]
_Url = Annotated[str, AfterValidator(web_url)]
_MailServer = Annotated[str, AfterValidator(mail_server_url)]
_Secret = Annotated[str | None, Field(repr=False, pattern=r"^[ -~]+$")]


def _colour(text: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", text.lower())):
        raise ValueError("not a colour, such as 1a56b8")
    digits = found[1]
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _api_version(text: str) -> str:
    if not re.fullmatch(r"20\d\d-(01|04|07|10)", text) or text < "2026-01":
        raise ValueError("not a version from 2026-01 on, such as 2026-10")
    return text


def _phone_number(text: str) -> str:
    number = re.sub(r"\(0\)|[\s().-]", "", text)
    if not re.fullmatch(r"\+[1-9][0-9]{6,14}", number):
        raise ValueError("not a number with its country code, such as +44 20 7946 0000")
    return number


def _sms_sender(text: str) -> str:
    """Twilio also sends from a short code, or from a name of up to eleven characters."""
    return (
        text
        if re.fullmatch(r"[0-9]{5,6}|[A-Za-z][A-Za-z0-9 ]{0,10}", text)
        else _phone_number(text)
    )


def _sender(text: str) -> str:
    from recourse.addresses import mailbox

    mailbox(text)
    return text


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    state: Path = Path(".recourse")
    database_url: str | None = Field(default=None, repr=False)
    case_service: Annotated[str, AfterValidator(service_url)] | None = None
    service_timeout: PositiveFloat = 2
    as_of: datetime | None = None
    demo: bool = False
    # Set by `state.as_demo`. A field, so that it reaches Rasa's process.
    unasked_demo: bool = False

    shopify_shop: Annotated[str, AfterValidator(shop_url)] | None = None
    shopify_client_id: _Secret = None
    shopify_client_secret: _Secret = None
    shopify_token: _Secret = None
    shopify_version: Annotated[str, AfterValidator(_api_version)] = "2026-10"
    shopify_delivery_days: NonNegativeInt = 5
    stripe_key: _Secret = None
    stripe_url: Annotated[str, AfterValidator(vendor_url)] = "https://api.stripe.com"
    stripe_hold_minutes: Annotated[float, Field(ge=0, le=1440)] = 10
    stripe_review: bool = False

    lines: Literal["both", "disputes", "returns"] = "both"
    bank_name: str = "Northmere Bank"
    shop_name: str = "Wrenfield Supply"
    bank_prefix: _Prefix = Policy.bank_prefix
    shop_prefix: _Prefix = Policy.shop_prefix
    locale: str = "en_GB"
    wording: Annotated[Path, AfterValidator(Path.absolute)] | None = None
    policy_file: Annotated[Path, AfterValidator(Path.absolute)] | None = None
    review_days: PositiveInt = Policy.review_days
    dispute_window_days: PositiveInt | None = None
    return_window_days: PositiveInt = Policy.return_window_days
    drop_off_days: PositiveInt = Policy.drop_off_days
    stock_fresh_hours: PositiveFloat = Policy.stock_fresh_hours
    return_fee: Annotated[Decimal, Field(ge=0, decimal_places=3)] | None = None
    desk_reply_hours: PositiveInt = 24
    desk_hours: Annotated[str, AfterValidator(hours.checked_hours)] | None = None
    desk_holidays: Annotated[str, AfterValidator(hours.checked_holidays)] | None = None
    desk_time_zone: ZoneInfo | None = None
    watch_minutes: PositiveFloat = 30
    return_address: str | None = None
    label_url: _Url | None = None
    emergency_number: str | None = None

    chat: bool = True
    chat_origins: Annotated[str, AfterValidator(origins)] | None = None
    chat_colour: Annotated[str, AfterValidator(_colour)] = "#1a56b8"
    chat_url: _Url | None = None
    chat_messages_per_minute: PositiveInt = 30
    smtp_url: _MailServer | None = Field(default=None, repr=False)
    mail_from: Annotated[str, AfterValidator(_sender)] | None = None

    phone_url: Annotated[str, AfterValidator(public_url)] | None = None
    bank_transfer_number: Annotated[str, AfterValidator(_phone_number)] | None = None
    shop_transfer_number: Annotated[str, AfterValidator(_phone_number)] | None = None
    transfer_hours: Annotated[str, AfterValidator(hours.checked_hours)] | None = None
    sms_from: Annotated[str, AfterValidator(_sms_sender)] | None = None
    twilio_shared_key: _Secret = None
    twilio_url: Annotated[str, AfterValidator(vendor_url)] = "https://api.twilio.com"

    token_only: bool = False
    one_time_codes: Literal["off", "offered", "required"] = "off"
    block_without_code: bool = False
    identity_minutes: PositiveFloat = 30
    consent_minutes: PositiveFloat = 10
    lockout_failures: PositiveInt = 5
    lockout_hours: PositiveFloat = 24
    max_turns: PositiveInt = 1000
    max_turns_per_minute: PositiveInt = 300
    max_concurrent_turns: PositiveInt = 200
    max_calls: PositiveInt = 8
    max_audio_seconds: PositiveFloat = 30
    transcript_days: PositiveFloat = 90

    service_token: _Secret = None
    desk_token: _Secret = None
    customer_secret: _Secret = None
    channel_token: _Secret = None
    webhook_url: _Url | None = Field(default=None, repr=False)
    webhook_secret: _Secret = None

    examples: DirectoryPath | None = None
    ask_claude: Literal["unsure", "always"] = "unsure"
    claude_model: str | None = None
    claude_timeout: PositiveFloat = 4
    rasa_license: _Secret = None
    anthropic_api_key: _Secret = None
    speechmatics_api_key: _Secret = None
    rime_api_key: _Secret = None
    twilio_account_sid: _Secret = None
    twilio_auth_token: _Secret = None

    @classmethod
    def from_env(cls, **options: Any) -> Settings:
        """Options from the command line win over the environment; None or "" is unset."""
        given = {name: os.environ.get(variable(name), "").strip() for name in cls.model_fields}
        given |= {name: value for name, value in options.items() if value is not None}
        try:
            settings = cls(**{name: value for name, value in given.items() if value != ""})  # type: ignore[arg-type]
        except ValidationError as error:
            causes = {
                str(e["loc"][0]): e["msg"].removeprefix("Value error, ") for e in error.errors()
            }
            if "as_of" in causes:
                causes["as_of"] = "this, or --as-of, must be a time such as 2026-09-30T12:00Z"
            faults = (f"{variable(name)}: {cause}" for name, cause in causes.items())
            raise SettingsError("; ".join(faults)) from None
        if bool(settings.smtp_url) != bool(settings.mail_from):
            raise SettingsError("email needs both RECOURSE_SMTP_URL and RECOURSE_MAIL_FROM")
        if settings.one_time_codes != "off" and not settings.sends_email:
            raise SettingsError("RECOURSE_ONE_TIME_CODES needs email: set RECOURSE_SMTP_URL")
        if settings.sms_from and not (settings.twilio_account_sid and settings.twilio_auth_token):
            raise SettingsError("RECOURSE_SMS_FROM needs TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN")
        settings._check_connector()
        if settings.connector and not given["service_timeout"]:
            return settings.changed(service_timeout=_CONNECTOR_TIMEOUT)
        return settings

    def _check_connector(self) -> None:
        has_client = self.shopify_client_id and self.shopify_client_secret
        ways_in = (self.shopify_token, self.shopify_client_id, self.shopify_client_secret)
        if (self.shopify_shop or any(ways_in)) and not (
            self.shopify_shop and (self.shopify_token or has_client)
        ):
            raise SettingsError(
                "Shopify needs RECOURSE_SHOPIFY_SHOP, and either RECOURSE_SHOPIFY_CLIENT_ID with"
                " RECOURSE_SHOPIFY_CLIENT_SECRET, or RECOURSE_SHOPIFY_TOKEN"
            )
        if self.shopify_shop and self.stripe_key:
            raise SettingsError("one deployment serves Shopify or Stripe: run one for each")
        if self.connector and self.lines not in ("both", served := _SERVES[self.connector]):
            raise SettingsError(f"RECOURSE_LINES: {self.connector} serves only {served}")

    @field_validator("as_of")
    @classmethod
    def _in_a_time_zone(cls, moment: datetime | None) -> datetime | None:
        return moment.astimezone() if moment and moment.tzinfo is None else moment

    @field_validator("locale")
    @classmethod
    def _known_locale(cls, name: str) -> str:
        from babel.localedata import exists

        if not exists(name := name.replace("-", "_")):
            raise ValueError("not a known locale, such as en_GB, en_IN or en_US")
        return name

    @cached_property
    def policy(self) -> Policy:
        """Raises SettingsError, with every fault in the policy file."""
        shared = Policy.__dataclass_fields__.keys() & Settings.model_fields.keys()
        policy = Policy(**{name: getattr(self, name) for name in shared})
        if self.policy_file is None:
            return policy
        from recourse.policy_file import applied

        return applied(self.policy_file, policy)

    @cached_property
    def day_first(self) -> bool:
        from babel.dates import get_date_format

        pattern = get_date_format("short", self.locale).pattern
        return pattern.index("d") < pattern.index("M")

    @cached_property
    def american(self) -> bool:
        from babel import Locale

        return Locale.parse(self.locale).territory == "US"

    @property
    def connector(self) -> Literal["Shopify", "Stripe"] | None:
        """The demo never reaches a vendor, whatever credentials are set."""
        if self.demo:
            return None
        return "Shopify" if self.shopify_shop else "Stripe" if self.stripe_key else None

    @property
    def open_lines(self) -> tuple[Line, ...]:
        lines = _SERVES[self.connector] if self.connector else self.lines
        if lines == "both":
            return ("bank", "shop")
        return ("bank",) if lines == "disputes" else ("shop",)

    @property
    def sends_email(self) -> bool:
        return bool(self.smtp_url and self.mail_from)

    @property
    def desk_week(self) -> hours.Week:
        return hours.Week(self.desk_hours, self.desk_holidays, self.desk_time_zone)

    @property
    def transfer_week(self) -> hours.Week:
        return hours.Week(
            self.transfer_hours or self.desk_hours, self.desk_holidays, self.desk_time_zone
        )

    def transfer_number(self, line: Line) -> str | None:
        return self.bank_transfer_number if line == "bank" else self.shop_transfer_number

    def brand(self, line: Line) -> str:
        return self.bank_name if line == "bank" else self.shop_name

    @property
    def brands(self) -> list[str]:
        return list(dict.fromkeys(map(self.brand, self.open_lines)))

    @property
    def names_a_company(self) -> bool:
        brands = ("bank_name", "shop_name")
        return any(getattr(self, name) != Settings.model_fields[name].default for name in brands)

    def now(self) -> datetime:
        """The business time. Time-outs and lockouts follow the real clock instead."""
        return self.as_of or datetime.now().astimezone()

    def changed(self, **fields: Any) -> Settings:
        return type(self)(**(self.model_dump() | fields))

    def as_environment(self) -> dict[str, str]:
        """What another process needs in order to share these settings."""
        values = self.model_dump(mode="json")
        return {variable(k): "" if v is None else str(v) for k, v in values.items()}


def variable(field: str) -> str:
    return field.upper() if field in VENDOR_KEYS else f"RECOURSE_{field.upper()}"


def load_env_file(path: Path = Path(".env")) -> list[str]:
    """Fills in the variables that the environment lacks, and gives its doubts about the file."""
    if not path.is_file():
        return [f"{path} is a link to a file that is missing"] if _is_broken_link(path) else []
    from recourse import env_file

    found = env_file.read(path, free_text=[variable(name) for name in _FREE_TEXT])
    for name, value in found.values.items():
        try:
            os.environ.setdefault(name, value)
        except UnicodeEncodeError:
            where = f"{path}, line {found.lines[name]}"
            raise SettingsError(f"{where}: this needs a UTF-8 locale: set LC_ALL=C.UTF-8") from None
    # Rasa and its libraries would read the file again, by other rules and only as UTF-8.
    os.environ.setdefault("PYTHON_DOTENV_DISABLED", "true")
    return found.doubts + [
        f"{path}, line {found.lines[name]}: {name} is unset, since the environment has it empty"
        for name in map(variable, _GUARDS)
        if found.values.get(name) and not os.environ[name].strip()
    ]


def _is_broken_link(path: Path) -> bool:
    return path.is_symlink() and not path.exists()


def misspelt_variables() -> list[str]:
    import difflib

    known = [variable(field) for field in Settings.model_fields]
    return [
        f"{ascii(name)[1:-1]} is not a setting; did you mean {close[0]}?"
        for name in sorted(os.environ.keys() - set(known))
        if (close := difflib.get_close_matches(name.upper(), known, 1, cutoff=0.92))
    ]
