"""A figure as the contents of a file."""

from io import BytesIO

from matplotlib.figure import Figure

_MAKER = "Created by netcourse"  # tells our picture from a user's file of the same name
# Without a date, the same figure gives the same PDF.
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"Creator": _MAKER, "CreationDate": None},
    "svg": {"Creator": _MAKER, "Date": None},
    "png": {"Software": _MAKER},
}
FORMATS = tuple(_METADATA)


def figure_bytes(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """The figure in one of the `FORMATS`, on white."""
    contents = BytesIO()
    figure.savefig(contents, format=kind, dpi=dpi, metadata=_METADATA[kind], facecolor="white")
    return contents.getvalue()
