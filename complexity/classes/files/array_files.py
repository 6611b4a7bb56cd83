"""A table from an .npy file. Its floats stay floats, as they do in FunctionClass(array)."""

import io
import tokenize

import numpy as np

from complexity.classes.files.spellings import Floats
from complexity.classes.files.tables import Table, check_extent, table_of


def array_table(content: bytes, file: str) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, MemoryError, tokenize.TokenError) as error:
        raise ValueError(f"{file} is not a whole array of numbers ({error}). Save it again with numpy.save.") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biufU":
        raise ValueError(
            f"{file} holds {array.dtype.name} in the shape {array.shape}. "
            "Save a two-dimensional array of real numbers, with a row for each function."
        )
    check_extent(len(array), array.size, file)
    if array.dtype.kind == "U":
        return table_of(enumerate(array.tolist(), 1), file).noting("an array of text")
    numbers, codes = np.unique(array.astype(float) if array.dtype.kind == "f" else array, return_inverse=True)
    codes = codes.reshape(array.shape).astype(np.min_scalar_type(len(numbers)))
    return Table(codes, np.arange(1, len(array) + 1), Floats(numbers), (f"an array of {array.dtype.name}",), "")
