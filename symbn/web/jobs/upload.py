"""A file that a page has sent. It stays in memory."""

import io
import re
from pathlib import Path
from typing import IO, Any, Self


# Before Python 3.12, only the class for this system can be extended.
class Upload(type(Path())):  # type: ignore[misc]
    """To the readers of files it is a path, but it names nothing on the disk."""

    _data: bytes

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        upload = cls(re.split(r"[/\\:]", name)[-1])
        upload._data = data
        return upload

    def open(self, mode: str = "rb", *args: Any, **kwargs: Any) -> IO[bytes]:
        return io.BufferedReader(io.BytesIO(self._data))

    def is_file(self) -> bool:
        return True
