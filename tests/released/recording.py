"""The folder in which one release was recorded."""

import json
import lzma
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import postgres
from program import Json

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Recording:
    folder: Path

    def __str__(self) -> str:
        return self.folder.name

    def read(self, name: str) -> Json:
        return dict(json.loads((self.folder / name).read_text()))

    @contextmanager
    def restore(self, store: str) -> Iterator[str]:
        """Yields a fresh copy of a store, as the value of `--data`."""
        if store == "postgres":
            with postgres.empty_database() as url:
                postgres.restore(url, lzma.decompress((self.folder / store / "dump.sql.xz").read_bytes()))
                yield url
        else:
            with tempfile.TemporaryDirectory() as copy:
                shutil.unpack_archive(self.folder / store / "data.tar.xz", copy)
                yield copy


def recordings() -> list[Recording]:
    found = [Recording(path.parent) for path in sorted(FOLDER.glob("*/battles.json"))]
    assert found, "no release is recorded"
    return found


def without_additions(actual: object, recorded: object) -> object:
    """Drops the keys that `recorded` lacks, at any depth, since a later release may add fields to a reply."""
    if isinstance(actual, dict) and isinstance(recorded, dict):
        return {key: without_additions(value, recorded[key]) for key, value in actual.items() if key in recorded}
    if isinstance(actual, list) and isinstance(recorded, list) and len(actual) == len(recorded):
        return [without_additions(*pair) for pair in zip(actual, recorded, strict=True)]
    return actual
