"""How Django spells times, as in the admin's lists: always with the zone."""

DATETIME_FORMAT = "D j M Y, H:i T"
