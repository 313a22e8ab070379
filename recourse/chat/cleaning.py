"""Draws an upload afresh from its pixels, so that no location, script or hidden part survives.

It runs as a process of its own, since decoders are native code and the file is a stranger's:
the file on standard input, and the clean one, or the reason to refuse it, on standard output.
"""

from __future__ import annotations

import io
import math
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress

import pi_heif
import pypdfium2
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

MOST_PIXELS, MOST_PAGES = 65_000_000, 10
REFUSED = 3
# By area, since a limit on each side would leave a long screenshot or a till roll unreadable.
_PICTURE_PIXELS, _PAGE_PIXELS = 4096 * 3072, 4_500_000
_PAGE_DPI, _LONGEST_JPEG_SIDE = 150, 65_000
_ORIENTATION = ExifTags.Base.Orientation
# So that one file always comes out the same, and is known if it is sent twice.
_UNDATED = {"creationDate": None, "modDate": None}


class Refused(Exception):
    pass


def cleaned(upload: bytes) -> bytes:
    """A PDF for a PDF, and a JPEG for any picture."""
    clean = io.BytesIO()
    if b"%PDF-" in upload[:1024]:
        first, *rest = _pages(upload)
        first.save(
            clean, "PDF", save_all=True, append_images=rest, resolution=_PAGE_DPI, **_UNDATED
        )
    else:
        _picture(upload).save(clean, "JPEG", quality=88, subsampling=0)
    return clean.getvalue()


def _picture(upload: bytes) -> Image.Image:
    pi_heif.register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(upload), formats=("JPEG", "PNG", "HEIF"))
        if picture.width * picture.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        pixels = _shrunk(picture)
    except Image.DecompressionBombError:
        raise Refused(f"That picture has over {MOST_PIXELS // 10**6} megapixels.") from None
    except UnidentifiedImageError:
        raise Refused("That is not a JPEG, PNG, HEIC or PDF file.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refused("That picture is damaged, or was cut short.") from None
    canvas = Image.new("RGB", pixels.size, "white")
    canvas.paste(pixels, mask=pixels)
    # Turning the picture itself would rewrite all of its tags, and fail on a malformed one.
    with suppress(SyntaxError, ValueError, KeyError):
        canvas.getexif()[_ORIENTATION] = picture.getexif()[_ORIENTATION]
    return ImageOps.exif_transpose(canvas)


def _shrunk(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Sixteen bits of grey, which would be clipped to white.
        picture = picture.point(lambda shade: shade / 256).convert("L")
    elif picture.mode in ("1", "P"):  # These would shrink by dropping pixels, and so thin strokes.
        picture = picture.convert("RGBA")
    scale = _scale_to(_PICTURE_PIXELS, *picture.size)
    picture.thumbnail((math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    return picture.convert("RGBA")


def _scale_to(pixels: int, width: float, height: float) -> float:
    return min(math.sqrt(pixels / (width * height)), _LONGEST_JPEG_SIDE / max(width, height))


def _pages(upload: bytes) -> Iterator[Image.Image]:
    try:
        document = pypdfium2.PdfDocument(upload)
        if len(document) > MOST_PAGES:
            raise Refused(f"That PDF has {len(document)} pages, and may have {MOST_PAGES}.")
        document.init_forms()
        for page in document:
            scale = min(_PAGE_DPI / 72, _scale_to(_PAGE_PIXELS, *page.get_size()))
            yield page.render(scale=scale).to_pil().convert("RGB")
    except pypdfium2.PdfiumError as error:
        fault = "needs a password" if "password" in str(error).lower() else "is damaged"
        raise Refused(f"That PDF {fault}.") from None


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(cleaned(sys.stdin.buffer.read()))
    except Refused as refusal:
        sys.stdout.write(str(refusal))
        sys.exit(REFUSED)
