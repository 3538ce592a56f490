"""Opens a file by its extension, or says why it can't be read."""

from collections import Counter
from pathlib import PurePath

from prereg.base.errors import WORKBOOKS, Place, refuse
from prereg.data.files.cells import OpenFile, Options, without_filler
from prereg.data.files.columnar import open_parquet, open_statistical
from prereg.data.files.delimited import TextReader
from prereg.data.files.header import Want
from prereg.data.files.json_records import open_json

_JSON = (".json", ".jsonl", ".ndjson")
_STATISTICAL = (".sav", ".zsav", ".dta")
# The extensions of data files. Any other file that is named is taken for delimited text.
READ = (".csv", ".tsv", ".txt", ".dat", ".iqdat", *WORKBOOKS, *_JSON, *_STATISTICAL, ".parquet")
# Formats that hold data, and that aren't read.
NOT_READ = {
    **dict.fromkeys((".rds", ".rda", ".rdata"), "R"),
    **dict.fromkeys((".sas7bdat", ".xpt"), "SAS"),
    **dict.fromkeys((".edat", ".edat2", ".edat3", ".emrg2", ".emrg3"), "E-Prime"),
    **dict.fromkeys((".zip", ".gz", ".bz2", ".xz", ".7z", ".rar", ".tar"), "compressed"),
    **dict.fromkeys((".feather", ".arrow"), "Arrow"),
    **dict.fromkeys((".h5", ".hdf5"), "HDF5"),
    **dict.fromkeys((".db", ".sqlite", ".mdb", ".accdb"), "database"),
    **dict.fromkeys((".pkl", ".pickle", ".npy", ".npz"), "Python"),
    ".mat": "MATLAB",
    ".psydat": "PsychoPy",
    ".por": "SPSS portable",
    ".numbers": "Apple Numbers",
    ".xlsb": "binary Excel",
    ".fods": "flat OpenDocument",
    ".jasp": "JASP",
    ".omv": "jamovi",
}
# Files that may have a table in them, but aren't one.
_DOCUMENTS = {".pdf": "PDF", ".docx": "Word", ".doc": "Word", ".html": "HTML", ".xml": "XML"}


class Opener:
    """Opens the files of one table. `skipped` counts what holds no data, by its kind."""

    def __init__(self, want: Want, options: Options) -> None:
        self.want, self.options = want, options
        self.skipped: Counter[str] = Counter()
        self._text = TextReader(want, options)

    def open(self, data: bytes, file: str) -> OpenFile | None:
        """Return the file with only its rows of data, or None if it is empty."""
        found = self._by_extension(data, file)
        if found is None:
            self.skipped["empty files"] += 1
            return None
        blocks = (without_filler(block, found, self.skipped) for block in found.blocks)
        return found._replace(blocks=blocks)

    def _by_extension(self, data: bytes, file: str) -> OpenFile | None:
        suffix = PurePath(file).suffix.lower()
        if kind := NOT_READ.get(suffix) or _DOCUMENTS.get(suffix):
            remedy = "Unpack it." if kind == "compressed" else "Export its data as CSV."
            raise refuse(Place(file), f"{kind} files ({suffix}) aren't read.", remedy)
        if suffix in WORKBOOKS:
            from prereg.data.files.workbook import open_workbook

            return open_workbook(data, file, self.want, self.options, self.skipped)
        # JATOS exports its JSON as .txt.
        if suffix in _JSON or (suffix == ".txt" and data.startswith((b'[{"', b'{"'))):
            return open_json(data, file, self.want, self.options)
        if suffix in _STATISTICAL:
            return open_statistical(data, file, self.want, stata=suffix == ".dta")
        if suffix == ".parquet":
            return open_parquet(data, file, self.want)
        return self._text.open(data, file, self.skipped)
