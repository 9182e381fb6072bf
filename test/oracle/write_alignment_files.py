"""Writes the fixtures of test/table-alignment.test.ts with each format's own library.

Needs numpy, scipy, pandas, pyarrow and openpyxl.
"""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook
from scipy.io import savemat

OUTPUT_DIRECTORY = Path(__file__).parent.parent / "fixtures" / "alignment"
SAMPLE_NAMES = ["t0", "t1", "t2"]
LARGE_INTEGERS = [2**62 + 1, 2**62 + 2, -(2**53) - 1]


def write_parquet(name, frame, index=None):
    frame.to_parquet(OUTPUT_DIRECTORY / f"{name}.parquet", index=index, write_statistics=False)


def create_cell_array(entries):
    cells = np.empty(len(entries), dtype=object)
    for index, entry in enumerate(entries):
        cells[index] = entry
    return cells


def write_empty_rows():
    """Of six series, the first, third and last have no value. Series n starts with n + 0.5."""
    values = np.arange(1, 7)[:, None] + np.array([0.5, 0.25, 0.75])
    values[[0, 2, 5]] = np.nan
    classes = np.array(list("abcdef"))
    np.save(OUTPUT_DIRECTORY / "empty-rows.npy", values)
    np.savez(OUTPUT_DIRECTORY / "empty-rows.npz", X=values, y=classes)
    np.savez(OUTPUT_DIRECTORY / "empty-columns.npz", X=values.T, y=classes)
    np.savez(OUTPUT_DIRECTORY / "empty-rows-3d.npz", X=np.stack([values, values], axis=1), y=classes)
    savemat(OUTPUT_DIRECTORY / "empty-rows.mat", {"X": values, "y": classes})
    cells = [np.zeros((0, 0)) if np.isnan(row[0]) else np.stack([row, row]) for row in values]
    cells[2] = np.nan
    class_cells = create_cell_array([np.zeros((0, 0)), *"bcdef"])
    savemat(OUTPUT_DIRECTORY / "empty-cells.mat", {"X": create_cell_array(cells), "y": class_cells})
    frame = pd.DataFrame(values, columns=SAMPLE_NAMES)
    write_parquet("empty-rows", frame)
    frame.to_excel(OUTPUT_DIRECTORY / "empty-rows.xlsx", index=False)
    write_parquet("empty-lists", pd.DataFrame({"x": [None, values[1], [], values[3], values[4], values[5]]}))


def write_dropouts():
    """Both channels of 240 samples miss 0, 220 to 224 and 239. The second also misses the first 210."""
    values = (np.arange(480).reshape(240, 2) % 7).astype("float32")
    values[[0, *range(220, 225), 239]] = np.nan
    values[:210, 1] = np.nan
    np.save(OUTPUT_DIRECTORY / "dropout.npy", values)
    savemat(OUTPUT_DIRECTORY / "dropout.mat", {"a": values[:, 0], "b": values[:, 1]}, do_compression=True)
    frame = pd.DataFrame(values, columns=["a", "b"])
    write_parquet("dropout", frame)
    frame.to_excel(OUTPUT_DIRECTORY / "dropout.xlsx", index=False)


def write_signals_named_time():
    signal = np.round(100 * np.sin(np.arange(120) / 3)).astype("int8")
    savemat(OUTPUT_DIRECTORY / "signal-named-time.mat", {"DE_time": signal, "FE_time": -signal})
    np.savez(OUTPUT_DIRECTORY / "signal-named-time.npz", t=signal, x=-signal)


def write_large_integers():
    values = np.arange(9).reshape(3, 3) + 0.5
    integers = np.array(LARGE_INTEGERS)
    np.savez(OUTPUT_DIRECTORY / "large-integers.npz", X=values, ids=integers, y=integers.astype(">i8"))
    np.save(OUTPUT_DIRECTORY / "large-integers.npy", np.column_stack([integers, integers, np.arange(9).reshape(3, 3)]))
    class_cells = create_cell_array(list(integers))
    savemat(OUTPUT_DIRECTORY / "large-integers.mat", {"X": values, "ids": integers, "y": class_cells})
    decimals = [Decimal(integer) for integer in LARGE_INTEGERS]
    columns = {"id": pa.array(decimals, pa.decimal128(38, 0)), "label": integers, **dict(zip(SAMPLE_NAMES, values.T))}
    pq.write_table(pa.table(columns), OUTPUT_DIRECTORY / "large-integers.parquet", write_statistics=False)
    workbook = Workbook()
    workbook.active.append(["id", "label", *SAMPLE_NAMES])
    for integer, row in zip(LARGE_INTEGERS, values):
        workbook.active.append([str(integer), str(integer), *row])
        # openpyxl rounds an int to 16 digits, so the digits are written as text and retyped as a number.
        for cell in workbook.active[workbook.active.max_row][:2]:
            cell.data_type = "n"
    workbook.save(OUTPUT_DIRECTORY / "large-integers.xlsx")


def write_indices():
    frame = pd.DataFrame(np.arange(9).reshape(3, 3) + 0.5, columns=SAMPLE_NAMES)
    write_parquet("range-named", frame.set_axis(pd.RangeIndex(0, 3, name="probe")))
    write_parquet("range-unnamed", frame.set_axis(pd.RangeIndex(30, 0, -10)))
    write_parquet("range-large", frame.set_axis(pd.RangeIndex(2**62 + 1, 2**62 + 4, name="id")))
    write_parquet("stored-default", frame, index=True)
    write_parquet("stored-named", frame.set_axis(pd.Index([7, 3, 9], name="probe")))
    write_parquet("range-lists", pd.DataFrame({"x": list(frame.values)}, index=pd.RangeIndex(5, 8)))
    sliced = pa.Table.from_pandas(frame.set_axis(pd.RangeIndex(101, 104))).slice(1)
    pq.write_table(sliced, OUTPUT_DIRECTORY / "range-stale.parquet", write_statistics=False)
    frame.to_excel(OUTPUT_DIRECTORY / "index.xlsx")

    recording = pd.DataFrame({"x": np.arange(24) % 5 + 0.5})
    write_parquet("range-time", recording.set_axis(pd.RangeIndex(1000, 1240, 10, name="time_ms")))
    write_parquet("range-recording", recording.set_axis(pd.RangeIndex(100, 124)))
    write_parquet("stored-timedelta", recording.set_axis(pd.to_timedelta(np.arange(24) * 2 + 1, unit="s")))
    levels = pd.MultiIndex.from_product([[7, 9], np.arange(12)], names=["sensor", "time"])
    write_parquet("stored-levels", recording.set_axis(levels))
    write_parquet("stored-unnamed-levels", recording.set_axis(levels.set_names([None, None])))


OUTPUT_DIRECTORY.mkdir(exist_ok=True)
write_empty_rows()
write_dropouts()
write_signals_named_time()
write_large_integers()
write_indices()
