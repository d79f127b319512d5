"""Image files to pixels, with Pillow. Native only: in the page, the browser does the decoding."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pynn.errors import PynnError
from pynn.linalg import Array

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 250_000_000  # the largest phone cameras make 200 million
FORMATS = ("PNG", "JPEG", "WebP", "AVIF", "GIF", "BMP", "TIFF", "PPM")


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise PynnError(
            f"{name} is too large: {width:,} × {height:,} pixels, "
            f"and the limit is {MAX_PIXELS // 10**6} megapixels."
        )


@contextmanager
def _our_limit() -> Iterator[None]:
    """Pillow's own size limit is below what phones make, so ours stands in for it."""
    from PIL import Image

    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def _to_bytes(image: "Image") -> Array:
    from PIL import Image

    if image.mode.startswith("I;16"):
        return (np.asarray(image) >> 8).astype(np.uint8)
    if image.mode in ("I", "F"):  # these do not say how bright white is
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(min=0)
        white = next((top for top in (1, 255, 65535) if values.max() <= top), values.max())
        return np.rint(values * (255 / white)).astype(np.uint8)
    if image.has_transparency_data:
        mode = "RGBA"
    else:
        mode = "L" if image.mode != "P" and Image.getmodebase(image.mode) == "L" else "RGB"
    return np.asarray(image if image.mode == mode else image.convert(mode))


def decode_picture(
    source: Path | bytes, name: str | None = None, *, enough: int | None = None
) -> Array:
    """The picture in a file, or in a file's bytes, turned upright as its EXIF data asks.

    It is uint8: (h, w) if grey, (h, w, 3) if in colour, and (h, w, 4) if it has transparency.
    `name` is what messages call it. Given `enough`, a JPEG may come back smaller, which is much
    quicker, but with no side cut to fewer pixels than that.
    """
    from PIL import Image, ImageOps, UnidentifiedImageError

    name = name or (str(source) if isinstance(source, Path) else "The image")
    formats = [known.upper() for known in FORMATS]
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        try:
            with _our_limit(), Image.open(file, formats=formats) as image:
                check_size(*image.size, name)
                if enough:
                    image.draft(None, (enough, enough))
                ImageOps.exif_transpose(image, in_place=True)
                return _to_bytes(image)
        except (PynnError, MemoryError):
            raise
        except Image.DecompressionBombError:
            message = f"is too large: the limit is {MAX_PIXELS // 10**6} megapixels"
        except UnidentifiedImageError:
            message = f"is not an image in a format that pynn reads ({', '.join(FORMATS)})"
        except Exception as error:  # Pillow's decoders raise many kinds
            message = f"is damaged or cut short ({error})"
    raise PynnError(f"{name} {message}.")
