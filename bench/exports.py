"""Reads exports with each tool's own library, or by its documented format, and answers with a record for each item."""

import json
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd


def channels(values, padded=False):
    values = np.atleast_2d(np.asarray(values, dtype=float))
    while padded and np.isnan(values[:, -1]).all():
        values = values[:, :-1]
    return [[None if np.isnan(value) else value for value in channel] for channel in values.tolist()]


def unguarded(text):
    return text[1:] if text[:1] == "'" and text[1:2] in "=+-@" else text


def frame(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def files_in(path, pattern):
    """The files of a zip that match, or the one file."""
    if path.suffix != ".zip":
        return {path.name: path}
    folder = Path(tempfile.mkdtemp(dir=path.parent))
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return {str(file.relative_to(folder)): file for file in sorted(folder.rglob(pattern))}


def csv_pandas(path):
    return [{"id": unguarded(row.id), "label": unguarded(row.label)} for row in frame(path).itertuples()]


def counts_pandas(path):
    return [{"label": unguarded(label)} for label, count in frame(path)[["label", "count"]].values for _ in range(int(count))]


def table_pandas(path):
    table = frame(path)
    names = list(table.columns[list(table.columns).index("confidence") + 1 :])
    is_long = names[0] in ("time", "sample")
    records = []
    for name, rows in table.groupby("id", sort=False):
        values = [[float(cell or "nan") for cell in row] for row in rows[names[is_long:]].values]
        values = channels(np.transpose(values)) if is_long else channels(values, padded=True)
        records.append({"id": unguarded(name), "label": unguarded(rows.label.iloc[0]), "values": values})
    return records


def ucr_with(load):
    def read(path):
        [data] = files_in(path, "*.tsv").values()
        key = frame(f"{data}.key.csv")
        name_of = dict(zip(key.code.astype(int), key.label))
        return [
            {"id": unguarded(name), "label": unguarded(name_of[int(code)]), "values": channels(np.atleast_2d(values)[:, : int(length)])}
            for values, code, name, length in zip(*load(str(data)), key.id, key.length, strict=True)
        ]

    return read


def ucr_by_aeon(path):
    from aeon.datasets import load_from_tsv_file

    return load_from_tsv_file(path)


def ucr_by_numpy(path):
    table = np.loadtxt(path)
    return table[:, 1:], table[:, 0]


def ts_aeon(path):
    from aeon.datasets import load_from_tsfile

    return [{"label": str(label), "values": channels(values)} for values, label in zip(*load_from_tsfile(str(path)))]


def ts_sktime(path):
    from sktime.datasets import load_from_tsfile_to_dataframe

    table, labels = load_from_tsfile_to_dataframe(str(path))
    return [{"label": str(label), "values": channels(list(row))} for row, label in zip(table.values, labels)]


def npz_numpy(path):
    arrays = np.load(path, allow_pickle=False)
    return [
        {"id": str(name), "label": str(label), "values": channels(values[..., :length])}
        for values, label, name, length in zip(*(arrays[key] for key in ("X", "y", "ids", "lengths")), strict=True)
    ]


def label_studio_format(path):
    [config] = files_in(path, "*.xml").values()
    signal, control = ElementTree.parse(config).getroot()
    assert control.get("toName") == signal.get("name")
    records = []
    for task in (task for file in files_in(path, "*.json").values() for task in json.loads(file.read_text("utf-8"))):
        data = task["data"][signal.get("value").removeprefix("$")]
        for result in (result for own in task["annotations"] + task["predictions"] for result in own["result"]):
            assert (result["from_name"], result["to_name"]) == (control.get("name"), signal.get("name"))
            assert result["type"] == control.tag.lower()
            value = result["value"]
            [label] = value[result["type"]]
            assert label in [option.get("value") for option in control]
            if signal.tag == "TimeSeries":
                values = [data[channel.get("column")] for channel in signal]
                assert all(len(own) == len(data[signal.get("timeColumn")]) for own in values)
                records.append({"id": task["data"]["id"], "label": label, "values": values})
            else:
                span = {"seconds": [value["start"], value["end"]]} if "start" in value else {}
                records.append({"file": unquote(data.split("?d=")[1]).removesuffix(".wav"), "label": label, **span})
    return records


def raven_format(path):
    records = []
    for name, file in files_in(path, "*.txt").items():
        table = pd.read_csv(file, sep="\t", keep_default_na=False)
        assert list(table.columns[:3]) == ["Selection", "View", "Channel"]
        assert list(table["Selection"]) == list(range(1, len(table) + 1))
        assert (table["Low Freq (Hz)"] < table["High Freq (Hz)"]).all()
        for start, end, label in table[["Begin Time (s)", "End Time (s)", "Annotation"]].values:
            records.append({"file": name.removesuffix(".exemplar.selections.txt"), "label": label, "seconds": [start, end]})
    return records


def audacity_format(path):
    return [
        {"file": name.rpartition(".exemplar")[0], "label": label, "seconds": [float(start), float(end)]}
        for name, file in files_in(path, "*.txt").items()
        for start, end, label in (line.split("\t") for line in file.read_text("utf-8").splitlines())
    ]


def wfdb_wfdb(path):
    import wfdb

    read = wfdb.rdann(str(path.with_suffix("")), "exm")
    return [
        {"sample": int(sample), "label": note.encode("latin-1").decode() or symbol, "guess": bool(num), "rate": read.fs}
        for sample, symbol, note, num in zip(read.sample, read.symbol, read.aux_note, read.num, strict=True)
    ]


ucr_aeon = ucr_with(ucr_by_aeon)
ucr_numpy = ucr_with(ucr_by_numpy)

request = json.load(sys.stdin)
library = request["library"]
read = globals()[f"{request['format'].replace('-', '_')}_{library}"]
answer = {"version": "" if library == "format" else version(library), "sets": [read(Path(path)) for path in request["paths"]]}
json.dump(answer, sys.stdout, allow_nan=False)
