"""The grammar of rules in English. It overgenerates: the model's types reject what makes no sense."""

from functools import cache

from pathocl_emf.engines.offline.english.chart import Grammar
from pathocl_emf.engines.offline.english.rules import phrases, predicates, sentences


@cache
def grammar() -> Grammar:
    rules = Grammar()
    for part in (phrases, predicates, sentences):
        part.add_rules(rules)
    return rules
