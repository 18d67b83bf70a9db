"""Write a file whole or not at all."""

import io
import os
import re
import secrets
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from reliability_core.data.errors import InputError

PathLike = str | os.PathLike[str]
NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def file_names(coders: Iterable[str], suffix: str) -> dict[str, str]:
    names = {coder: NOT_IN_FILE_NAMES.sub("_", coder).strip(" .") + suffix for coder in coders}
    if len({name.casefold() for name in names.values()}) < len(names):
        raise InputError("Two coders' names give the same file name. Use letters and digits to tell them apart.")
    return names


def require_not_an_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    if os.path.exists(path) and any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
        raise InputError(f"“{path}” is one of the input files, and would be overwritten. Choose another name.")


def save_file(path: PathLike, content: bytes, inputs: Iterable[PathLike] = ()) -> None:
    require_not_an_input(path, inputs)
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"“{path}” is a folder or a device. Name a file.")
    try:
        write_whole(Path(path), content)
    except OSError as error:
        raise InputError(
            f"“{path}” cannot be written: {error.strerror}. Close it if it is open, or choose another place."
        ) from None


def write_whole(path: Path, content: bytes, private: bool = False) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb", opener=owner_only if private else None) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def owner_only(path: str, flags: int) -> int:
    """An ``opener`` for files that no other user may read."""
    return os.open(path, flags, 0o600)


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
