"""A figure as PNG, for programs that can't draw SVG."""

import struct
import zlib

from prereg.base.errors import MachineError
from prereg.report.figures.plot import Plot

# A figure's width in print. Two fit side by side on A4.
INCHES = 3.1
_END_OF_HEADER = 33


def require_font(plot: Plot) -> None:
    """Raise MachineError if a figure's labels can't be drawn, since resvg would leave them out."""
    import resvg_py

    root = plot.svg[: plot.svg.index(">") + 1]
    blank, lettered = (
        resvg_py.svg_to_bytes(svg_string=f'{root}<text y="20">{text}</text></svg>')
        for text in ("", "B")
    )
    if blank == lettered:
        raise MachineError(
            "there is no font here for the figures' labels. Install Liberation Sans or "
            "DejaVu Sans (sudo apt install fonts-dejavu-core), or leave out --parts."
        )


def to_png(plot: Plot, dpi: int) -> bytes:
    """Return a figure at so many dots an inch, with that resolution recorded in it."""
    import resvg_py

    png = bytes(resvg_py.svg_to_bytes(svg_string=plot.svg, width=round(INCHES * dpi)))
    per_metre = round(dpi / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    resolution = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_END_OF_HEADER] + resolution + png[_END_OF_HEADER:]
