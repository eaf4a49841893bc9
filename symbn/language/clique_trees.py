"""Trees of cliques, from syntax: in a question, in an answer, and in the lines of a `.bn` file."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from symbn.errors import ModelError, ParseError, located
from symbn.graph.junction import flaws, scopes_to_cover
from symbn.language import structure
from symbn.language.factor_names import find_factor, unknown_factor
from symbn.language.lines import ModelLine
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences, set_members
from symbn.language.syntax import Node, parse
from symbn.language.tokens import at
from symbn.model.base import Model
from symbn.model.clique_tree import Clique, CliqueTree, clique_text

_TREE = "a tree of cliques is written like {A, B} -- {B, C}, {B, C} -- {C, D}."
_HOMES = "a clique gets its factors like this: clique {A, B}: f1, f2"


def read_clique(model: Model, sentences: Sentences, node: Node) -> Clique:
    """Of `{A, B}` or `A B`, in the order of the model. In an answer, `AB` may do."""
    parts = [
        part
        for member in set_members(node)
        for part in (member.children if member.kind == "adjacent" else (member,))
    ]
    if not parts or not all(part.is_name or part.kind == "number" for part in parts):
        raise ParseError(f"expected a clique, such as {{A, B}}: {_TREE}", node.place)
    run = [] if parts[1:] else sentences.scope.initials(parts[0].text)
    variables = run or sentences.variables(parts)
    names = {variable.name for variable in variables}
    return tuple(v.name for v in model.finite_part(variables).variables if v.name in names)


class WrongSeparator(ParseError):
    """What is written on an edge is not what its cliques share."""


def _without_separators(
    steps: Sequence[Node], chain: Sequence[Clique], kept: Collection[Clique]
) -> list[Clique]:
    """`{A, B} -- {B} -- {B, C}` is one edge, with its separator on it. So is `AB -[B]- BC`."""

    def is_separator(place: int) -> bool:
        before, own, after = map(set, chain[place - 1 : place + 2])
        if steps[place].text != "[" or "[" in (steps[0].text, steps[-1].text):
            return chain[place] not in kept and own == before & after and own not in (before, after)
        if own != before & after:
            first, written, second = map(clique_text, chain[place - 1 : place + 2])
            raise WrongSeparator(
                f"{written} is not the separator of {first} and {second}, which is what the two "
                "have in common.",
                steps[place].place,
            )
        return True

    inner = range(1, len(chain) - 1)
    return [own for place, own in enumerate(chain) if not (place in inner and is_separator(place))]


def read_tree(
    model: Model, sentences: Sentences, lines: Iterable[Node], kept: Collection[Clique] = ()
) -> CliqueTree:
    """From lists of chains. The cliques that are `kept` are not taken for separators."""
    written: list[Sequence[Node]] = []
    for line in lines:
        items = [item for section in line.children for item in section.children]
        if not items or set(line.signs) - {";"}:
            raise ParseError(_TREE, line.place)
        written += (structure.dashed_steps(item) or (item,) for item in items)
    chains = [[read_clique(model, sentences, step) for step in steps] for steps in written]
    ends = {*kept, *(end for chain in chains for end in (chain[0], chain[-1]))}
    both = zip(written, chains, strict=True)
    return CliqueTree.of_chains([_without_separators(*own, ends) for own in both])


def _after_keyword(line: ModelLine) -> Node:
    place = line.place
    return parse(at(place, place.start + len(line.kind), place.end), lambda _: False)


def _homes(model: Model, sentences: Sentences, lines: Iterable[ModelLine]) -> dict[str, Node]:
    """For each factor that a `clique` line names, the clique of that line."""
    found: dict[str, Node] = {}
    for line in lines:
        parsed = _after_keyword(line)
        items = parsed.children[0].children
        if parsed.signs or items[0].signs != (":",):
            raise ParseError(_HOMES, line.place)
        clique, first = items[0].children
        for node in (first, *items[1:]):
            name = find_factor(model, sentences, node)
            if name is None:
                raise unknown_factor(model, node)
            if name in found:
                raise ModelError(f"{name} has a clique already. A factor counts once.", node.place)
            members, scope = read_clique(model, sentences, clique), scopes_to_cover(model)[name]
            if not set(scope) <= set(members):
                raise ModelError(
                    f"{name} is about {clique_text(scope)}, and so does not fit into "
                    f"{clique_text(members)}. Give it another clique.",
                    node.place,
                )
            found[name] = clique
    return found


def with_fixed_tree(model: Model, lines: Sequence[ModelLine]) -> Model:
    """With the junction tree of its `jointree` and `clique` lines, if it has any."""
    if not lines:
        return model
    drawn = [line for line in lines if line.kind == "jointree"]
    if not drawn:
        advice = "Add a line such as: jointree {A, B} -- {B, C}"
        raise ModelError(f"this clique belongs to no junction tree. {advice}", lines[0].place)
    if model.runs_over_time or model.worlds is not None:
        raise ModelError(f"{model.noun} cannot have a junction tree.", drawn[0].place)
    sentences = Sentences(Scope.of(model))
    nodes = _homes(model, sentences, (line for line in lines if line.kind == "clique"))
    given = {name: read_clique(model, sentences, node) for name, node in nodes.items()}
    with located(drawn[0].place):
        tree = read_tree(model, sentences, map(_after_keyword, drawn), set(given.values()))
        if flaw := next(flaws(tree, model), None):
            raise ModelError(f"this is no junction tree: {flaw.message}. Correct the tree.")
        if len(tree.edges) < len(tree.cliques) - 1:
            raise ModelError("this tree is in pieces. Join them by any edge, with --.")
    homes = []
    for name, clique in given.items():
        if (place := tree.place_of(clique)) is None:
            message = f"the junction tree has no clique {clique_text(clique)}. Name one of its own."
            raise ModelError(message, nodes[name].place)
        homes.append((name, place))
    return model.with_tree(replace(tree, homes=tuple(homes)))
