"""A file of any format, as text for the editor."""

import base64
from pathlib import Path

from symbn import limits
from symbn.errors import TooLarge
from symbn.formats import bn, files
from symbn.formats.registry import OWN_SUFFIXES, load_document
from symbn.web.jobs.form import Form, Malformed, Reply


def editable(path: Path) -> str:
    """A `.bn` file comes as it is, with any errors to mend. A reader's notes become comments."""
    if files.suffix(path) in OWN_SUFFIXES:
        text = files.read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    else:
        model = load_document(path).model
        notes = "\n".join(model.notes).replace(str(path), path.name).splitlines()
        text = "".join(f"# {note}\n" for note in notes) + bn.write(model)
    if len(text.encode()) > limits.WORKBENCH_FILE_BYTES:
        raise TooLarge(
            f"{path} is too large for the workbench, whose editor holds "
            f"{limits.WORKBENCH_FILE_BYTES // 2**20} MB. Use symbn ask."
        )
    return text


def opened(form: Form) -> Reply:
    try:
        data = base64.b64decode(form.text("data"), validate=True)
    except ValueError:
        raise Malformed("data must be in base 64.") from None
    path = Path(form.text("name"))
    with files.instead_of_disk({str(path): data}):
        return {"text": editable(path)}
