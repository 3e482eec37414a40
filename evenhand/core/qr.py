from django.utils.safestring import SafeString, mark_safe


def qr_svg(text: str) -> SafeString:
    """Return a QR code as inline SVG, which takes its size from the stylesheet."""
    import segno  # Few pages need it.

    # Choosing the best of the eight masks takes several times as long, and any of them scans.
    code = segno.make_qr(text, error="m", mask=2)
    return mark_safe(code.svg_inline(omitsize=True, svgclass=None, lineclass=None))
