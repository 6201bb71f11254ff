"""Results as one self-contained HTML page."""

import io
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from singleout.batch.progress import Progress
from singleout.batch.results import VERDICTS, Summary
from singleout.batch.store import Store
from singleout.batch.workers import Workers, each_done
from singleout.files.pages import data_uri, render
from singleout.files.writing import replacing
from singleout.scene.text import printable

# Beyond this the page holds the worst rows, and counts the rest.
MAX_ROWS = 20_000
# Thumbnails shrink as they multiply, so that the page stays within some tens of megabytes.
THUMBNAIL_PIXELS, MIN_SIDE_PX, MAX_SIDE_PX = 200_000_000, 128, 480
SHOWN = ("row", "id", "image", "phrase", "expect", "verdict", "passed", "suggestion", "target")
SHOWN_TOO = ("object", "probability", "fault", "notes")


def write_report(
    path: Path, name: str, summary: Summary, store: Store, pool: Workers, progress: Progress
) -> None:
    """Each picture is stored once; the page draws each row's boxes over it."""
    pictures: dict[Path, int] = {}
    rows = []
    for result, picture in store.worst(MAX_ROWS):
        row = {key: getattr(result, key) for key in (*SHOWN, *SHOWN_TOO)}
        row["candidates"] = [msgspec.structs.astuple(each) for each in result.candidates]
        if result.objects is not None:
            row["picture"] = pictures.setdefault(picture, len(pictures))
        rows.append({key: value for key, value in row.items() if value is not None})

    side_px = int((THUMBNAIL_PIXELS / max(1, len(pictures))) ** 0.5)
    shrink = partial(_thumbnail, side_px=min(max(side_px, MIN_SIDE_PX), MAX_SIDE_PX))
    thumbnails = []
    for _, thumbnail in each_done(pool, shrink, pictures):
        thumbnails.append(thumbnail)
        progress.advance("Thumbnails", len(thumbnails), len(pictures))

    page = render(
        "singleout.batch",
        "report.html",
        name=printable(name),
        summary=summary,
        verdicts=[verdict for verdict in VERDICTS if summary.verdicts[verdict]],
        data={"rows": rows, "pictures": thumbnails},
    )
    with replacing(path) as file:
        file.write(page.encode())


def _thumbnail(path: Path, *, side_px: int) -> dict[str, Any] | None:
    import PIL.Image

    from singleout.vision.reading import read_image

    try:
        image = PIL.Image.fromarray(read_image(path).rgb)
    except (ValueError, OSError, MemoryError):
        return None  # it has gone since it was scored; its rows still stand
    size, file = image.size, io.BytesIO()
    image.thumbnail((side_px, side_px))
    image.save(file, "WEBP", quality=60, method=2)
    return {"size": size, "uri": data_uri(file.getvalue(), "image/webp")}
