"""Counts the documents, mentions and relations in each annotated corpus twice: in its raw files, and as read.

The raw counts use none of Ontoloom's code. A label that a file repeats counts once. Where a format has names and no
offsets, each distinct name of a document counts as its mention. The exit status is 1 if any count differs.
"""

import json
import logging
import re
import sys
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

from arguments import parser_for
from msgspec.structs import replace

import ontoloom


def records(path):
    text = path.read_text(encoding="utf-8")
    return (
        json.loads(text) if text.lstrip().startswith("[") else [json.loads(line) for line in text.split("\n") if line]
    )


def brat(path):
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
    places = {row[0]: row[1] for row in rows if row[0][0] == "T"}
    events = {row[0]: [part.split(":") for part in row[1].split()] for row in rows if row[0][0] == "E"}
    ends = places | {name: places[parts[0][1]] for name, parts in events.items()}
    links = {
        (ends[name], role.rstrip("0123456789"), ends[other]) for name in events for role, other in events[name][1:]
    }
    for kind, head, tail in (row[1].split() for row in rows if row[0][0] == "R"):
        links.add((ends[head.removeprefix("Arg1:")], kind, ends[tail.removeprefix("Arg2:")]))
    yield places.values(), links


def bioc(path):
    for document in ElementTree.parse(path).iter("document"):
        whole = [a for a in document.iter("annotation") if "IndividualMention" not in a.itertext()]
        yield [a.get("id") for a in whole], [tuple(r.itertext()) for r in document.iter("relation")]


def pubtator(path):
    for article in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        rows = [tuple(line.split("\t")) for line in article.split("\n")[2:]]
        yield [(*row[1:3], row[4]) for row in rows if row[1].isdigit()], [r[1:4] for r in rows if not r[1].isdigit()]


def label_studio(path):
    for task in records(path):
        (annotation,) = task["annotations"]
        regions = {
            result["id"]: (value["start"], value["end"], *value["labels"])
            for result in annotation["result"]
            if (value := result.get("value")) and value["text"].strip()
        }
        links = [r for r in annotation["result"] if r.get("from_id") in regions and r["to_id"] in regions]
        yield regions.values(), [(regions[r["from_id"]], regions[r["to_id"]], k) for r in links for k in r["labels"]]


def dygie(path):
    for record in records(path):
        yield [[tuple(entry) for sentence in record[key] for entry in sentence] for key in ("ner", "relations")]


def names_and_triples(triples):
    return [name for head, _, tail in triples for name in (head, tail)], triples


def casrel(path):
    for record in records(path):
        yield names_and_triples(list(map(tuple, record["triple_list"])))


def spo_list(path):
    for record in records(path):
        yield names_and_triples(
            [
                ((s["subject"], s["subject_type"]), s["predicate"], (s["object"]["@value"], s["object_type"]["@value"]))
                for s in record["spo_list"]
            ]
        )


def text2kgbench(path):
    def plain(name):
        return name.replace("_", " ").strip('" ')

    for record in records(path):
        yield names_and_triples([(plain(t["sub"]), t["rel"], plain(t["obj"])) for t in record["triples"]])


def cotype(path):
    def plain(name):
        return unicodedata.normalize("NFKD", name).encode("ascii", "ignore")

    for record in records(path):
        links = [(plain(r["em1Text"]), r["label"], plain(r["em2Text"])) for r in record["relationMentions"]]
        yield [(m["text"], m["label"]) for m in record["entityMentions"]], [r for r in links if r[1] != "None"]


def docred(path):
    for record in records(path):
        mentions = []
        for entity in record["vertexSet"]:
            types = [mention["type"] for mention in entity]
            mentions += [(max(types, key=types.count), mention["sent_id"], *mention["pos"]) for mention in entity]
        yield mentions, [(label["h"], label["r"], label["t"]) for label in record["labels"]]


def spert(path):
    for record in records(path):
        yield [[tuple(label.values()) for label in record[key]] for key in ("entities", "relations")]


def semeval(path):
    for label in re.findall(r'^\d+\t".*"\n(.*)', path.read_text(encoding="utf-8"), re.MULTILINE):
        yield ("e1", "e2"), () if label == "Other" else [label]


def pair_rows(path):
    for row in path.read_text(encoding="utf-8").strip().split("\n"):
        _, *ends = row.rsplit("|", 4)
        yield [tuple(ends[:2]), tuple(ends[2:])], [row]


def lines(path):
    for record in records(path):
        yield (), map(tuple, record["relation_types"])


CORPORA = {
    "brat-materials": ("data/*.ann", brat),
    "bioc": ("*.xml", bioc),
    "label-studio": ("*.json", label_studio),
    "scierc": ("*.json", dygie),
    "webnlg-triples": ("*.json", casrel),
    "nyt11": ("*.json", cotype),
    "cmeie": ("CMeIE_*.json", spo_list),
    "text2kgbench": ("*/*.jsonl", text2kgbench),
    "biored": ("*.PubTator", pubtator),
    "bc5cdr": ("*.PubTator.txt", pubtator),
    "docred": ("train_*.json", docred),
    "redocred": ("*_revised.json", docred),
    "conll04": ("*_triples.json", spert),
    "semeval": ("TRAIN_FILE.TXT TEST_FILE_FULL.TXT", semeval),
    "medical-zh": ("*/*.txt", pair_rows),
    "webnlg-types": ("*.jsonl", lines),
}
BY_NAME = (casrel, cotype, spo_list, text2kgbench, pair_rows)


def as_read(document, by_name):
    entities = document.entities or ()
    mentions = [(e.type, place) for e in entities for place in ([e.name] if by_name else e.mentions)]
    relations = [(r.head, r.head_mention, r.type, r.tail, r.tail_mention) for r in document.relations or ()]
    return mentions, relations or document.relation_types or ()


def totals(documents):
    sizes = [(1, len(set(mentions)), len(set(relations))) for mentions, relations in documents]
    return [sum(column) for column in zip(*sizes, strict=True)]


def same_documents(*paths: Path):
    one, other = ([replace(document, source=None) for document in ontoloom.read(path)] for path in paths)
    return one == other


def main():
    arguments = parser_for(__doc__, CORPORA).parse_args()
    # The table has the counts that the readers would warn of.
    logging.getLogger("ontoloom").setLevel(logging.ERROR)
    print("| Corpus | Documents: raw | read | Mentions: raw | read | Relations: raw | read | Names not found |")
    print("|---|" + "--:|" * 7)
    agree = True
    for name in arguments.names:
        patterns, count = CORPORA[name]
        paths = sorted(path for pattern in patterns.split() for path in (arguments.data / name).glob(pattern))
        documents = list(ontoloom.read(*paths))
        raw = totals(document for path in paths for document in count(path))
        read = totals(as_read(document, count in BY_NAME) for document in documents)
        unplaced = sum(not entity.mentions for document in documents for entity in document.entities or ())
        cells = [f"{number:,}" for pair in zip(raw, read, strict=True) for number in pair]
        print(f"| `{name}` |", " | ".join(cells), "|", f"{unplaced:,} |" if count in BY_NAME else "|")
        agree &= raw == read
    if "bioc" in arguments.names:
        same = same_documents(*(arguments.data / "bioc").glob("CDR_sample.*"))
        print(f"\nThe BioC and PubTator samples give {'the same' if same else 'different'} documents.")
        agree &= same
    sys.exit(not agree)


if __name__ == "__main__":
    main()
