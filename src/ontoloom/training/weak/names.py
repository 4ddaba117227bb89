"""The names in the passages: those that are known, and those that a network trained on them finds besides."""

import dataclasses
import logging
import random
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import sentencex
from msgspec.structs import replace

from ontoloom.core.abbreviations import defined_in
from ontoloom.core.document import Complete, Document, Entity
from ontoloom.core.names import is_abbreviation
from ontoloom.knowledge.alignment import Named
from ontoloom.knowledge.words import WORD
from ontoloom.training.joint import prepare
from ontoloom.training.run import Run
from ontoloom.training.settings import JointSettings, Schedule
from ontoloom.training.weak.passages import Passage

log = logging.getLogger(__name__)

# Trained for longer, a network learns by heart which names the graph lacks.
_WORDS, _EPOCHS, _MIN_STEPS = 32_000, 5, 250
_THRESHOLD = 0.4
_COMMON_SHARE, _COMMON_PASSAGES = 0.015, 10
_CAPITALISED_BEFORE = re.compile(r"(?<=[^.!?] )[A-Z][\w.]* $")
_CAPITALISED_AFTER = re.compile(r" [A-Z]")


def all_names(
    passages: Sequence[Passage], matched: Sequence[Sequence[Named]], run: Run, settings: JointSettings
) -> list[list[Named]]:
    """Each passage's names, in text order and without overlaps. `matched` holds all but the share `settings.missed`."""
    sentences = _varied(passages, [*map(_surely_whole, passages, matched, strict=True)], run.seed)
    log.info("Learning what the known names look like, to find the others.")
    run = dataclasses.replace(run, train=sentences, dev=sentences[:1])
    settings = replace(settings, adversary=0, memorise=False)
    finder = prepare(run, settings)
    tokens = sum(finder.task.lengths)
    steps = tokens / Schedule.derive(settings, finder.pace, tokens=tokens, seed=0).batch_tokens
    settings = replace(settings, epochs=max(_EPOCHS, round(_MIN_STEPS / max(steps, 10))))
    task = dataclasses.replace(finder.task, dev_score=None)
    run.fit(task, settings, finder.pace, finder.model.manifest, number=1)
    found = finder.model.configured(mention_threshold=_THRESHOLD).stream(passage.text for passage in passages)
    return [_as_defined(p, _combined(p, own, more)) for p, own, more in zip(passages, matched, found, strict=True)]


def trusted(passages: Sequence[Passage]) -> list[list[Named]]:
    """The matches that have one type and are unlikely to be ordinary words."""
    spread, in_facts, spellings = Counter[str](), set[str](), set[tuple[str, str]]()
    for passage in passages:
        written = {name: passage.text[name.start : name.end] for name in passage.names}
        spread.update({word.lower() for word in written.values()})
        in_facts.update(word.lower() for name, word in written.items() if passage.ends.intersection(name.concepts))
        spellings.update((name.type, word) for name, word in written.items())
    # Vocabularies hold stray synonyms such as "brain". A thing that is named this often would be in some fact.
    common = max(_COMMON_PASSAGES, _COMMON_SHARE * len(passages))
    per_type, small = Counter(kind for kind, _ in spellings), Counter(k for k, word in spellings if word.islower())

    def is_name(kind: str, word: str, defined: Collection[str]) -> bool:
        # A large vocabulary has some meaning for most short runs of capitals.
        is_suspect = spread[word.lower()] >= common or (is_abbreviation(word) and word not in defined)
        is_stray = is_suspect and word.lower() not in in_facts
        return not is_stray and not (word.islower() and small[kind] < 0.1 * per_type[kind])

    return [
        [n for n in passage.names if types[n.start] == 1 and is_name(n.type, passage.text[n.start : n.end], defined)]
        for passage in passages
        for types, defined in [(Counter(name.start for name in passage.names), defined_in(passage.text))]
    ]


def _surely_whole(passage: Passage, names: Sequence[Named]) -> list[Named]:
    """Unless a fact bears it out, a match may lack a capitalised word beside it, or the full stop after it."""
    text, starts, ends = passage.text, {name.start for name in names}, {name.end for name in names}

    def may_go_on(name: Named) -> bool:
        before = _CAPITALISED_BEFORE.search(text, max(name.start - 40, 0), name.start)
        after = _CAPITALISED_AFTER.match(text, name.end)
        is_crowded = (before and name.start - 1 not in ends) or (after and name.end + 1 not in starts)
        return text[name.start].isupper() and bool(is_crowded or text.startswith(".", name.end))

    return [name for name in names if passage.ends.intersection(name.concepts) or not may_go_on(name)]


def _varied(passages: Sequence[Passage], names: Sequence[Sequence[Named]], seed: int) -> list[Document]:
    """Sentences with a name in them: one for each name first, then a second for each, and so on."""
    sentences = [s for passage, own in zip(passages, names, strict=True) for s in _sentences(passage.text, own)]
    random.Random(seed).shuffle(sentences)
    times, turns = Counter[str](), []
    for sentence in sentences:
        own = [entity.name.lower() for entity in sentence.entities or ()]
        turns.append(min(times[name] for name in own))
        times.update(own)
    chosen, words = [], 0
    for at in sorted(range(len(sentences)), key=turns.__getitem__):
        if words < _WORDS:
            chosen.append(sentences[at])
            words += len(WORD.findall(sentences[at].text))
    return chosen


def _sentences(text: str, names: Sequence[Named]) -> Iterator[Document]:
    for sentence in sentencex.get_sentence_boundaries("en", text):
        start, end = sentence["start_index"], sentence["end_index"]
        entities = [
            Entity(name.type, text[name.start : name.end], ((name.start - start, name.end - start),))
            for name in names
            if start <= name.start and name.end <= end
        ]
        if entities:
            yield Document(text[start:end], entities=entities, complete=Complete())


def _combined(passage: Passage, matched: Sequence[Named], found: Document) -> list[Named]:
    """A match gives way to a longer name around it, as "York" does to "New York", unless a fact bears it out."""
    meanings = {name[:3]: name for name in passage.names}
    spans = [(*span, entity.type) for entity in found.entities or () for span in entity.mentions]
    new = [meanings.get(span) or Named(*span) for span in spans]
    kept = [
        name
        for name in matched
        if passage.ends.intersection(name.concepts)
        or not any(other.start <= name.start and name.end <= other.end and other[:2] != name[:2] for other in new)
    ]
    return sorted(kept + [one for one in new if all(one.end <= name.start or name.end <= one.start for name in kept)])


def _as_defined(passage: Passage, names: Sequence[Named]) -> list[Named]:
    """An abbreviation that the text defines is whatever its long form is: a name of that type, or none."""
    text, by_end, defined = passage.text, {name.end: name for name in names}, defined_in(passage.text)
    kept = [n for n in names if text[n.start : n.end] not in defined or passage.ends.intersection(n.concepts)]
    for short, (_, end) in defined.items():
        for use in re.finditer(rf"\b{re.escape(short)}\b", text) if end in by_end else ():
            if all(use.end() <= name.start or name.end <= use.start() for name in kept):
                kept.append(by_end[end]._replace(start=use.start(), end=use.end()))
    return sorted(kept)
