"""`symbn examples`."""

from pathlib import Path

import click

from symbn.cli import common
from symbn.formats.files import read_text
from symbn.formats.saving import make_folder, together, write_bytes
from symbn.render.columns import aligned


def _folder() -> Path:
    """From the checkout, or from where a wheel puts them: both lie beside the package."""
    beside = Path(__file__).parents[3]
    in_checkout = (beside / "pyproject.toml").exists() and (beside / "worked_examples").exists()
    return beside / ("worked_examples" if in_checkout else "symbn_examples")


def example_files() -> list[Path]:
    """Without the sample exam, some of whose questions have answers only in its variants."""
    return sorted(path for path in _folder().iterdir() if path.is_file())


@click.command()
@click.argument("folder", required=False, type=common.FOLDER)
def examples(folder: Path | None) -> None:
    """List the worked examples, or copy them into FOLDER.

    A file that is already there, and differs, is left as it is.

    \b
    Examples:
      symbn examples
      symbn examples worked_examples
    """
    if folder is None:
        models = [path for path in example_files() if path.suffix == ".bn"]
        rows = [[path.name, read_text(path).split("\n")[0].lstrip("# ")] for path in models]
        click.echo("\n".join(aligned(rows, indent="")))
        click.echo("To copy them out: symbn examples FOLDER", err=True)
        return
    copied = 0
    with together():
        for source in *example_files(), *sorted(filter(Path.is_file, _folder().glob("exam/*"))):
            target, data = folder / source.relative_to(_folder()), source.read_bytes()
            make_folder(target.parent)
            if target.exists() and not (target.is_file() and target.read_bytes() == data):
                common.note(f"{target} is there already and differs; it is kept.")
            else:
                write_bytes(target, data)
                copied += 1
    click.echo(f"{copied} files are in {folder}.")
