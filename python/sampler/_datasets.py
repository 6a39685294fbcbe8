"""Arranges a run's regions, and each kind of study, as an xarray Dataset."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _frames

if TYPE_CHECKING:
    import pandas
    import xarray

    from ._native import Columns

    Key = tuple[str, tuple[str, ...], int]


def _add_regions(table: pandas.DataFrame, keys: list[Key]) -> dict[Key, str]:
    """Gives each row the label of its key, and returns the labels in order."""
    distinct = list(dict.fromkeys(keys))
    labels = dict(zip(distinct, _frames.labels(distinct), strict=True))
    table["region"] = [labels[key] for key in keys]
    return labels


def _with_paths(data: xarray.Dataset, labels: dict[Key, str]) -> xarray.Dataset:
    return data.assign_coords(
        name=("region", [path[-1] for _, path, _ in labels]),
        path=("region", [" > ".join(path) for _, path, _ in labels]),
        depth=("region", [len(path) - 1 for _, path, _ in labels]),
        profile=("region", [table for table, _, _ in labels]),
    )


def _keys_of_study(table: pandas.DataFrame, summary: dict[str, Any], repeats: int) -> list[Key]:
    """A study's table has this many rows for each of its summary's regions, whose paths are not joined."""
    keys = [(each["profile"], tuple(each["path"]), each["occurrence"]) for each in summary["regions"]]
    return [keys[row // repeats] for row in range(len(table))]


def of_run(tables: list[Columns], summary: dict[str, Any]) -> xarray.Dataset:
    """Over `region`, and `segment` if there are several."""
    segments = summary["run"]["segments"]
    merged: Columns = {}
    titles: list[str] = []
    for columns in tables:
        title = columns["format"][0] if columns["format"] else ""
        title = title if title not in titles else f"{title} {len(set(titles)) + 1}"
        titles += [title] * len(columns["name"])
        for name, values in columns.items():
            merged.setdefault(name, []).extend(values)
    if not titles:
        return _frames.empty_dataset()

    table = _frames.regions(merged)
    table["segment"] = [segments[index]["number"] if index is not None else -1 for index in merged["segment"]]
    table["profile"] = titles
    occurrences = table.groupby(["profile", "segment", "path"]).cumcount()
    labels = _add_regions(table, list(zip(titles, table["path"], occurrences, strict=True)))
    dimensions: dict[str, list[Any]] = {"region": list(labels.values())}
    if len(segments) > 1:
        dimensions["segment"] = sorted({each["number"] for each in segments} | set(table["segment"]))
    unit = str(merged["unit"][0])
    units = dict.fromkeys(["mean", "min", "max", "self", "total"], unit)
    units |= dict.fromkeys(["calls", "ranks", "min_rank", "max_rank", "share", "balance", "purity", "resolved"], "1")
    units |= {"joules": "J", "self_joules": "J", "watts": "W"}
    return _with_paths(_frames.dataset(table, dimensions, units), labels)


def of_scaling(runs: pandas.DataFrame, regions: pandas.DataFrame, summary: dict[str, Any]) -> xarray.Dataset:
    """The runs' figures over `cores`, and the regions' over `region` too."""
    if not summary["others"]:
        return _of_configuration(runs, regions, summary)
    each = {}
    for study in [summary, *summary["others"]]:
        name = study["configuration"]
        own_runs, own_regions = (table[table["configuration"] == name].copy() for table in (runs, regions))
        each[name] = _of_configuration(own_runs, own_regions, study).reset_coords(drop=True)
    import xarray

    joined = xarray.concat(each.values(), "configuration", join="outer", combine_attrs="drop_conflicts")
    return joined.assign_coords(configuration=list(each))


def _of_configuration(runs: pandas.DataFrame, regions: pandas.DataFrame, summary: dict[str, Any]) -> xarray.Dataset:
    per_day = "/day" if summary["per_simulated_day"] else ""
    cores = list(runs["cores"])
    units = dict.fromkeys(["time", "min_time", "max_time"], f"s{per_day}")
    units |= dict.fromkeys(["repeats", "speedup", "efficiency", "modelled"], "1")
    units |= {"seconds": "s", "sypd": "year/day", "chsy": "hour/year", "joules": "J", "jpsy": "J/year"}
    data = _frames.dataset(runs, {"cores": cores}, units)
    if regions.empty:
        return data
    labels = _add_regions(regions, _keys_of_study(regions, summary, len(cores)))
    units = {"time": f"s{per_day}", "speedup": "1", "efficiency": "1", "own_cores": "1"}
    of_regions = _frames.dataset(regions, {"region": list(labels.values()), "cores": cores}, units)
    of_regions = of_regions.rename({name: f"region_{name}" for name in of_regions.data_vars})
    return data.merge(_with_paths(of_regions, labels))


def of_comparison(changes: pandas.DataFrame, summary: dict[str, Any]) -> xarray.Dataset:
    """Over `region`, for the regions in the unit of the first."""
    regions = changes[changes["kind"] == "region"].copy()
    if regions.empty:
        return _frames.empty_dataset()
    keys = _keys_of_study(regions, summary, 1)
    unit = regions["unit"].iloc[0]
    is_kept = list(regions["unit"] == unit)
    regions = regions[is_kept].copy()
    labels = _add_regions(regions, [key for key, kept in zip(keys, is_kept, strict=True) if kept])
    units = dict.fromkeys(["base", "base_min", "base_max", "new", "new_min", "new_max"], unit)
    units |= dict.fromkeys(["change", "change_low", "change_high"], "1")
    return _with_paths(_frames.dataset(regions, {"region": list(labels.values())}, units), labels)


def of_trend(runs: pandas.DataFrame, summary: dict[str, Any]) -> xarray.Dataset:
    """Over `run`, in the order of the history."""
    per_day = "/day" if summary["per_simulated_day"] else ""
    runs = runs.rename(columns={"index": "run"})
    units = {"seconds": f"s{per_day}", "level": f"s{per_day}", "joules": f"J{per_day}"}
    units |= {"cores": "1", "modelled": "1", "simulated_days": "day", "sypd": "year/day", "chsy": "hour/year"}
    data = _frames.dataset(runs, {"run": list(runs["run"])}, units)
    return data.assign_coords(name=("run", list(runs["name"])))


def of_layout(components: pandas.DataFrame, summary: dict[str, Any]) -> xarray.Dataset:
    """Over `component`."""
    components = components.rename(columns={"name": "component"})
    units = dict.fromkeys(["seconds", "present_seconds"], "s/day" if summary["per_simulated_day"] else "s")
    units |= dict.fromkeys(["ranks", "first_rank", "present_ranks", "extrapolated", "waits"], "1")
    return _frames.dataset(components, {"component": list(components["component"])}, units)
