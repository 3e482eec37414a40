from judging.floor.models import Tap
from tests.floor.phones import Phone, tap


def test_why_a_tap_is_held_is_stored_in_english_and_told_in_the_phones_language(expo):
    phone = Phone(expo, expo.judge)
    phone.api.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    scored = phone.say("score")
    assert phone.send(tap("score", scored["project"])) == ["held"]
    assert Tap.objects.get(status="held").problem == "The judge had already judged this project."
    told = "Das Jurymitglied hatte dieses Projekt schon bewertet."
    assert phone.told["receipts"][0]["problem"] == told
