import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image as Pillow

from evenhand.core import images
from submissions.models import Draft, Image
from tests.factories import make_picture
from tests.world import API, Api, body, signed_in

IMAGES = f"{API}/my/draft/images"


def upload(api, file, **fields):
    return api.upload("POST", IMAGES, file=file, **fields)


def fetch(who, image_id, size="large"):
    return signed_in(who).get(f"/events/hack/images/{image_id}/{size}.webp")


def test_a_photo_is_turned_upright_shrunk_and_stripped_of_its_metadata(open_world):
    exif = Pillow.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at home"
    photo = make_picture("photo.jpg", (3200, 1600), exif=exif)
    image_id = upload(Api(open_world.participant), photo, thumbnail=True).json()["thumbnail"]
    served = [fetch(open_world.teammate, image_id, size).getvalue() for size in ("large", "small")]
    assert [Pillow.open(io.BytesIO(data)).size for data in served] == [(800, 1600), (280, 560)]
    assert not any(b"Taken at home" in data for data in served)


def test_an_image_is_as_private_as_the_draft_or_version_that_holds_it(open_world):
    world, api = open_world, Api(open_world.participant)
    (image_id,) = upload(api, make_picture()).json()["images"]

    def viewers():
        cast = {"visitor": None, "rival": world.rival, "judge": world.judge}
        cast |= {"organizer": world.organizer, "teammate": world.teammate}
        return {name for name, who in cast.items() if fetch(who, image_id).status_code == 200}

    assert viewers() == {"teammate"}
    api.put(f"{API}/my/submission")
    assert viewers() == {"teammate", "organizer", "judge"}
    world.change_event(early_gallery=True)
    assert viewers() == {"teammate", "organizer", "judge", "rival", "visitor"}
    api.delete(f"{IMAGES}/{image_id}")
    api.put(f"{API}/my/submission")
    assert viewers() == {"teammate", "organizer"}


def test_the_same_file_twice_is_one_image_and_a_removed_one_leaves_the_disk(
    open_world, django_capture_on_commit_callbacks
):
    api = Api(open_world.participant)
    first, second = (upload(api, make_picture()).json() for _ in range(2))
    assert (first, len(first["images"])) == (second, 1)
    name = Image.objects.get().stored_as("large")
    assert default_storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"{IMAGES}/{first['images'][0]}")
    assert not default_storage.exists(name)


def test_an_entry_holds_eight_images(open_world):
    api = Api(open_world.participant)
    answers = [upload(api, make_picture(colour=(shade, 0, 0))) for shade in range(9)]
    assert [answer.status_code for answer in answers] == [200] * 8 + [400]
    assert Image.objects.count() == 8


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>", "not a whole JPEG"),
        (make_picture(size=(90, 90)).read()[:-60], "not a whole JPEG"),
        (make_picture("scan.bmp").read(), "not a whole JPEG"),
        (make_picture(size=(101, 100)).read(), "megapixels"),
        (bytes(images.MAX_BYTES + 1), "larger than 15 MB"),
    ],
    ids=["svg", "cut short", "bmp", "pixels", "bytes"],
)
def test_a_wrong_image_is_named_and_the_rest_of_the_form_is_kept(
    open_world, monkeypatch, data, message
):
    monkeypatch.setattr(images, "MAX_PIXELS", 10_000)
    files = [SimpleUploadedFile("wrong.png", data), make_picture()]
    form = {"action": "submit", "description": "Hours of work", "images": files}
    client = signed_in(open_world.participant)
    shown = client.get("/events/hack/entry/").context["form"]
    form |= {name: shown[name].value() for name in ("seen", "title", "track")}
    page = body(client.post("/events/hack/entry/", form))
    assert "wrong.png: It " in page
    assert message in page
    draft = Draft.objects.get()
    assert (draft.content["description"], len(draft.content["images"])) == ("Hours of work", 1)
    assert open_world.kite.versions.count() == 1


def test_a_16_bit_grey_picture_keeps_its_grey():
    buffer = io.BytesIO()
    Pillow.new("I;16", (4, 4), 32768).save(buffer, "PNG")
    picture = images.read_picture(
        SimpleUploadedFile("grey.png", buffer.getvalue()), field="x", within=4
    )
    assert picture.image.getpixel((0, 0)) == (128, 128, 128)


def test_a_receipt_and_the_history_show_the_pictures_themselves(open_world):
    api = Api(open_world.participant)
    (image_id,) = upload(api, make_picture()).json()["images"]
    api.put(f"{API}/my/submission")
    picture = f'<img src="/events/hack/images/{image_id}/small.webp"'

    receipt = signed_in(open_world.teammate).get("/events/hack/projects/kite/versions/2/")
    history = signed_in(open_world.organizer).get("/admin/event/hack/projects/kite/")
    assert picture in receipt.text
    assert f"<ins>{picture}" in history.text
