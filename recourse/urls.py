"""Checks a URL that a setting or an argument gives. No message repeats it: it may hold a secret."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9.-]+(:\d{1,5})?")
_SHOP = re.compile(
    r"(?:https?://)?(?:admin\.shopify\.com/store/([a-z0-9-]+)|([a-z0-9-]+)(?:\.myshopify\.com)?)"
    r"(?:/.*)?"
)


def web_url(text: str) -> str:
    from httpx import URL, InvalidURL

    try:
        url = URL(text)
        url.raw_host.decode().encode("idna")
        usable = url.scheme in ("http", "https") and url.host and not any(map(str.isspace, text))
    except (InvalidURL, UnicodeError):
        raise ValueError("not a URL: its host or its port is malformed") from None
    if not usable:
        raise ValueError("not a URL, such as https://example.org")
    if url.port is not None and not 0 < url.port < 65536:
        raise ValueError("its port must be from 1 to 65535")
    return text


def service_url(text: str) -> str:
    """One to which routes are appended, and a bearer token is sent."""
    from httpx import URL

    if URL(web_url(text)).userinfo:
        raise ValueError(
            "a user or password in the URL would replace the bearer token:"
            " remove it, and set RECOURSE_SERVICE_TOKEN"
        )
    if "?" in text or "#" in text:
        raise ValueError("routes are added to this URL, so it can hold no `?` or `#`")
    return text


def vendor_url(text: str) -> str:
    """Credentials are sent to it, so only a stand-in on this machine does without TLS."""
    from recourse.secrets import is_loopback

    url = urlsplit(service_url(text))
    if url.scheme != "https" and not is_loopback(url.hostname or ""):
        raise ValueError("it must begin with https://")
    return f"{url.scheme}://{url.netloc}"


def public_url(text: str) -> str:
    """As `vendor_url`, for our own address, which a proxy may have put under a path."""
    return vendor_url(text) + urlsplit(text).path.rstrip("/")


def shop_url(text: str) -> str:
    """From a shop's handle, its myshopify.com address, or the address of its admin pages."""
    if found := _SHOP.fullmatch(text.lower()):
        return f"https://{found[1] or found[2]}.myshopify.com"
    if text.startswith("http://"):
        return vendor_url(text)
    raise ValueError("not a shop's own address at Shopify, such as wrenfield.myshopify.com")


def origins(text: str) -> str:
    """As a Content-Security-Policy lists them: apart by spaces, with no path."""
    listed = [each.rstrip("/") for each in text.lower().replace(",", " ").split()]
    if not all(map(_ORIGIN.fullmatch, listed)):
        raise ValueError("each must be an origin with no path, such as https://www.example.org")
    return " ".join(listed)


def mail_server_url(text: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.hostname and url.port != 0 and url.path in ("", "/")
    except ValueError:
        usable = False
    if not usable or url.query or url.fragment:
        raise ValueError(
            "not a URL such as smtps://user:password@mail.example.org:465;"
            " in a password, write / ? # as %2F %3F %23"
        )
    if url.scheme not in SMTP_PORTS:
        raise ValueError("it must begin with smtp://, smtp+starttls:// or smtps://")
    return text
