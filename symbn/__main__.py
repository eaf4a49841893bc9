"""The start of the process, for `symbn` and `python -m symbn`."""

import atexit
import gc

from symbn.cli.interruption import exit_interrupted


def run() -> None:
    # What sympy and numpy make on import lives to the end. Searching it for garbage, again and
    # again and once more on exit, would take a third of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        from symbn.cli.main import main
    except KeyboardInterrupt:
        exit_interrupted()

    main(prog_name="symbn")


if __name__ == "__main__":
    run()
