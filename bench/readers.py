"""The Python side of readers.ts. Writes one file with the format's own library, and times that library reading it."""

import json
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyedflib
import scipy.io
import soundfile
import wfdb
from scipy.io import arff
from sktime.datasets import load_from_tsfile_to_dataframe

request = json.load(sys.stdin)
path, count = Path(request["path"]), request["values"]
walk = np.random.default_rng(1).normal(size=(count // 250, 250)).cumsum(axis=1).round(4)
pair = walk.reshape(-1, 2)
sound = pair / np.abs(pair).max()


def csv_readers():
    return [lambda engine=engine: pd.read_csv(path, engine=engine).to_numpy() for engine in ("c", "pyarrow")]


def rows():
    pd.DataFrame(walk).add_prefix("t").to_csv(path, index=False)
    return csv_readers()


def log_table():
    return pd.DataFrame({"time": pd.date_range("2024-01-01", periods=len(pair), freq="10ms"), "x": pair[:, 0], "y": pair[:, 1]})


def log():
    log_table().to_csv(path, index=False)
    return [lambda engine=engine: pd.read_csv(path, engine=engine, parse_dates=["time"]) for engine in ("c", "pyarrow")]


def long():
    at = np.arange(len(pair))
    pd.DataFrame({"id": at // 125, "time": at % 125, "x": pair[:, 0], "y": pair[:, 1]}).to_csv(path, index=False)
    return [lambda: pd.read_csv(path, engine="pyarrow").sort_values(["id", "time"]).to_numpy()]


def xlsx():
    pd.DataFrame(walk).add_prefix("t").to_excel(path, index=False)
    return [lambda: pd.read_excel(path)]


def parquet():
    log_table().to_parquet(path)
    return [lambda: pd.read_parquet(path)]


def npy():
    np.save(path, walk.astype("f4"))
    return [lambda: np.load(path).astype(float)]


def npz():
    np.savez_compressed(path, X=walk)
    return [lambda: np.load(path)["X"]]


def mat():
    scipy.io.savemat(path, {"X": walk}, do_compression=True)
    return [lambda: np.ascontiguousarray(scipy.io.loadmat(path)["X"])]


def text_rows(header, end):
    path.write_text(header + "".join(",".join(map(str, row)) + end for row in walk.tolist()))


def ts():
    text_rows("@problemName w\n@timeStamps false\n@univariate true\n@classLabel true a\n@data\n", ":a\n")
    return [lambda: load_from_tsfile_to_dataframe(str(path))]


def weka():
    text_rows("@relation w\n" + "".join(f"@attribute t{at} numeric\n" for at in range(250)) + "@attribute class {a}\n@data\n", ",a\n")
    return [lambda: arff.loadarff(path)]


def wav():
    soundfile.write(path, sound, 44100, "PCM_16")
    return [lambda: np.ascontiguousarray(soundfile.read(path)[0].T), lambda: np.ascontiguousarray(scipy.io.wavfile.read(path)[1].T) / 32768]


def clips():
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for at, clip in enumerate(sound.reshape(-1, 5000)):
            with archive.open(f"{at}.wav", "w") as file:
                soundfile.write(path.with_suffix(".wav"), clip, 8000, "PCM_16")
                file.write(path.with_suffix(".wav").read_bytes())

    def read():
        with zipfile.ZipFile(path) as archive:
            return [scipy.io.wavfile.read(archive.open(name))[1] / 32768 for name in archive.namelist()]

    return [read]


def edf():
    headers = pyedflib.highlevel.make_signal_headers(["a", "b"], sample_frequency=250)
    pyedflib.highlevel.write_edf(str(path), np.ascontiguousarray(pair.T), headers)
    return [lambda: pyedflib.highlevel.read_edf(str(path))]


def record():
    wfdb.wrsamp(path.stem, 360, ["mV"] * 2, ["a", "b"], pair, fmt=["212"] * 2, write_dir=str(path.parent))
    return [lambda: wfdb.rdsamp(str(path.with_suffix("")))]


def seconds(read):
    start = time.perf_counter()
    read()
    return time.perf_counter() - start


ways = globals()[request["job"]]()
print(json.dumps(min(seconds(read) for read in ways for _ in range(request["runs"]))))
