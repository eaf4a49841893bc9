"""`python tests/formats/fuzz.py SUFFIX CORPUS [FLAG]...` fuzzes one reader. It needs atheris.

For example: `.bif corpus -max_total_time=180 -timeout=5 -rss_limit_mb=1500`. The samples are the
seeds. Any input must be refused by its file's name, or give a model that survives being saved.
"""

import random
import re
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["symbn.formats"]):
    import symbn
    from symbn.formats import bif, dne, dsc, joint_table, net, uai, xdsl, xmlbif  # noqa: F401

TOKEN = re.compile(rb"[\w.]+|\s+|.", re.DOTALL)
AWKWARD = ["", "0", "-1", "1e400", "1e-400", "9" * 30, "9" * 5000, "²", "٣", "冬", "1/0", '""', "%"]


def mutate(data, most, seed):
    """Half of the time by whole tokens, since coverage cannot see into a regular expression."""
    chance, tokens = random.Random(seed), TOKEN.findall(data)
    if seed % 2 or not tokens:
        return atheris.Mutate(data, most)
    at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
    awkward = [chance.choice(AWKWARD).encode()]
    tokens[at : at + chance.choice((0, 1, 1, 1, 5))] = chance.choice(
        (awkward, [tokens[other]], tokens[other : other + chance.randrange(30)])
    )
    return b"".join(tokens)[:most]


def check(path, data):
    path.write_bytes(data)
    try:
        model = symbn.load(path)
    except symbn.SymbnError as error:
        assert path.name in str(error), error
        return
    tables = model.tables.values() if isinstance(model, symbn.Network) else ()
    # Saving costs far more than reading, so most of the time is left to the reader.
    if len(data) % 4 or sum(table.free_parameters for table in tables) > 200:
        return
    has_numbers = bool(tables) and not any(table.is_bare for table in tables)
    suffix = (".bn", ".bif", ".xml", ".net")[len(data) // 4 % 4 * has_numbers]
    copy = path.with_name(f"copy{suffix}")
    with warnings.catch_warnings(record=True, action="always") as notes:
        symbn.save(model, copy)
    assert symbn.load(copy) == model or any("Keep the .bn" in str(n.message) for n in notes)


if __name__ == "__main__":
    program, suffix, corpus, *flags = sys.argv
    Path(corpus).mkdir(parents=True, exist_ok=True)
    for sample in Path(__file__).with_name("samples").glob(f"*{suffix}"):
        shutil.copy(sample, corpus)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"input{suffix}")
        atheris.Setup([program, corpus, *flags], lambda d: check(path, d), custom_mutator=mutate)
        atheris.Fuzz()
