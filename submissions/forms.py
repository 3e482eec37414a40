from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from events.models import Event
from submissions.models import ProjectVersion


class EntryForm(forms.ModelForm[ProjectVersion]):
    project = forms.CharField(required=False, widget=forms.HiddenInput)
    repo_url = forms.URLField(
        label=_("Repository"), required=False, max_length=500, assume_scheme="https"
    )
    track = forms.ChoiceField(label=_("Track"))

    class Meta:
        model = ProjectVersion
        fields = ProjectVersion.CONTENT

    def __init__(self, *args: Any, event: Event, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tracks = event.tracks.values_list("external_id", "name")
        self.fields["track"].choices = list(tracks)  # type: ignore[attr-defined]
