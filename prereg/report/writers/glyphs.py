"""What a PDF prints in place of the characters that no font on this machine has."""

import re

# Typst names the font that it tried for running text, but not for the text of an SVG.
_IN_TEXT = re.compile(r'the text `"(.*?)"` could not be displayed with font')
_ANYWHERE = re.compile(r'the text `"(.*?)"` could not be displayed')
_ESCAPED = re.compile(r"\\u\{([0-9a-f]+)\}")


def _spelt(pattern: re.Pattern[str], diagnostic: str) -> dict[int, str]:
    quoted = "".join(pattern.findall(diagnostic))
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), quoted)
    return {ord(each): f"[U+{ord(each):04X}]" for each in text if not each.isascii()}


class Spellings:
    """Tables for `str.translate`. Figures have their own, since they find fewer fonts."""

    def __init__(self) -> None:
        self.in_text: dict[int, str] = {}
        self.in_figures: dict[int, str] = {}

    def learn(self, diagnostic: str) -> bool:
        """Add the characters that Typst's errors name, and return whether any was new."""
        known = len(self.in_text) + len(self.in_figures)
        in_text = _spelt(_IN_TEXT, diagnostic)
        self.in_text |= in_text
        # One missing character can spoil a whole label, so the rest of it gets another try.
        self.in_figures |= in_text or _spelt(_ANYWHERE, diagnostic)
        return len(self.in_text) + len(self.in_figures) > known
