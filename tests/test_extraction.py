"""The compiled path, with the starters."""

import itertools
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloom
from ontoloom.models.folder import STARTER_NAMES, STARTERS

DEMO = [document.text for document in ontoloom.read(Path(__file__).parents[1] / "demo/texts")]
FRENCH = "Le gouvernement a annoncé hier que les écoles de Lyon resteront fermées pendant toute la semaine."
AWKWARD = [
    "😀",
    "👩‍👩‍👧",
    "e\u0301",
    "\r\n",
    "\r\n\r\n",
    "北京",
    "İ",
    "ß",
    "\u200b",
    "\0",
    "\ufeff",
    "𝒜",
    " ",
    "\t",
]


def named(document):
    return {document.text[start:end]: e.type for e in document.entities for start, end in e.mentions}


def test_general_reads_untokenised_prose(general):
    document = general.extract("Marie Curie (1867–1934) was born in Warsaw. Curie's work won the Nobel Prize.")
    assert named(document).items() >= {"Marie Curie": "Person", "Curie": "Person", "1867": "Time"}.items()
    assert len(document.entities[0].mentions) == 2
    assert {("Marie Curie", "date of death", "1934"), ("Marie Curie", "place of birth", "Warsaw")} <= {
        *document.facts()
    }


def test_biomed_reads_untokenised_prose(biomed):
    document = biomed.extract("In Parkinson's disease (PD), levodopa-induced dyskinesia is common.")
    assert len(document.entities[0].mentions) == 2
    assert ("levodopa", "induces", "dyskinesia") in document.facts()


@pytest.mark.parametrize("name", STARTER_NAMES)
def test_a_starter_is_small_int8_and_free_of_local_paths(name):
    contents = [path.read_bytes() for path in (STARTERS / name).iterdir()]
    assert sum(map(len, contents)) <= 25e6
    assert not any(b"site-packages" in content for content in contents)
    assert ontoloom.load(name).manifest.precision == "int8"


@settings(max_examples=60)
@given(
    noise=st.lists(st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join), min_size=2, max_size=2),
    name=st.sampled_from(["Ada Lovelace", "Jose\u0301 Marti\u0301", "Ada\r\nLovelace"]),
)
def test_offsets_count_code_points_of_the_original_text(general, noise, name):
    before = f"It began ({noise[0]}) long ago. The writer "
    text = f"{before}{name} was born in London. So ({noise[1]}) it ended."
    spans = [span for entity in general.extract(text).entities for span in entity.mentions]
    assert (len(before), len(before) + len(name)) in spans
    assert "London" in [text[start:end] for start, end in spans]


@given(st.lists(st.text(max_size=12) | st.sampled_from([*AWKWARD, *DEMO[0].split()[:30]])).map(" ".join))
def test_any_text_gives_whole_mentions_inside_their_evidence(general, text):
    document = general.extract(text)
    for entity in document.entities:
        assert entity.name in [" ".join(text[start:end].split()) for start, end in entity.mentions]
        for start, end in entity.mentions:
            assert text[start:end] == text[start:end].strip()
            assert not unicodedata.combining((text + " ")[end])
    for r in document.relations:
        for entity, mention in ((r.head, r.head_mention), (r.tail, r.tail_mention)):
            start, end = document.entities[entity].mentions[mention]
            assert any(first <= start and end <= last for first, last in r.evidence)


def test_a_fact_in_the_last_paragraph_of_100_pages_is_found(general):
    page = "The rain kept falling on the fields, and the river rose a little more with each passing hour. " * 28
    last = "Ada Lovelace was born in London."
    document = general.extract("\n\n".join([page] * 100 + [last]))
    relation = document.relations[document.facts().index(("Ada Lovelace", "place of birth", "London"))]
    assert [document.text[start:end] for start, end in relation.evidence] == [last]


def test_overlapping_windows_find_each_mention_once(general):
    document = general.extract("Ada Lovelace was born in London. It rained for a week after that day. " * 200)
    assert [len(entity.mentions) for entity in document.entities if entity.type != "Time"] == [200, 200]
    assert len(set(document.facts())) == len(document.facts())


def test_a_result_does_not_depend_on_its_batch_or_neighbours(general):
    cities = ["Paris", "Berlin", "Madrid", "Rome", "Vienna", "Oslo", "Lima"]
    texts = [f"Ada Lovelace was born in {city}." for city in cities] + DEMO + ["", "\n\n".join(DEMO * 2)]
    alone = [general.extract(text) for text in texts]
    assert list(general.stream(texts)) == alone
    assert list(general.stream(texts[::-1] * 3)) == alone[::-1] * 3


@pytest.mark.parametrize("text", ["Ada Lovelace was born in London.", ""])
def test_stream_is_lazy(general, text):
    assert next(general.stream(itertools.repeat(text))).text == text


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (FRENCH, "French"),
        (
            "Angela Merkel wurde in Hamburg geboren und ist in der DDR aufgewachsen, wo sie auch studierte.",
            "German",
        ),
        ("居里夫人出生于华沙，后来在巴黎工作。", "Chinese"),
        ("乳房疼痛多来自良性疾病。", "Chinese"),
        ("キュリー夫人はワルシャワで生まれた。", "Japanese"),
        ("Мария Кюри родилась в Варшаве и работала в Париже.", "Russian"),
    ],
)
def test_a_foreign_text_is_reported_and_gives_no_noise(general, caplog, text, language):
    document = general.extract(text)
    assert document.entities == []
    assert [(passage.span, passage.language) for passage in document.unread] == [((0, len(text)), language)]
    assert language in caplog.text


def test_only_the_foreign_part_of_a_text_is_left_unread(general):
    document = general.extract(f"Ada Lovelace was born in London, where she wrote about machines.\n\n{FRENCH}")
    assert [document.text[slice(*passage.span)] for passage in document.unread] == [FRENCH]
    assert set(named(document)) == {"Ada Lovelace", "London"}


@pytest.mark.parametrize(
    "text",
    [
        "Juan de la Cierva y Codorníu met Wisława Szymborska in São João del Rei.",
        "Haggis pudding is classed as a Dessert.",
        "Tu Youyou (屠呦呦，中国药学家，宁波人) was born in Ningbo.",
        'She sang "O meu amor não sabe que eu estou aqui à espera" in Lisbon.',
    ],
)
def test_foreign_names_and_asides_do_not_make_a_text_foreign(general, text):
    assert general.extract(text).unread == ()


def test_a_short_english_sentence_is_not_taken_for_a_creole(general):
    assert not general.extract("The bishops were met by Peru 's deputy prime minister , Ann Reed .").unread
