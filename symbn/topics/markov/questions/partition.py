"""`partition()` and `partition(event)`."""

from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.working.partition import WORD, Partition


def _read(reader: Reader, call: Node) -> Partition:
    return Partition(reader.whole_event(call))


KINDS = {
    WORD: Kind("partition() or partition(A=1, B=0)", _read, may_be_bare=True, is_quantity=True)
}
