import io

import pillow_heif
import pypdfium2
import pytest
from PIL import Image, PngImagePlugin

from lib import demo
from recourse.chat import cleaning, uploads
from recourse.journal import attachments, retention
from recourse.journal.schema import attachments as stored
from tests.support.assistant import PRIYA
from tests.support.site import photo

JACKET = "WS-RMA-7B20E4A9"


def heic():
    picture, saved = Image.open(io.BytesIO(photo())), io.BytesIO()
    pillow_heif.encode("RGB", picture.size, picture.tobytes(), saved, exif=picture.info["exif"])
    return saved.getvalue()


def png(picture, **options):
    saved, words = io.BytesIO(), PngImagePlugin.PngInfo()
    words.add_text("Location", "Hideaway Lane")
    picture.save(saved, "PNG", pnginfo=words, **options)
    return saved.getvalue()


def pdf(pages=1):
    """Its photo is embedded as it was taken."""
    document, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        page, picture = document.new_page(64, 48), pypdfium2.PdfImage.new(document)
        picture.load_jpeg(io.BytesIO(photo()), inline=True)
        picture.set_matrix(pypdfium2.PdfMatrix().scale(64, 48))
        page.insert_obj(picture)
        page.gen_content()
    document.save(saved)
    document.close()
    return saved.getvalue()


def is_teal(picture):
    return all(
        abs(a - b) < 8 for a, b in zip(picture.getpixel((9, 9)), (0, 128, 128), strict=False)
    )


@pytest.mark.parametrize("make", [photo, heic, lambda: photo("PNG")], ids=["jpeg", "heic", "png"])
def test_a_picture_is_kept_upright_and_without_its_location(make):
    taken = make()
    assert b"Hideaway" in taken
    picture = Image.open(io.BytesIO(clean := cleaning.cleaned(taken)))
    assert (picture.format, picture.size, is_teal(picture)) == ("JPEG", (48, 64), True)
    assert (b"Hideaway" in clean, dict(picture.getexif())) == (False, {})


@pytest.mark.parametrize(
    ("picture", "shade"),
    [(Image.new("RGBA", (20, 20)), 255), (Image.new("I;16", (20, 20), 32768), 128)],
    ids=["clear", "sixteen bits"],
)
def test_an_unusual_png_looks_as_it_did(picture, shade):
    clean = cleaning.cleaned(png(picture))
    assert b"Hideaway" not in clean
    assert Image.open(io.BytesIO(clean)).getpixel((9, 9)) == (shade,) * 3


def test_a_photo_with_a_malformed_tag_is_still_kept_upright():
    as_numbers, as_text = b"\x01\x1a\x00\x05", b"\x01\x1a\x00\x02"
    tags, saved = Image.Exif(), io.BytesIO()
    tags.update({0x0112: 6, 0x011A: 72.0})
    Image.new("RGB", (64, 48)).save(saved, "JPEG", exif=tags.tobytes().replace(as_numbers, as_text))
    assert Image.open(io.BytesIO(cleaning.cleaned(saved.getvalue()))).size == (48, 64)


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_a_long_receipt_stays_wide_enough_to_read(kind):
    Image.new("L", (200, 6000)).save(saved := io.BytesIO(), kind, resolution=150)
    clean = cleaning.cleaned(saved.getvalue())
    if kind == "PDF":
        kept = pypdfium2.PdfDocument(clean)[0].render(scale=150 / 72)
    else:
        kept = Image.open(io.BytesIO(clean))
    assert kept.width >= 200


def test_a_black_and_white_scan_keeps_its_thin_strokes_as_it_shrinks(monkeypatch):
    monkeypatch.setattr(cleaning, "_PICTURE_PIXELS", 20 * 20)
    scan = Image.new("1", (60, 60), 1)
    scan.paste(0, (30, 0, 31, 60))
    kept = Image.open(io.BytesIO(cleaning.cleaned(png(scan)))).convert("L")
    assert (kept.size, kept.getextrema()[0] < 220) == ((20, 20), True)


def test_a_pdf_keeps_its_pages_and_loses_its_photos_location():
    given = pdf(2)
    assert b"Hideaway" in given
    clean = cleaning.cleaned(given)
    pages = pypdfium2.PdfDocument(clean)
    assert [is_teal(page.render().to_pil()) for page in pages] == [True, True]
    assert (b"Hideaway" in clean, b"Date" in clean) == (False, False)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<svg onload=alert(1)>", "not a JPEG"),
        (lambda: photo("WEBP"), "not a JPEG"),
        (lambda: photo(size=(400, 400))[:-900], "damaged"),
        (lambda: png(Image.new("1", (9000, 8000))), "65 megapixels"),
        (lambda: pdf()[:200], "damaged"),
        (lambda: pdf(11), "11 pages"),
    ],
)
def test_a_file_that_will_not_do_is_refused_with_the_cause(make, cause):
    with pytest.raises(cleaning.Refused, match=cause):
        cleaning.cleaned(make())


async def test_only_staff_and_its_own_customer_fetch_a_file_and_erasure_removes_it(
    start_site, database_url
):
    site = await start_site(database_url=database_url)
    chat, asha = await site.chat(), await site.staff()
    await chat.say(f"{PRIYA} I did not make the Nimbus Music charge.", "Yes")
    (reference,) = chat.entries[-1]["references"]
    for _ in range(2):
        await chat.upload(reference, photo(), 'C:\\me\\<b>"Zoë"\r\n.HEIC')
    (file,) = [entry["file"] for entry in chat.entries if entry["file"]]
    assert file["name"] == '<b>"Zoë".jpg'
    visitors = (
        chat,
        await site.chat(demo.CARDHOLDER),
        await site.chat(demo.SHOPPER),
        await site.chat(),
    )
    fetched = [(await each.ask("GET", f"files/{file['id']}")).status_code for each in visitors]
    assert fetched == [200, 200, 404, 404]
    assert (await site.http.get(f"/desk/attachments/{file['id']}")).status_code == 303
    assert (
        b"Hideaway" not in (await asha.get(f"attachments/{file['id']}")).raise_for_status().content
    )
    assert "&lt;b&gt;" in (await asha.get(f"cases/{reference}")).text
    assert retention.erase(site.bot.journal, demo.CARDHOLDER).files == 1
    assert (await asha.get(f"attachments/{file['id']}")).status_code == 404


async def test_a_file_goes_only_on_a_case_that_the_chat_has_a_right_to(start_site):
    await start_site()
    site = await start_site(demo=False)
    guest, other = await site.chat(), await site.chat(demo.CARDHOLDER)
    await guest.say("Where is order WS-21288, ZIP 60614?", f"What about {JACKET}?")
    assert [(await each.upload(JACKET, photo())).status_code for each in (guest, other)] == [
        404
    ] * 2
    owner = await site.chat()
    await owner.say("Where is my return for order WS-20950, ZIP 60614?")
    assert (await owner.upload(JACKET, photo())).status_code == 200


async def test_a_file_can_go_on_a_customers_ticket(site):
    chat, asha = await site.chat(), await site.staff()
    await chat.say(PRIYA, "I want to talk to a person")
    (reference,) = chat.entries[-1]["references"]
    await chat.upload(reference, photo(), "letter.png")
    assert "letter.jpg</bdi></a>" in (await asha.get(f"tickets/{reference}")).text


async def test_the_limits_on_size_and_number(site, monkeypatch):
    monkeypatch.setattr(attachments, "MOST_FOR_A_CASE", 1)
    monkeypatch.setattr(uploads, "MOST_MEGABYTES", 1)
    chat, padded = await site.chat(demo.SHOPPER), photo() + bytes(200_000)
    files = (b"", bytes(10**6 + 1), b"words", padded, photo(colour="red"))
    statuses = [(await chat.upload(JACKET, content)).status_code for content in files]
    assert (statuses, len(site.bot.rows(stored))) == ([400, 413, 422, 200, 409], 1)
