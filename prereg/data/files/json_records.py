"""JSON that holds one record for each row, as jsPsych, JATOS and lab.js write it."""

import json
import re
from collections.abc import Iterator

from prereg.base.errors import InputError, Place, refuse
from prereg.data.files.cells import Cell, OpenFile, Options
from prereg.data.files.columnar import from_columns
from prereg.data.files.header import Want, read_header
from prereg.data.files.layout import as_utf8

_NOT_SPACE = re.compile(r"\S")
_DEEPEST = 3


def _not_records(place: Place, why: str) -> InputError:
    remedy = 'It should be a list such as [{"id": 1, "rt": 512}, ...]. Or save it as CSV.'
    return refuse(place, f"this isn't JSON with a record for each row: {why}.", remedy)


def _documents(text: str, file: str) -> Iterator[object]:
    """Yield each JSON value in the text. JATOS writes one after another."""
    # Whole numbers stay as text, since an ID may have more digits than a float.
    decoder, end = json.JSONDecoder(parse_int=str), 0
    while following := _NOT_SPACE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, following.start())
        except json.JSONDecodeError as error:
            raise _not_records(Place(file, error.lineno, error.colno), error.msg) from None
        except RecursionError:
            raise _not_records(Place(file), "it is nested too deep") from None
        yield document


def _records(document: object) -> list[object]:
    """Return a list's items. An object is one record, or wraps the list as {"trials": [...]}."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    lists = [key for key, x in document.items() if isinstance(x, list) and x and type(x[0]) is dict]
    if len(lists) != 1:
        return [document]
    shared = {key: value for key, value in document.items() if key != lists[0]}
    return [shared | x if isinstance(x, dict) else x for x in document[lists[0]]]


def _flat(record: dict[str, object], prefix: str = "", depth: int = 0) -> dict[str, object]:
    """Return a record with {"response": {"Q0": 3}} under "response.Q0" as well."""
    flat = {prefix + key: value for key, value in record.items()}
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST:
            flat = _flat(value, f"{prefix}{key}.", depth + 1) | flat
    return flat


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, float):
        return value
    # An escape can spell half of a character, which no text can hold.
    return (
        (value if isinstance(value, str) else json.dumps(value)).encode(errors="replace").decode()
    )


def open_json(data: bytes, file: str, want: Want, options: Options) -> OpenFile | None:
    """Return the records as rows, numbered from 1, or None if there are none."""
    text = as_utf8(data, file, options.encoding).decode()
    rows = []
    for record in (each for document in _documents(text, file) for each in _records(document)):
        if not isinstance(record, dict):
            raise _not_records(Place(file), "it has a value where a record belongs")
        rows.append(_flat(record))
    if not rows:
        return None
    keys = list({key: None for row in rows for key in row})
    header = read_header(0, keys, want).checked(file)
    columns = {
        name: [_cell(row.get(keys[index])) for row in rows]
        for name, index in header.columns.items()
    }
    return from_columns(file, header, columns)
