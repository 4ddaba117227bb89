"""Keeps text from being taken for something else by a spreadsheet or an XML parser."""

import re
from typing import Any

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def spreadsheet_safe(cell: Any) -> Any:
    """A CSV cell that is never run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def flat(cell: Any) -> Any:
    return " | ".join(cell) if isinstance(cell, list) else cell


def xml_safe(text: str) -> str:
    """XML cannot hold most control characters, even escaped. Each becomes its picture, such as ␛."""
    return _NOT_XML.sub(lambda sign: chr(0x2400 + ord(sign[0])) if sign[0] < " " else "\ufffd", text)


def write_text(sheet: Any, line: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own XML, and would write it unescaped.
        sheet.write_rich_string(line, column, "<", "r", text[2:])
    else:
        sheet.write_string(line, column, text)
