"""Tables as pandas and xarray hold them. Both are imported only here, and only when they are needed."""

from __future__ import annotations

import importlib
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Hashable, Mapping, Sequence

    import pandas
    import xarray

    from ._native import Columns

SERIES_TYPES = {
    "time": "str",
    "seconds": "str",
    "host": "str",
    "trial": "Int64",
    "group": "str",
    "device": "str",
    "name": "str",
    "unit": "str",
    "value": "str",
}


def _need(name: str) -> None:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {name}; pip install 'sampler-hpc[{name}]'", name=name) from error


def frame(columns: Columns) -> pandas.DataFrame:
    """What is unknown becomes NaN, or NA among flags."""
    _need("pandas")
    import pandas

    series = {}
    for name, values in columns.items():
        first = next((value for value in values if value is not None), None)
        dtype = None
        if first is None and values:
            dtype = "float64"
        elif isinstance(first, bool) and None in values:
            dtype = "boolean"
        series[name] = pandas.Series(values, dtype=dtype)
    return pandas.DataFrame(series)


def regions(columns: Columns) -> pandas.DataFrame:
    """A path is a tuple of names, so that it can be grouped by."""
    import json

    return frame({**columns, "path": [tuple(json.loads(path)) for path in columns["path"]]})


def series(csv: str | None) -> pandas.DataFrame:
    """From the text of `export --to series-csv`."""
    _need("pandas")
    import io

    import pandas

    text = io.StringIO(csv or ",".join(SERIES_TYPES))
    # A host may be called NA.
    table = pandas.read_csv(text, dtype=SERIES_TYPES, keep_default_na=False, na_values=[""])
    # The parser of older pandas can change a figure's last digit.
    table = table.astype({"seconds": "float64", "value": "float64"})
    table["time"] = pandas.to_datetime(table["time"], utc=True)
    return table


def labels(keys: Sequence[tuple[str, Sequence[str], int]]) -> list[str]:
    """Tells regions apart, from each one's table, path and occurrence, by as little as will do."""
    names = [path[-1] for _, path, _ in keys]
    longer = [
        [" > ".join(path) for _, path, _ in keys],
        [f"{table}: {' > '.join(path)}" for table, path, _ in keys],
    ]
    for candidates in longer:
        counts = Counter(names)
        names = [name if counts[name] == 1 else other for name, other in zip(names, candidates, strict=True)]
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[index] = f"{name} #{seen[name]}"
    return names


def dataset(
    table: pandas.DataFrame, dimensions: Mapping[str, Sequence[Hashable]], units: Mapping[str, str]
) -> xarray.Dataset:
    """The columns that have units and any figures, over the dimensions' columns in the order of their labels."""
    _need("xarray")
    import xarray

    names = [name for name in units if table[name].notna().any()]
    indexed = table.set_index(list(dimensions))[names].astype("float64")
    data = xarray.Dataset.from_dataframe(indexed).reindex(dimensions)
    for name in names:
        data[name].attrs["units"] = units[name]
    return data


def empty_dataset() -> xarray.Dataset:
    """One with no regions."""
    _need("xarray")
    import xarray

    return xarray.Dataset(coords={"region": []})
