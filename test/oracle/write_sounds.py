"""Writes test/fixtures/sound. Each compressed file has a WAV of the same stem, with the samples that it must give.

Run it from the project's root, with ffmpeg and flac on PATH.
"""

import subprocess
from pathlib import Path

DIRECTORY = Path("test/fixtures/sound")
CHIRP = "0.6*sin(900*t+2000*t*t)"


def run_ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments[:-1], "-bitexact", arguments[-1]], check=True)


def describe_source(expressions: list[str], rate: int, seconds: float) -> list[str]:
    return ["-f", "lavfi", "-i", f"aevalsrc='{'|'.join(expressions)}':s={rate}:d={seconds}"]


def write_flac(stem: str, source: list[str], codec: str) -> None:
    wav = DIRECTORY / f"{stem}.wav"
    run_ffmpeg(*source, "-c:a", codec, wav)
    subprocess.run(["flac", "-s", "-f", "--lax", "--no-padding", "-b", "256", wav], check=True)


def write_lossy(name: str, source: list[str], encoder_options: list[str], decoder_options: list[str] = []) -> None:
    path = DIRECTORY / name
    run_ffmpeg(*source, *encoder_options, path)
    run_ffmpeg(*decoder_options, "-i", path, "-c:a", "pcm_f32le", path.with_suffix(".wav"))


DIRECTORY.mkdir(exist_ok=True)
# It ends in silence, whose frames are shorter than the longest frame header.
write_flac("stereo-16", describe_source([f"lt(t,0.3)*{CHIRP}", "lt(t,0.3)*(2*random(0)-1)"], 8000, 0.448), "pcm_s16le")
# A frame header cannot hold this rate.
write_flac("mono-24", describe_source(["clip(3*random(0)-1.5,-1,1)"], 700001, 0.001), "pcm_s24le")
write_flac("mono-8", describe_source(["clip(3*random(0)-1.5,-1,1)"], 8000, 0.1), "pcm_u8")
write_lossy("mono-mp3.mp3", describe_source([CHIRP], 8000, 0.7), ["-metadata", "title=chirp"])
write_lossy("stereo-mp3.mp3", describe_source([CHIRP, "0.3*sin(700*t)"], 32000, 0.1), [])
PAGE_OPTIONS = ["-page_duration", "40000"]
write_lossy("vorbis.ogg", describe_source([CHIRP], 8000, 0.7), ["-c:a", "libvorbis", *PAGE_OPTIONS])
write_lossy(
    "surround.ogg",
    [*describe_source([f"0.5*sin({frequency}*t)" for frequency in (500, 1500, 2500)], 8000, 0.2), "-af", "channelmap=0|1|2:3.0"],
    ["-c:a", "libvorbis", *PAGE_OPTIONS],
)
write_lossy(
    "opus.opus",
    describe_source([CHIRP], 48000, 0.15),
    ["-c:a", "libopus", *PAGE_OPTIONS],
    ["-c:a", "libopus", "-request_sample_fmt", "flt"],
)
