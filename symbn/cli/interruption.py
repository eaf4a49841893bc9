"""The end after Ctrl-C. It loads nothing heavy, since the key may come during the imports."""

import sys
from typing import NoReturn

# What shells give a process that Ctrl-C ends.
_INTERRUPTED = 130


def exit_interrupted() -> NoReturn:
    print("interrupted", file=sys.stderr)
    sys.exit(_INTERRUPTED)
