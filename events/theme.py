"""Turns any accent colour into one that can be read, in light and in dark."""

import colorsys

Rgb = tuple[float, float, float]

# The least favourable grounds that tokens.css puts the accent on.
LIGHT_BACKGROUND, DARK_BACKGROUND = "eeefea", "242a31"
MIN_CONTRAST = 4.6


def accent_stylesheet(colour: str) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*_rgb(colour))

    def shade(level: float, muting: float = 1) -> str:
        channels = colorsys.hls_to_rgb(hue, level, saturation * muting)
        return "".join(f"{round(channel * 255):02x}" for channel in channels)

    def readable(towards: float, *grounds: str) -> str:
        shades = (shade(lightness + (towards - lightness) * step / 100) for step in range(101))
        return next(s for s in shades if all(contrast(s, g) >= MIN_CONTRAST for g in grounds))

    pale, deep = shade(0.94, 0.6), shade(0.13, 0.5)
    on_light, on_dark = readable(0, LIGHT_BACKGROUND, pale), readable(1, DARK_BACKGROUND, deep)
    return (
        f":root, .light {{ --accent: var(--light, #{on_light}) var(--dark, #{on_dark}); "
        f"--accent-soft: var(--light, #{pale}) var(--dark, #{deep}); "
        "--on-accent: var(--surface); }\n"
    )


def contrast(one: str, other: str) -> float:
    """Return the WCAG contrast ratio."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in _rgb(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _rgb(colour: str) -> Rgb:
    red, green, blue = bytes.fromhex(colour)
    return red / 255, green / 255, blue / 255
