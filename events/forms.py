from collections.abc import Collection, Mapping
from typing import Any

from django import forms


class ConsentForm(forms.Form):
    """Consent boxes. Each sends its wording, so nobody agrees to words that they did not see."""

    consents = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def __init__(self, data: Any, boxes: Mapping[str, bool], ticked: Collection[str] = ()) -> None:
        super().__init__(data, initial={"consents": ticked})
        self.boxes = boxes

    def rows(self) -> list[tuple[str, bool, bool]]:
        """Return each box's wording, whether it is required, and whether it is ticked."""
        ticked = self["consents"].value()
        return [(wording, required, wording in ticked) for wording, required in self.boxes.items()]
