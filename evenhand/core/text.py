import unicodedata


def fold(text: str) -> str:
    """The text without differences of case, accents or spacing, for comparing and searching."""
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return " ".join("".join(c for c in decomposed if not unicodedata.combining(c)).split())
