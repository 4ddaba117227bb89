"""Small made-up files, under the names that the manual's examples use."""

import json
import shutil
from pathlib import Path

import xlsxwriter
from corpus import labelled, write_lines

import ontoloom

ROOT = Path(__file__).parents[1]
NOTE = "Ada Lovelace (1815–1852) was born in London. She married William King in 1835."
ABSTRACT = "Cisplatin-induced hearing loss in children. Cisplatin caused hearing loss in 12 of 30 patients."
PUBTATOR = """\
1|t|Aspirin causes ulcers.
1|a|The trial ran for a year.
1\t0\t7\tAspirin\tChemical\tD001241
1\t15\t21\tulcers\tDisease\tD014456
"""
PAIR = "induces\tAspirin causes ulcers.|Aspirin|Chemical|ulcers|Disease\n"
REGION = {"type": "labels", "value": {"start": 0, "end": 7, "text": "Aspirin", "labels": ["Chemical"]}}
TEXTS = {
    "notes/ada.txt": NOTE,
    "corpus/ada.txt": NOTE,
    "abstracts/1.txt": ABSTRACT,
    "abstracts/2.txt": "Heparin-induced thrombocytopenia: a case report. Heparin caused thrombocytopenia in one man.",
    "more-abstracts/3.txt": "Aspirin-induced ulcers were seen in 3 patients.",
    "reports/1.txt": "Ann Reed replaced the gearbox in Oslo. The gearbox showed signs of overheating.",
    "questions.txt": "Was Ada Lovelace born in London? Does cisplatin cause hearing loss?",
    "more.jsonl": '{"id": "bohr", "text": "Niels Bohr was born in Copenhagen."}\n',
    "born.rq": "SELECT ?person ?place { ?e rdfs:label ?person ; rel:place_of_birth/rdfs:label ?place }",
    "facts.csv": "head,head_type,relation,tail,tail_type\ncisplatin,Drug,causes,hearing loss,Disease\n",
    "diseases.obo": "format-version: 1.2\n\n[Term]\nid: DOID:1\nname: hearing loss\n",
    "CTD_diseases.tsv": "DiseaseName\tDiseaseID\nHearing Loss\tMESH:D034381\n",
    "Medical.spo": "Aspirin\ttreats\theadache\n",
    "dbpedia.nt": "<http://a.test/Ada_Lovelace> <http://a.test/birthPlace> <http://a.test/London> .\n",
    "abstracts.pubtator": PUBTATOR,
    "export.json": json.dumps([{"data": {"text": "Aspirin causes ulcers."}, "annotations": [{"result": [REGION]}]}]),
    "brat-folder/1.txt": "Aspirin causes ulcers.",
    "brat-folder/1.ann": "T1\tChemical 0 7\tAspirin\n",
    "schema.yaml": "relation_types:\n  - {head: Person, relation: place of birth, tail: Location}\n",
    **dict.fromkeys(["train.txt", "dev.txt", "test.txt"], PAIR),
}


def write_files(folder):
    for name, text in TEXTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    shutil.copytree(ROOT / "demo/texts", folder / "demo/texts")
    document = labelled(ABSTRACT, ("Chemical", "Cisplatin"), ("Disease", "hearing loss"), relations=[(0, 1, "induces")])
    for name in ("labelled.jsonl", "test.jsonl", "tagged.jsonl"):
        write_lines(folder / name, [document])
    with xlsxwriter.Workbook(folder / "side-effects.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Drug", "Side effect"])
        sheet.write_row(1, 0, ["cisplatin", "hearing loss"])
    return folder


def write_graph(folder):
    """With a knowledge graph, so that its facts have a status."""
    (folder / "known.csv").write_text("head,relation,tail\nAda Lovelace,place of birth,London\n")
    ontoloom.build([ontoloom.Document(NOTE, "ada")], output=folder / "graph.db", kg=folder / "known.csv").close()
    return folder
