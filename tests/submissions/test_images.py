import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django_tasks_db.models import DBTaskResult
from PIL import Image as Pillow

from evenhand.archives.exporting import ArchiveExport
from evenhand.core import images
from submissions import pictures
from submissions.models import Draft, Image
from submissions.services.images import add_image
from tests.factories import make_picture
from tests.submissions.pictures import resize_pictures
from tests.world import API, Api, body, signed_in

IMAGES = f"{API}/my/draft/images"


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def upload(api, file, **fields):
    return api.upload("POST", IMAGES, file=file, **fields)


def fetch(who, image_id, size="large"):
    return signed_in(who).get(f"/events/hack/images/{image_id}/{size}.webp")


def stored_files(world):
    return sorted(
        name.rpartition("-")[2] for name in default_storage.listdir(f"entries/{world.event.uid}")[1]
    )


@pytest.mark.parametrize("pending", [True, False])
def test_a_photo_is_turned_upright_shrunk_and_stripped_of_its_metadata(open_world, pending):
    exif = Pillow.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at home"
    photo = make_picture("photo.jpg", (3200, 1600), exif=exif)
    image_id = upload(Api(open_world.participant), photo, thumbnail=True).json()["thumbnail"]
    if not pending:
        resize_pictures()
    assert stored_files(open_world) == (["original"] if pending else ["large.webp", "small.webp"])
    assert Image.objects.values_list("width", "height").get() == (800, 1600)
    assert fetch(open_world.teammate, image_id, "original").status_code == 404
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


@pytest.mark.parametrize("pending", [True, False])
def test_the_same_file_twice_is_one_image_and_a_removed_one_leaves_the_disk(
    open_world, pending, django_capture_on_commit_callbacks
):
    api = Api(open_world.participant)
    first, second = (upload(api, make_picture()).json() for _ in range(2))
    assert (first, len(first["images"])) == (second, 1)
    if not pending:
        resize_pictures()
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"{IMAGES}/{first['images'][0]}")
    assert stored_files(open_world) == []
    resize_pictures()
    assert stored_files(open_world) == []


def test_an_entry_holds_eight_images_and_uploading_decodes_none(open_world, monkeypatch):
    monkeypatch.delattr(images.Picture, "encode")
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


@pytest.mark.parametrize("limit", ["FEW_PENDING", "QUICK_MEMORY"])
def test_in_a_rush_or_for_a_costly_picture_a_viewer_waits_for_the_job(
    open_world, monkeypatch, limit
):
    monkeypatch.setattr(pictures, limit, 0)
    (image_id,) = upload(Api(open_world.participant), make_picture()).json()["images"]
    waiting = fetch(open_world.teammate, image_id)
    assert (waiting.status_code, waiting["Cache-Control"]) == (202, "no-store")
    resize_pictures()
    assert fetch(open_world.teammate, image_id).status_code == 200


def test_the_job_changes_neither_receipt_nor_archive_and_can_run_twice(open_world):
    api = Api(open_world.participant)
    upload(api, make_picture("photo.jpg", (2000, 900)))
    api.put(f"{API}/my/submission")

    def archive():  # It holds the receipts.
        return b"".join(ArchiveExport(open_world.access(open_world.organizer)))

    before, job = archive(), DBTaskResult.objects.get(queue_name="pictures")
    default_storage.save(Image.objects.get().stored_as("large"), io.BytesIO(b"half a file"))
    for _run in range(2):
        job.task.call(*job.args_kwargs["args"])
        assert archive() == before
        assert stored_files(open_world) == ["large.webp", "small.webp"]


def test_a_picture_that_is_removed_while_it_is_resized_leaves_no_file(open_world, monkeypatch):
    upload(Api(open_world.participant), make_picture())

    def removed_meanwhile(picture, sizes):
        Image.objects.all().delete()
        return dict.fromkeys(sizes, b"pixels")

    monkeypatch.setattr(images.Picture, "encode", removed_meanwhile)
    resize_pictures()
    assert stored_files(open_world) == []


def test_damage_that_only_decoding_finds_is_said_in_the_pictures_place(open_world):
    damaged = make_picture("a.gif", (90, 90)).read()[:-40] + b"\0;"
    answer = upload(Api(open_world.participant), SimpleUploadedFile("a.gif", damaged))
    resize_pictures()
    shown = fetch(open_world.teammate, answer.json()["images"][0]).getvalue()
    assert shown == images.placeholder("This picture's file was damaged.")


def test_a_receipt_and_the_history_show_the_pictures_themselves(open_world):
    api = Api(open_world.participant)
    (image_id,) = upload(api, make_picture()).json()["images"]
    api.put(f"{API}/my/submission")
    picture = f'<img src="/events/hack/images/{image_id}/small.webp"'

    receipt = signed_in(open_world.teammate).get("/events/hack/projects/kite/versions/2/")
    history = signed_in(open_world.organizer).get("/admin/event/hack/projects/kite/")
    assert picture in receipt.text
    assert f"<ins>{picture}" in history.text


@pytest.mark.parametrize(("removed", "kept"), [("images", "thumbnail"), ("thumbnail", "images")])
def test_one_file_as_thumbnail_and_image_is_removed_from_one_place(open_world, removed, kept):
    team = open_world.access(open_world.participant)
    add_image(team, upload=make_picture())
    image = add_image(team, upload=make_picture(), as_thumbnail=True).content["thumbnail"]
    page = signed_in(open_world.participant)
    assert f'name="remove_{removed}" value="{image}"' in body(page.get("/events/hack/entry/"))
    page.post("/events/hack/entry/", {f"remove_{removed}": image})
    draft = Api(open_world.participant).get(f"{API}/my/draft").json()
    assert (bool(draft[removed]), image in draft[kept]) == (False, True)
