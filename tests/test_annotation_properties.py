"""Every format of annotations gives back what was written in it, and fails on damage only with `InputError`."""

import json
from copy import deepcopy
from dataclasses import dataclass
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from lxml.builder import E

from ontoloom import read

WORDS = ["ann", "Bo", "Øre", "naïve", "北京", "p53", "x😀y", "R&D", "it's", "𝒜z", "Lima", "quo"]
JUNK = [None, True, -1, 0, 3, 10**30, 1.5, "", " ", "x", [], [[]], [0], [[-1, 99, "x"]], {}, {"a": 1}, [{}]]
SCRAPS = ["", "\t", "\n", " ", "|", ";", ":", "-1", "99999", "T1", "*", "<e1>", '"', "²", "E1\tX:E1\n"]


@dataclass
class Sample:
    """Distinct words, of which two are related."""

    words: list[str]
    head: int
    tail: int

    @property
    def text(self):
        return " ".join(self.words)

    @property
    def names(self):
        return self.words[self.head], self.words[self.tail]

    def ends(self, length=len):
        """Each end's number, token, start, end and name."""
        starts = [0, *accumulate(length(word) + 1 for word in self.words)]
        return [(n, at, starts[at], starts[at + 1] - 1, self.words[at]) for n, at in enumerate((self.head, self.tail))]


samples = st.builds(
    lambda words, order: Sample(words, *[at for at in order if at < len(words)][:2]),
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=6, unique=True),
    st.permutations(range(6)),
)


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def utf8(text):
    return len(text.encode())


def brat(s):
    mentions = "".join(f"T{n}\tA {start} {end}\t{name}\n" for n, _, start, end, name in s.ends())
    return mentions + "R1\tr Arg1:T0 Arg2:E1\nE1\tA:T1\nN1\tReference T0 D:1\tx\nA1\tSure E1\n*\tEquiv T0 T0\n"


def pubtator(s):
    mentions = "".join(f"1\t{start}\t{end}\t{name}\tA\tD{n}\n" for n, _, start, end, name in s.ends())
    return f"1|t|{s.words[0]}\n1|a|{' '.join(s.words[1:])}\n{mentions}1\tr\tD0\tD1\n"


def semeval(s):
    tags = {s.head: "e1", s.tail: "e2"}
    words = [f"<{tags[at]}>{word}</{tags[at]}>" if at in tags else word for at, word in enumerate(s.words)]
    return f'1\t"{" ".join(words)}"\nr(e1,e2)\nComment:\n'


def pair_rows(s):
    return f"r\t{s.text}|{s.names[0]}|A|{s.names[1]}|A\n"


def bioc_xml(s):
    annotations = [
        E.annotation(E.infon("A", key="type"), E.location(offset=str(a), length=str(b - a)), E.text(name), id=str(n))
        for n, _, a, b, name in s.ends(utf8)
    ]
    relation = E.relation(E.infon("r", key="type"), E.node(refid="0"), E.node(refid="1"))
    document = E.document(E.id("1"), E.passage(E.offset("0"), E.text(s.text), *annotations), relation)
    return etree.tostring(E.collection(E.source("x"), document), encoding="unicode")


def bioc_json(s):
    annotations = [
        {"id": n, "infons": {"identifier": f"D{n}"}, "text": name, "locations": [{"offset": a, "length": b - a}]}
        for n, _, a, b, name in s.ends()
    ]
    relations = [{"infons": {"type": "r", "entity1": "D0", "entity2": "D1"}, "nodes": []}]
    passages = [{"offset": 0, "text": s.text, "annotations": annotations}]
    return {"documents": [{"id": "1", "passages": passages, "relations": relations}]}


def label_studio(s):
    result = [
        {"id": n, "type": "labels", "value": {"start": start, "end": end, "text": name, "labels": ["A"]}}
        for n, _, start, end, name in s.ends(utf16)
    ]
    result.append({"type": "relation", "from_id": 0, "to_id": 1, "labels": ["r"]})
    return {"id": 1, "data": {"text": s.text}, "annotations": [{"result": result}]}


def doccano(s):
    entities = [{"id": n, "label": "A", "start_offset": a, "end_offset": b} for n, _, a, b, _ in s.ends(utf16)]
    return {"text": s.text, "entities": entities, "relations": [{"from_id": 0, "to_id": 1, "type": "r"}]}


def prodigy(s):
    tokens = [Sample(s.words, at, at).ends(utf16)[0] for at in range(len(s.words))]
    return {
        "text": s.text,
        "tokens": [{"text": name, "start": start, "end": end} for _, _, start, end, name in tokens],
        "spans": [
            {"start": a, "end": b, "token_start": at, "token_end": at, "label": "A"} for _, at, a, b, _ in s.ends(utf16)
        ],
        "relations": [{"head": s.head, "child": s.tail, "label": "r"}],
        "answer": "accept",
    }


def dygie(s):
    return {
        "doc_key": "1",
        "sentences": [s.words[:1], s.words[1:]],
        "ner": [[], [[at, at, "A"] for at in (s.head, s.tail)]],
        "relations": [[], [[s.head, s.head, s.tail, s.tail, "r"]]],
        "events": [[], [[[s.head, "A"]]]],
        "clusters": [[[s.head, s.head]]],
    }


def docred(s):
    entities = [[{"type": "A", "sent_id": 0, "pos": [at, at + 1]}] for at in (s.head, s.tail)]
    return {"sents": [s.words], "vertexSet": entities, "labels": [{"h": 0, "t": 1, "r": "r", "evidence": [0]}]}


def spert(s):
    entities = [{"type": "A", "start": at, "end": at + 1} for at in (s.head, s.tail)]
    return {"tokens": s.words, "entities": entities, "relations": [{"type": "r", "head": 0, "tail": 1}]}


def casrel(s):
    return {"text": s.text, "triple_list": [[s.names[0], "r", s.names[1]]]}


def spo_list(s):
    return {"text": s.text, "spo_list": [{"subject": s.names[0], "predicate": "r", "object": {"@value": s.names[1]}}]}


def text2kgbench(s):
    return {"id": "1", "sent": s.text, "triples": [{"sub": s.names[0], "rel": "r", "obj": f'"{s.names[1]}"'}]}


def cotype(s):
    return {
        "sentText": s.text,
        "entityMentions": [{"start": n, "text": name, "label": "A"} for n, name in enumerate(s.names)],
        "relationMentions": [{"em1Text": s.names[0], "em2Text": s.names[1], "label": "r"}],
    }


TEXT_FORMATS = [brat, pubtator, semeval, pair_rows, bioc_xml]
JSON_FORMATS = [bioc_json, label_studio, doccano, prodigy, dygie, docred, spert, casrel, spo_list, text2kgbench, cotype]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotations")

    def load(write, sample, content, on_error=None):
        path = folder / {brat: "a.ann", bioc_xml: "b.xml"}.get(write, "b.txt")
        (folder / "a.txt").write_text(sample.text, encoding="utf-8")
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return list(read(path, on_error=on_error))

    return load


def places(value):
    """Each container within a JSON value, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("write", TEXT_FORMATS + JSON_FORMATS)
@settings(max_examples=10)
@given(sample=samples)
def test_what_is_written_is_read(load, write, sample):
    (document,) = load(write, sample, write(sample))
    (relation,) = document.relations
    assert (document.text, relation.type) == (sample.text, "r")
    ends = [document.entities[at].mentions for at in (relation.head, relation.tail)]
    assert ends == [((start, end),) for _, _, start, end, _ in sample.ends()]


@pytest.mark.parametrize("write", TEXT_FORMATS + JSON_FORMATS)
@settings(max_examples=4)
@given(sample=samples, random=st.randoms(use_true_random=True))
def test_damage_gives_a_document_or_a_named_error(load, write, sample, random):
    for _ in range(12):
        content = deepcopy(write(sample))
        if isinstance(content, str):
            at = random.randrange(len(content))
            content = content[:at] + random.choice(SCRAPS) + content[at + random.randrange(4) :]
        else:
            container, key = random.choice(list(places(content)))
            container[key] = random.choice(JUNK)
            if random.random() < 0.2:
                del container[key]
        errors = []
        assert load(write, sample, content, errors.append) or errors
        assert all("annotations" in str(error) for error in errors), "an error names its file"
