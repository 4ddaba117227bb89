import json

import pytest
from lxml import etree

from ontoloom import read
from ontoloom.core.document import Complete, Entity, Relation
from ontoloom.core.errors import InputError
from ontoloom.formats import labelled

TEXT = "Ann Reed met Bo.\nReed moved to Oslo."
ANN = (
    "T1\tPerson 0 8\tAnn Reed\nT2\tPerson 13 15\tBo\nT3\tPerson 17 21\tReed\nT4\tMove 22 27\tmoved\n"
    "T5\tPlace 31 35\tOslo\nR1\tMet Arg1:T1 Arg2:T2\t\nE1\tMove:T4 Agent:T3 Agent2:T2 Goal:T5\n"
    "R2\tBefore Arg2:E1 Arg1:T2\n*\tEquiv T1 T3\nN1\tReference T5 Geo:1\tOslo\nN2\tReference T5 Wiki:Q585\tOslo\n"
)
BIOC = """<document><id>7</id>
<passage><infon key="type">title</infon><offset>0</offset><text>Aspirin&apos;s harm.</text>
<annotation id="0"><infon key="type">Chemical</infon><infon key="MESH">D1</infon>
<location offset="0" length="7"/><text>Aspirin</text></annotation></passage>
<passage><offset>{offset}</offset><text>ASA hurt liver and gut cells.</text><!-- checked -->
<annotation id="1"><infon key="type">Chemical</infon><infon key="MESH">D1</infon>
<location offset="16" length="3"/><text>ASA</text></annotation>
<annotation id="2"><infon key="type">Cell</infon><infon key="MESH">D2|D3</infon>
<location offset="25" length="19"/><text>liver and gut cells</text></annotation>
<annotation id="3"><infon key="type">Cell</infon><infon key="MESH">D3</infon>
<infon key="CompositeRole">IndividualMention</infon><location offset="35" length="9"/><text>gut cells</text>
</annotation></passage>
<relation id="R0"><infon key="relation">CID</infon><infon key="Chemical">D1</infon><infon key="Cell">D3</infon>
</relation></document>"""
PUBTATOR = (
    "7|t|Aspirin's harm.\n7|a|ASA hurt liver and gut cells.\n7\t0\t7\tAspirin\tChemical\tD1\n"
    "7\t16\t19\tASA\tChemical\tD1\n7\t25\t44\tliver and gut cells\tCell\tD2|D3\n7\tCID\tD1\tD3\n"
)


@pytest.fixture
def load(tmp_path):
    def load(*records):
        path = tmp_path / "input.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return list(read(path))

    return load


@pytest.fixture
def brat(tmp_path):
    def brat(text, annotations, named=""):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_bytes(annotations.encode())
        return list(read(tmp_path / named))

    return brat


def mentions(document):
    return [(e.type, *(document.text[start:end] for start, end in e.mentions)) for e in document.entities]


def region(name, start, end, text, *labels):
    return {"id": name, "type": "labels", "value": {"start": start, "end": end, "text": text, "labels": labels}}


def arrow(head, tail, direction, *labels):
    return {"type": "relation", "from_id": head, "to_id": tail, "direction": direction, "labels": labels}


@pytest.mark.parametrize("named", ["", "a.txt", "a.ann"])
def test_brat_from_its_folder_or_either_file(brat, tmp_path, named):
    (tmp_path / "annotation.conf").write_text("[entities]\nPerson\n")
    (document,) = brat(TEXT, ANN, named)
    assert mentions(document) == [
        ("Person", "Ann Reed", "Reed"),
        ("Person", "Bo"),
        ("Move", "moved"),
        ("Place", "Oslo"),
    ]
    assert (document.entities[3].id, document.entities[3].other_ids) == ("Geo:1", ("Wiki:Q585",))
    assert document.relations == [
        Relation(0, 1, "Met", head_mention=0),
        Relation(1, 2, "Before"),
        Relation(2, 0, "Agent", tail_mention=1),
        Relation(2, 1, "Agent"),
        Relation(2, 3, "Goal"),
    ]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("a\r\nb\r\nOslo", 6),
        ("a\r\nb\r\nOslo", 4),
        ("a\nb\nOslo", 6),
        ("\ufeffa Oslo", 3),
        ("😀😀 Oslo", 5),
        ("éé Oslo", 5),
    ],
    ids=["crlf", "crlf as one", "crlf lost", "bom", "utf-16", "bytes"],
)
def test_brat_offsets_however_they_were_counted(brat, text, start):
    assert mentions(brat(text, f"T1\tPlace {start} {start + 4}\tOslo\r\n")[0]) == [("Place", "Oslo")]


def test_brat_discontinuous_mentions_are_covered_and_counted(brat, caplog):
    (document,) = brat("left and right\nlung", "T1\tA 0 4;15 19\tleft lung\nT2\tB 9 14;15 19\tright lung\n")
    assert mentions(document) == [("A", "left and right\nlung"), ("B", "right\nlung")]
    assert "a.ann: discontinuous mentions, read from their first word to their last: 1." in caplog.text


def test_brat_attributes_notes_and_symmetric_relations(brat):
    (document,) = brat(TEXT, ANN + "A1\tNegation E1\n#1\tAnnotatorNotes T2\tor Bob?\n*\tNear T2 T5\n")
    assert [r.stance for r in document.relations] == ["asserted"] * 2 + ["negated"] * 3 + ["asserted"]
    assert document.relations[-1] == Relation(1, 3, "Near", symmetric=True)
    assert document.meta["attributes"] == [
        {"name": "Negation", "value": True, "span": (22, 27)},
        {"name": "AnnotatorNotes", "value": "or Bob?", "span": (13, 15)},
    ]


def test_brat_mentions_with_one_id_are_one_entity(brat):
    (document,) = brat(TEXT, ANN.replace("*\tEquiv T1 T3", "N3\tReference T1 P:1\nN4\tReference T3 P:1"))
    assert document.entities[0] == Entity("Person", "Ann Reed", ((0, 8), (17, 21)), "P:1")


def test_brat_text_with_an_empty_file_is_not_labelled(brat):
    assert brat(TEXT, "")[0].entities is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tPlace 0 3\tRome", "are 'Ann', not 'Rome'"),
        ("T9\tPlace 30 99\tOslo", "not a span"),
        ("R9\tMet Arg1:T1 Arg2:T77", "no mention or event T77"),
        ("T1\tPerson 0 3\tAnn", "defined twice"),
        ("R9\tMet T1", "R1⇥Knows"),
    ],
)
def test_a_bad_brat_line_is_named(brat, line, cause):
    with pytest.raises(InputError, match=f"a.ann, line 12: .*{cause}"):
        brat(TEXT, ANN + line)


def test_brat_annotations_without_their_text_are_named(tmp_path):
    (tmp_path / "a.ann").write_text(ANN)
    with pytest.raises(InputError, match=r"Put a\.txt beside"):
        list(read(tmp_path))


@pytest.mark.parametrize("offset", [16, 21], ids=["plain", "counting the escape"])
def test_bioc_gives_what_pubtator_gives(tmp_path, offset):
    (tmp_path / "a").write_text(PUBTATOR)
    (expected,) = read(tmp_path)
    document = labelled.Records(tmp_path).from_bioc(etree.fromstring(BIOC.format(offset=offset)))
    assert (document.id, document.text, document.entities) == ("7", expected.text, expected.entities)
    assert document.relations == expected.relations == [Relation(0, 2, "CID")]


def test_bioc_json_with_sentences_and_each_kind_of_relation(load, caplog):
    def annotation(name, offset, text):
        infons = {"type": "Gene", "identifier": f"G{name}"}
        return {"id": name, "infons": infons, "text": text, "locations": [{"offset": offset, "length": len(text)}]}

    sentences = [
        {"offset": 100, "text": "αβ binds p53.", "annotations": [annotation("1", 111, "p53")]},
        {"offset": 200, "text": "So does MDM2."},
    ]
    relations = [
        {"infons": {"type": "Cuts"}, "nodes": [{"refid": "1", "role": "Arg2"}, {"refid": "2", "role": "Arg1"}]},
        {"infons": {"entity2": "G2", "entity1": "G1", "type": "Bind", "novel": "No"}},
        {"infons": {"role1": {"identifier": "G1"}, "role2": "Gene|G2", "type": "Aids"}, "nodes": [{"refid": "0"}]},
        {"infons": {"type": "Lost"}, "nodes": [{"refid": "1"}, {"refid": "9"}]},
    ]
    passage = {"offset": 100, "sentences": sentences, "annotations": [annotation("2", 208, "MDM2")]}
    raw = {"id": "b", "passages": [{"offset": 0, "text": "Nothing."}]}
    document, other = load({"documents": [{"id": "a", "passages": [passage], "relations": relations}, raw]})
    assert document.text == "αβ binds p53. So does MDM2."
    assert document.facts() == [("MDM2", "Cuts", "p53"), ("p53", "Bind", "MDM2"), ("p53", "Aids", "MDM2")]
    assert "do not join two annotations: 1" in caplog.text
    assert other.entities is None


def test_label_studio_directions_and_what_it_leaves_out(load, caplog):
    result = [
        region("a", 3, 7, "Ann ", "PER"),
        region("b", 11, 17, "Bo\\nLee", "PER", "Author"),
        region("c", 10, 11, " ", "PER"),
        {"type": "choices", "value": {"choices": ["fine"]}},
        arrow("a", "b", "left", "hired", "paid"),
        arrow("a", "b", "bi"),
        arrow("a", "c", "right", "met"),
    ]
    data = {"title": "A title that is longer than the text", "body": "😀 Ann met Bo\nLee"}
    (document,) = load({"id": 4, "data": data, "annotations": [{"result": result}]})
    assert (document.id, document.meta) == ("4", {"title": data["title"]})
    assert mentions(document) == [("PER", "Ann"), ("PER", "Bo\nLee"), ("Author", "Bo\nLee")]
    assert document.relations == [
        Relation(1, 0, "hired"),
        Relation(1, 0, "paid"),
        Relation(0, 1, "related to", symmetric=True),
    ]
    for part in ("nor relations: 1", "blank spans left out: 1", "spans is missing: 1"):
        assert part in caplog.text


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ({"updated_at": "2025"}, {"updated_at": "2024"}, "A"),
        ({"updated_at": "2025"}, {"updated_at": "2024", "ground_truth": True}, "B"),
        ({}, {"was_cancelled": True}, "A"),
        ({"was_cancelled": True}, {"was_cancelled": True}, None),
    ],
)
def test_label_studio_chooses_one_annotation(load, first, second, kind):
    annotations = [own | {"result": [region("a", 0, 3, "Ann", name)]} for own, name in ((first, "A"), (second, "B"))]
    (document,) = load({"data": {"text": "Ann"}, "annotations": annotations})
    assert document.entities == (kind and [Entity(kind, "Ann", ((0, 3),))])


def test_label_studio_in_short_and_from_cloud_storage(load):
    result = region("a", 0, 3, "Ann", "PER")
    short, stored = load(
        {"text": "Ann ran", "id": 1, "ner": [result["value"]], "annotator": 1, "annotation_id": 9},
        {"result": [result], "task": {"id": 2, "data": {"text": "Ann ran"}}},
    )
    assert mentions(short) == mentions(stored) == [("PER", "Ann")]
    assert (short.relations, stored.relations, stored.id) == (None, [], "2")


@pytest.mark.parametrize(
    ("text", "start"),
    [("😀😀 in Oslo now", 8), ("😀😀 in Oslo now", 6), ("👩‍🚒🇳🇴 in Oslo now", 6), ("😀在北京大学里面", 3)],
)
def test_doccano_offsets_in_units_code_points_or_clusters(load, text, start):
    (document,) = load({"text": text, "label": [[start, start + 4, "LOC"]]})
    assert document.entities[0].name == ("Oslo" if "Oslo" in text else "北京大学")


def test_doccano_in_its_several_forms(load):
    spans = [
        {"id": 5, "label": "PER", "start_offset": 0, "end_offset": 3},
        {"id": 6, "label": "PER", "start_offset": 8, "end_offset": 10},
    ]
    linked, old, empty = load(
        {"id": 1, "text": "Ann met Bo", "entities": spans, "relations": [{"from_id": 6, "to_id": 5, "type": "met"}]},
        {"data": "Ann met Bo", "label": [[0, 3, "PER"]], "year": 1999},
        {"text": "Nobody", "label": [], "Comments": []},
    )
    assert linked.facts() == [("Bo", "met", "Ann")]
    assert (mentions(old), old.relations, old.meta) == ([("PER", "Ann")], None, {"year": 1999})
    assert empty.entities == []


def test_prodigy_relations_by_span_or_by_token(load):
    words = [("😀", 0, 2), ("Ann", 3, 6), ("Reed", 7, 11), ("met", 12, 15), ("Bo", 16, 18)]
    tokens = [{"text": text, "start": start, "end": end} for text, start, end in words]
    spans = [{"token_start": 1, "token_end": 2, "label": "PER"}, {"start": 16, "end": 18, "label": "PER"}]
    relations = [
        {"head": 2, "child": 4, "label": "met"},
        {"head_span": {"start": 12, "end": 15, "label": None}, "child_span": spans[1], "label": "whom"},
    ]
    (document,) = load({"text": "😀 Ann Reed met Bo", "tokens": tokens, "spans": spans, "relations": relations})
    assert mentions(document) == [("PER", "Ann Reed"), ("PER", "Bo"), ("Entity", "met")]
    assert document.facts() == [("Ann Reed", "met", "Bo"), ("met", "whom", "Bo")]


def test_prodigy_answers(load, caplog):
    task = {"text": "Ann ran", "spans": [{"start": 0, "end": 3, "label": "PER"}]}
    cases = [
        ("ner_manual", "accept"),
        ("ner_manual", "reject"),
        ("ner", "ignore"),
        ("ner", "accept"),
        ("ner", "reject"),
    ]
    whole, rejected, ignored, yes, no = load(*(task | {"_view_id": view, "answer": answer} for view, answer in cases))
    ann = Entity("PER", "Ann", ((0, 3),))
    assert (whole.entities, whole.complete, rejected.entities, ignored.entities) == ([ann], None, None, None)
    assert (yes.entities, yes.complete) == ([ann], Complete())
    assert (no.entities, no.negatives.entities, no.complete) == ([], (ann,), Complete())
    assert "rejected or ignored answers, read without labels: 2" in caplog.text


def test_dygie_with_coreference_and_events(load, caplog):
    record = {
        "doc_key": "d",
        "sentences": [["Ann", "Reed", "won"], ["Reed", "and", "Bo", "saw", "her"]],
        "ner": [[[0, 1, "PER"]], [[3, 3, "PER"], [5, 5, "PER"], [7, 7, "Generic"]]],
        "relations": [[], [[3, 3, 5, 5, "CONJUNCTION"]]],
        "events": [[[[2, "Win"], [0, 1, "Winner"]]], []],
        "clusters": [[[0, 1], [3, 3], [7, 7]]],
    }
    (document,) = load(record)
    assert mentions(document) == [("PER", "Ann Reed", "Reed"), ("PER", "Bo"), ("Generic", "her"), ("Win", "won")]
    assert document.relations == [
        Relation(0, 1, "CONJUNCTION", head_mention=1, symmetric=True),
        Relation(3, 0, "Winner", tail_mention=0),
    ]
    assert "clusters divided, as an entity has one type: 1" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("York", "New York is not York.", [(16, 20)]),
        ("US", "Tell us of the US", [(15, 17)]),
        ("Kovač", "By Kovac", [(3, 8)]),
        ("29000", "Has 29,000 staff", [(4, 10)]),
        ("J._R._Hale", "By J.R. Hale", [(3, 12)]),
        ('"Nord_(album)"', "On Nord", [(3, 7)]),
        ("Austin,_Texas", "In Austin", [(3, 9)]),
        ("83.0", "At 83 m", [(3, 5)]),
        ("India", "An Indian", [(3, 8)]),
        ("1", "In 2001, 1.5 m", []),
        ("US", "Famous", []),
    ],
)
def test_names_are_aligned(load, name, text, found):
    (document,) = load({"sent": text, "triples": [{"sub": name, "rel": "r", "obj": "New_York"}]})
    assert list(document.entities[0].mentions) == found


def test_names_that_are_not_found_are_kept_and_counted_once_per_file(load, caplog):
    record = {"text": "Ann met Bo", "triple_list": [["Ann", "met", "Bo"], ["Ann", "met", "Cy"], ["Cy", "met", "Bo"]]}
    document, _ = load(record, record)
    assert mentions(document) == [("Entity", "Ann"), ("Entity", "Bo"), ("Entity",)]
    assert len(document.relations) == 3
    (message,) = caplog.messages
    assert message.endswith(
        "input.jsonl: names not found in their text, kept without mentions: 2; relations with such a name: 4."
    )


def test_spo_list_with_an_object_of_several_slots(load):
    statement = {
        "subject": "李明",
        "subject_type": "人物",
        "predicate": "饰演",
        "object": {"@value": "小王", "inWork": "春天"},
        "object_type": {"@value": "角色", "inWork": "作品"},
    }
    (document,) = load({"text": "李明在春天里饰演小王", "spo_list": [statement]})
    assert mentions(document) == [("人物", "李明"), ("角色", "小王"), ("作品", "春天")]
    assert document.facts() == [("李明", "饰演", "小王"), ("李明", "饰演_inWork", "春天")]


def test_cotype_finds_mentions_by_name_and_none_is_no_relation(load):
    record = {
        "sentText": "Today José left Lima",
        "entityMentions": [{"start": 0, "text": "Jose", "label": "PER"}, {"start": 1, "text": "Lima", "label": "LOC"}],
        "relationMentions": [
            {"em1Text": "José", "em2Text": "Lima", "label": "left"},
            {"em1Text": "Lima", "em2Text": "José", "label": "None"},
        ],
    }
    (document,) = load(record)
    assert (mentions(document), document.relations) == ([("PER", "José"), ("LOC", "Lima")], [Relation(0, 1, "left")])


@pytest.mark.parametrize(
    "fields",
    [
        {"entities": [{"type": "T", "mentions": [[0, 1]]}], "relations": [{"head": 0, "tail": 0, "type": "r"}]},
        {"entities": [], "relations": []},
        {"label": "spam", "labels": [], "answer": "reject", "sentences": ["a"], "passages": ["a"]},
        {"labels": ["a", "b"], "annotations": ["c"], "data": {"a": 1}, "tokens": ["a"]},
    ],
)
def test_document_lines_are_not_taken_for_another_format(tmp_path, fields):
    assert labelled.Records(tmp_path).from_json({"text": "a"} | fields) is None


def test_numbers_as_text_and_spaces_around_a_type_are_tolerated(load):
    result = [region("a", "0", 3.0, "Ann", " PER ")]
    (document,) = load({"id": 1.0, "data": {"text": "Ann ran"}, "annotations": [{"result": result}]})
    assert (document.id, mentions(document)) == ("1", [("PER", "Ann")])
