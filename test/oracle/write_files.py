"""Writes test/fixtures with each format's own library, and files.json with what those libraries read.

The fixtures hold made-up numbers. Of the public files, only sizes and two sums for each channel are kept.
Run it from the project's root, with the Python of bench/environment-formats.yml.
"""

import datetime as dt
import json
import os
from pathlib import Path

import librosa
import numpy as np
import pandas as pd
import pyedflib
import scipy.io
import scipy.signal
import scipy.sparse
import soundfile
import wfdb
from sktime.datasets import load_from_arff_to_dataframe, load_from_tsfile_to_dataframe

OWN = Path("test/fixtures")
PUBLIC = Path("../shared/data/formats")
random = np.random.default_rng(5)
cases = []


def expect(path, items, options=None, **more):
    """`items` is a list of series, each a list of channels. The weighted sum tells any change of order."""
    lanes = [[np.asarray(lane, float) for lane in item] for item in items]
    flat = [np.concatenate([item[channel] for item in lanes]) for channel in range(len(lanes[0]))]
    cases.append({
        "file": str(path.relative_to(OWN if OWN in path.parents else PUBLIC)),
        "own": OWN in path.parents,
        "options": options or {},
        "items": len(lanes),
        "lengths": [len(lane) for lane in flat],
        "gaps": [int(np.isnan(lane).sum()) for lane in flat],
        "sizes": [float(np.nansum(np.abs(lane))) for lane in flat],
        "sums": [float(np.nansum(lane * np.cos(np.arange(len(lane))))) for lane in flat],
        **more,
    })


def rows(matrix):
    return [[row] for row in np.asarray(matrix, float)]


def expect_wav(path):
    samples, rate = soundfile.read(path, always_2d=True)
    expect(path, [samples.T], rates=[rate] * samples.shape[1])


def expect_edf(path):
    with pyedflib.EdfReader(str(path)) as file:
        onsets, _, texts = file.readAnnotations()
        rates = list(file.getSampleFrequencies())
        marks = sorted([[round(onset * max(rates)), str(text)] for onset, text in zip(onsets, texts)], key=lambda mark: mark[0])
        signals = range(file.signals_in_file)
        names = [{"name": file.getLabel(at), "unit": file.getPhysicalDimension(at)} for at in signals]
        expect(path, [[file.readSignal(at) for at in signals]], rates=rates, marks=marks, names=names)


def expect_wfdb(path, **more):
    record = wfdb.rdrecord(str(path.with_suffix("")), smooth_frames=False)
    expect(path, [record.e_p_signal], rates=[record.fs * count for count in record.samps_per_frame], **more)


def expect_nested(path, load):
    table, classes = load(str(path))
    expect(path, [list(row) for row in table.itertuples(index=False)], classCount=len(set(classes)))


def write_arrays():
    matrix, cube = random.normal(size=(4, 9)).round(3), random.normal(size=(3, 2, 7)).round(3)
    kinds = {"fortran": np.asfortranarray(matrix), "big-endian": matrix.astype(">f4"), "half": matrix.astype("f2"), "long": (matrix * 1e12).astype("i8")}
    for name, array in kinds.items():
        np.save(OWN / f"{name}.npy", array)
        expect(OWN / f"{name}.npy", rows(array))
    np.save(OWN / "channels-last.npy", cube.transpose(0, 2, 1).copy())
    expect(OWN / "channels-last.npy", cube)
    np.save(OWN / "objects.npy", np.array([[1.0], [2.0, 3.0]], dtype=object))
    np.savez_compressed(OWN / "set.npz", X=cube, y=np.array(["é", "b", "é"]), fs=250)
    expect(OWN / "set.npz", cube, classes=["é", "b", "é"], rates=[250, 250])
    for name, squeeze in {"plain": False, "compressed": True}.items():
        scipy.io.savemat(OWN / f"{name}.mat", {"data": matrix, "labels": np.array([1, 2, 2, 1], "u1"), "cube": cube}, do_compression=squeeze)
        expect(OWN / f"{name}.mat", rows(matrix), classes=["1", "2", "2", "1"])
        expect(OWN / f"{name}.mat", cube, {"part": "cube"})
    np.savez(OWN / "vectors.npz", t=np.arange(9) / 50, x=matrix[0], y=matrix[1])
    expect(OWN / "vectors.npz", [matrix[:2]], rates=[50, 50])
    scipy.io.savemat(OWN / "trials.mat", {"data": cube.transpose(1, 2, 0), "labels": [7, 8, 7]})
    expect(OWN / "trials.mat", cube, classes=["7", "8", "7"])
    cells = np.array([matrix[0, :5], matrix[1]], dtype=object)
    sparse = scipy.sparse.csc_matrix(np.where(matrix > 0, matrix, 0))
    scipy.io.savemat(OWN / "nested.mat", {"run": {"signals": cells, "ids": np.array(["a", "ü"], dtype=object)}, "thin": sparse})
    expect(OWN / "nested.mat", [[cell] for cell in cells], ids=["a", "ü"])
    expect(OWN / "nested.mat", rows(sparse.toarray()), {"part": "thin"})


def write_recordings():
    sound = random.uniform(-0.9, 0.9, (21, 2))
    for encoding in ["PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW", "ALAW"]:
        soundfile.write(OWN / f"{encoding.lower()}.wav", sound, 11025, encoding)
        expect_wav(OWN / f"{encoding.lower()}.wav")
    for suffix, kind, most in [("edf", pyedflib.FILETYPE_EDFPLUS, 2**15), ("bdf", pyedflib.FILETYPE_BDFPLUS, 2**23)]:
        with pyedflib.EdfWriter(str(OWN / f"night.{suffix}"), 2, kind) as file:
            file.setStartdatetime(dt.datetime(2024, 2, 29, 23, 59, 58))
            file.setSignalHeaders([
                {"label": name, "dimension": unit, "sample_frequency": rate, "physical_min": -5, "physical_max": 20, "digital_min": -most, "digital_max": most - 1}
                for name, unit, rate in [("EEG Fz", "uV", 20), ("Breath", "L", 8)]
            ])
            file.writeSamples([random.normal(size=80), random.normal(size=32)])
            file.writeAnnotation(0, 2, "Wach")
            file.writeAnnotation(2, 2, "Träumt")
        expect_edf(OWN / f"night.{suffix}")
    for storage in ["16", "212", "80", "24"]:
        signal = random.normal(size=(33, 3))
        signal[5, 1] = np.nan
        wfdb.wrsamp(f"r{storage}", 125, ["mV"] * 3, ["I", "II", "lead V"], signal, fmt=[storage] * 3, write_dir=str(OWN))
        marks = {}
        if storage == "212":
            samples = [3, 3, 20, 90_000]
            wfdb.wrann("r212", "atr", np.array(samples), ["+", "N", "V", "A"], aux_note=["(AFIB", "", "", ""], chan=np.array([0, 1, 1, 2]), fs=125, write_dir=str(OWN))
            marks = {"marks": [list(mark) for mark in zip(samples, ["(AFIB", "N", "V", "A"])]}
        expect_wfdb(OWN / f"r{storage}.hea", **marks)


def write_tables():
    times = pd.date_range("2024-03-31 01:59:58", periods=6, freq="500ms")
    log = pd.DataFrame({"when": times, "x": random.normal(size=6).round(3), "y": [1, 2, None, 4, 5, 6]})
    wide = pd.DataFrame(random.normal(size=(3, 5)).round(3)).add_prefix("t").assign(id=["a", "b", "c"], site=["n", "s", "n"])
    with pd.ExcelWriter(OWN / "book.xlsx") as book:
        pd.DataFrame({"About": ["Made-up numbers"]}).to_excel(book, sheet_name="Notes", index=False)
        log.to_excel(book, sheet_name="Log", index=False, startrow=2, startcol=1)
        wide.to_excel(book, sheet_name="Wide")
    expect(OWN / "book.xlsx", [[log.x, log.y]], rates=[2, 2])
    expect(OWN / "book.xlsx", rows(wide.iloc[:, :5]), {"part": "wide"}, ids=["a", "b", "c"])
    long = pd.concat([log.assign(id=2**60 + 1), log.assign(id=2**60 + 2, x=-log.x)]).sample(frac=1, random_state=1)
    long.to_parquet(OWN / "long.parquet", compression="gzip", row_group_size=5, index=False)
    groups = [group.sort_values("when") for _, group in long.groupby("id", sort=False)]
    expect(OWN / "long.parquet", [[group.x, group.y] for group in groups], ids=[str(group.id.iloc[0]) for group in groups], rates=[2, 2])
    log.assign(when=times - times[0]).rename(columns={"when": "time"}).to_parquet(OWN / "spans.parquet")
    expect(OWN / "spans.parquet", [[log.x, log.y]], rates=[2, 2])
    lists = pd.DataFrame({"age": [31, 45], "label": ["p", "q"], "x": [[1.5, 2], [3, None, 5]], "y": [[0.5, 1], [2, 3, 4]]})
    lists.to_parquet(OWN / "lists.parquet")
    expect(OWN / "lists.parquet", list(zip(lists.x, lists.y)), classes=["p", "q"])


def read_public():
    for path in sorted(PUBLIC.glob("wav/*.wav")):
        expect_wav(path)
    for path in sorted(PUBLIC.glob("edf/*")):
        expect_edf(path)
    for path in sorted(PUBLIC.glob("wfdb/*.hea")):
        expect_wfdb(path)
    for path in sorted(PUBLIC.glob("ts/*")):
        expect_nested(path, load_from_tsfile_to_dataframe)
    for path in sorted(PUBLIC.glob("arff/*")):
        expect_nested(path, load_from_arff_to_dataframe)
    arrays = [(path, None, np.load(path)) for path in sorted(PUBLIC.glob("npy/*.npy"))]
    arrays += [(path, name, array) for path in sorted(PUBLIC.glob("npy/*.npz")) for name, array in np.load(path).items()]
    for path in sorted(PUBLIC.glob("mat/*.mat")):
        if "hdf5" not in path.name and "string" not in path.name:
            arrays += [(path, name, array) for name, array in scipy.io.loadmat(path, spmatrix=False).items() if name[0] != "_"]
    for path, name, array in arrays:
        array = array.toarray() if scipy.sparse.issparse(array) else array
        if array.dtype.names:
            expect(path, rows(array["doublefield"][0, 0]))
        elif array.dtype == object:
            expect(path, [[cell[0]] for cell in array[0, 1:]])
        else:
            items = array if array.ndim == 3 else rows(np.atleast_2d(array))
            expect(path, items, {"layout": "rows", "labelColumn": "none", **({"part": name} if name else {})})

    def recording(name, table):
        expect(PUBLIC / name, [table.astype(float).to_numpy().T])

    for name in ["csv/nab_ambient_temperature_system_failure.csv", "csv/occupancy_datatest.txt", "label-studio/time_series.csv"]:
        recording(name, pd.read_csv(PUBLIC / name).iloc[:, 1:])
    for name in ["alltypes_dictionary", "alltypes_plain", "alltypes_plain.snappy"]:
        table = pd.read_parquet(PUBLIC / f"parquet/{name}.parquet").sort_values("timestamp_col")
        recording(f"parquet/{name}.parquet", table.drop(columns=["id", "date_string_col", "timestamp_col"]))
    for name in ["Chinatown", "PickupGestureWiimoteZ"]:
        table = pd.read_parquet(PUBLIC / f"parquet/{name}.long.parquet").reset_index(drop=True)
        blocks = table.groupby((table.tid != table.tid.shift()).cumsum())
        expect(PUBLIC / f"parquet/{name}.long.parquet", [[block.dim0] for _, block in blocks], classCount=table.label.nunique())
    for name, column in [("list_columns", "int64_list"), ("datapage_v2.snappy", "e")]:
        path = PUBLIC / f"parquet/{name}.parquet"
        expect(path, [[cell] for cell in pd.read_parquet(path)[column].dropna()])
    for name in ["byte_stream_split.zstd", "delta_binary_packed"]:
        expect(PUBLIC / f"parquet/{name}.parquet", rows(pd.read_parquet(PUBLIC / f"parquet/{name}.parquet")))
    for name in ["parquet/delta_binary_packed_expect.csv", "label-studio/test_from_video_tutorial.csv"]:
        expect(PUBLIC / name, rows(pd.read_csv(PUBLIC / name)))
    path = PUBLIC / "trainset/sample_trainset.csv"
    expect(path, [[group.sort_values("timestamp").value] for _, group in pd.read_csv(path).groupby("series", sort=False)])
    path = PUBLIC / "tsv/GunPoint_TRAIN.tsv"
    expect(path, rows(np.loadtxt(path)[:, 1:]), classCount=2)
    for sheet, table in pd.read_excel(PUBLIC / "xlsx/datasets.xlsx", sheet_name=None).items():
        expect(PUBLIC / "xlsx/datasets.xlsx", rows(table.select_dtypes("number")), {"part": sheet})


def spectra():
    """Of a chirp that test/oracle/spectra.test.ts makes too. Its 3,840 samples are whole frames at both sizes."""
    at = np.arange(3840)
    chirp = np.sin(0.2 * at + 3e-4 * at**2) + 0.1 * np.cos(at**2)
    welch = 10 * np.log10(scipy.signal.welch(chirp, 100, nperseg=256)[1][1:-1])
    frames = librosa.util.frame(chirp, frame_length=384, hop_length=192, axis=0)
    frames = (frames - frames.mean(axis=1, keepdims=True)) * scipy.signal.get_window("hann", 384)
    powers = np.abs(np.fft.rfft(frames, 512)) ** 2 * 2 / (8000 * 0.375 * 384)
    bands = librosa.filters.mel(sr=8000, n_fft=512, n_mels=40, htk=True, norm=1, dtype=float)
    mfcc = librosa.feature.mfcc(S=10 * np.log10(bands @ powers.T), n_mfcc=13).mean(axis=1)
    return {"welch": list(welch.round(6)), "mfcc": list(mfcc.round(6))}


Path("test/oracle/spectra.json").write_text(json.dumps(spectra()) + "\n")
os.makedirs(OWN, exist_ok=True)
write_arrays()
write_recordings()
write_tables()
read_public()
Path("test/oracle/files.json").write_text(json.dumps(cases, separators=(",", ":"), ensure_ascii=False) + "\n")
