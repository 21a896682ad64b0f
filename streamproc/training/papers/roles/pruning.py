"""The candidates for a predicate's arguments, found by walking up from it."""

from dataclasses import replace

from streamproc.training.papers.roles.trees import NO_ROLE, Argument, Proposition


def with_candidates(proposition: Proposition) -> Proposition:
    """Candidates replace the arguments. Each has the role of the argument whose head it shares."""
    tree, target = proposition.tree, proposition.target
    chain = tree.chains[target]
    taken = {*chain, *range(*proposition.words)}
    # A noun can fill its own role ("weapon"), and so can a word that a predicate modifies.
    spans = {target: proposition.words} | {head: tree.phrase(head, taken) for head in chain[1:]}
    for head in chain:
        for child in tree.children[head]:
            if child not in taken and not tree.words[child].is_punctuation:
                spans[child] = tree.phrase(child)
    roles = {argument.head: argument.role for argument in proposition.arguments}
    found = (Argument(words, head, roles.get(head, NO_ROLE)) for head, words in spans.items())
    return replace(proposition, arguments=tuple(sorted(found, key=lambda a: a.words)))
