"""Writes tests/fixtures/draw/zarr-variants.zip: the example replay buffer, saved again by Zarr
itself in each of the ways below, in one Zip64 archive.

Needs zarr<3 and numcodecs<0.16.
"""

import zipfile
from pathlib import Path

import zarr
from numcodecs import Blosc, GZip, VLenUTF8, Zlib, Zstd

ROOT = Path(__file__).parent.parent.parent
NUMBERS = ["data/action", "data/agent_pos", "labels/boundary_angle", "meta/episode_ends"]
VARIANTS = {
    "blosc-lz4-shuffle": {"compressor": Blosc("lz4", shuffle=Blosc.SHUFFLE)},
    "blosc-lz4hc-blocks": {"compressor": Blosc("lz4hc", blocksize=256)},
    "blosc-zstd-bitshuffle": {"compressor": Blosc("zstd", shuffle=Blosc.BITSHUFFLE)},
    "blosc-lz4-bitshuffle-in-eights": {"compressor": Blosc("lz4", 5, Blosc.BITSHUFFLE, 256)},
    "blosc-blosclz": {"compressor": Blosc("blosclz")},
    "blosc-zlib": {"compressor": Blosc("zlib", shuffle=Blosc.NOSHUFFLE)},
    "zstd": {"compressor": Zstd()},
    "zlib-by-column": {"compressor": Zlib(), "order": "F"},
    "gzip-nested-narrow": {"compressor": GZip(), "dimension_separator": "/", "columns": 2},
    "big-endian-doubles": {"compressor": None, "floats": ">f8", "names": ">U20"},
}


def save(source, columns=3, floats="<f4", names=None, **options):
    store = {}
    for name in NUMBERS:
        values = source[name][:]
        dtype = floats if values.dtype.kind == "f" else values.dtype
        chunks = (150, *(min(columns, width) for width in values.shape[1:]))
        zarr.array(values, dtype=dtype, chunks=chunks, store=store, path=name, **options)
    text = {"dtype": names} if names else {"dtype": object, "object_codec": VLenUTF8()}
    tasks = source["meta/task_names"][:].astype(text["dtype"])
    zarr.array(tasks, chunks=5, store=store, path="meta/task_names", **text, **options)
    return store


if __name__ == "__main__":
    source = zarr.open(str(ROOT / "public/examples/three-tasks.zarr.zip"), mode="r")
    zipfile.ZIP64_LIMIT = 0  # so that every size and offset takes its Zip64 form
    with zipfile.ZipFile(ROOT / "tests/fixtures/draw/zarr-variants.zip", "w") as archive:
        for variant, options in VARIANTS.items():
            for path, content in save(source, **options).items():
                entry = zipfile.ZipInfo(f"{variant}.zarr/{path}")
                archive.writestr(entry, bytes(content), zipfile.ZIP_DEFLATED)
