"""The rules that mark a relation as negated or hedged, on documents that no model has read."""

import random
import re

import pytest
from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation
from ontoloom.core.sentences import sentences_around
from ontoloom.knowledge.merging import with_one_entity_per_id
from ontoloom.metrics.edges import stated_and_claimed
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.stance.cues import PHRASES
from ontoloom.stance.marking import with_stance
from ontoloom.stance.sentence import may_have_cue, read_sentence
from ontoloom.stance.words import words_of


def relating(marked: str, kind: str = "causes") -> Document:
    """One relation, between the two names in brackets. Their other mentions are found, whatever their case."""
    text = re.sub(r"[\[\]]", "", marked)
    entities, numbers = [], []
    for count, name in enumerate(re.finditer(r"\[(.*?)\]", marked)):
        mentions = tuple(found.span() for found in re.finditer(re.escape(name[1]), text, re.IGNORECASE))
        entities.append(Entity("thing", name[1], mentions))
        numbers.append([start for start, _ in mentions].index(name.start() - 2 * count))
    evidence = sentences_around(text, [entity.mentions[n] for entity, n in zip(entities, numbers, strict=True)])
    return Document(text, entities=entities, relations=[Relation(0, 1, kind, 0.9, evidence, *numbers)])


def judged(marked: str, kind: str = "causes") -> Relation:
    return with_stance(relating(marked, kind)).relations[0]


@pytest.mark.parametrize(
    "text",
    [
        "[Aspirin] does not cause [gout].",
        "[Ann Reed] wasn’t born in [Oslo].",
        "[Aspirin] Does Not Cause [Gout]",
        "No association was found between [coffee] and [gout].",
        "[Acme] no longer owns [Zenith].",
        "Nor was [Ann Reed] born in [Oslo].",
        "A spokesman denied that [Acme] might buy [Zenith].",
        "[Ann Reed] died in Lima, not in [Oslo].",
        "Aspirin, but not [codeine], relieved [gout].",
        "Aspirin induced [gout], whereas [codeine] did not.",
        "[Aspirin] lowered fever without causing [gout].",
        "In rats given [aspirin], [gout] was not observed.",
        "The merger between [Acme] and [Zenith] collapsed.",
        "[Ann Reed] and [Bo Hale] never married.",
        "Many think that [Ann Reed] founded [Acme], but she did not.",
        "[Ann Reed] is not, and never was, a member of [Acme].",
        "[Ann Reed] was a painter. She never lived in [Oslo].",
        "[Ann Reed] did not die in her native [Oslo].",
        "[Acme] said that it will not buy [Zenith].",
        '"We will not buy [Zenith]," [Acme] said.',
        "Among men who took [aspirin], the risk of [gout] was not increased.",
        "[Ann Reed] did not, said her agent, join [Acme].",
        "In patients who took [aspirin], there was no [gout].",
        "A trial of [aspirin] showed that Danish patients did not develop [gout].",
        "[Aspirin] has not been reported to cause [gout].",
        "There is no evidence for the murder of [Bo Hale] by [Ann Reed].",
    ],
)
def test_denials(text):
    assert judged(text).stance == "negated"


@pytest.mark.parametrize(
    "text",
    [
        "We asked whether or not [aspirin], a common drug, causes [gout].",
        "[Aspirin] may not cause [gout].",
        "Was [Ann Reed] born in [Oslo]?",
        "[Acme] is in talks to buy [Zenith].",
        "The role of [aspirin] in [gout] remains unclear.",
        "The effect of [aspirin] on [gout] was examined.",
        "An effect of [aspirin] on [gout] cannot be ruled out.",
        "[Aspirin] is a possible cause of [gout].",
        "[Ann Reed] was born in [Oslo], according to family legend.",
        "[Ann Reed] founded [Acme], although this has never been confirmed.",
        "Had [Ann Reed] joined [Acme], it would have thrived.",
        "[Ann Reed] is due to join [Acme].",
        "[Ann Reed] has applied to [Yale].",
        "[Acme] is weighing a bid for [Zenith].",
        "Urate rose, suggesting that [aspirin] may cause [gout].",
        "The alleged murder of [Bo Hale] by [Ann Reed] shocked the town.",
    ],
)
def test_hedges(text):
    assert judged(text).stance == "hedged"


@pytest.mark.parametrize(
    "text",
    [
        "[Aspirin] not only relieved [gout] but also lowered fever.",
        "In May, [Ann Reed] joined [Acme].",
        "[Ann May] was born in [Oslo].",
        "[Ann Reed] recorded [no more rain] in 1974.",
        "There is no doubt that [Ann Reed] founded [Acme].",
        "[Ann Reed] did not join [Acme] until 1990.",
        "[Ann Reed], who never finished school, founded [Acme].",
        "[Ann Reed] never finished school but founded [Acme].",
        "Although she never learned Norwegian, [Ann Reed] lived in [Oslo].",
        "[Aspirin] relieved [gout] and did not affect sleep.",
        "[Aspirin] induced [gout], whereas codeine did not.",
        "[Aspirin], but not codeine, relieved [gout].",
        "Zinc did not reduce [cisplatin]-induced [deafness].",
        "[Ann Reed], born in [Oslo], did not attend.",
        "He may never see [Oslo], [Norway].",
        "The mechanism by which [aspirin] causes [gout] is unknown.",
        "[Ann Reed]'s allegedly corrupt [Acme] won the contract.",
        "Lack of [iron] causes [anaemia].",
        "We showed that [aspirin] could relieve [gout].",
        "[Aspirin] was given. [Gout] did not worry anyone.",
        "[Gout] is partly due to [aspirin].",
        "[Aspirin] is bound to [albumin].",
        "[Pruning] is applied to [parsing].",
        "[Oslo] is considered a [port].",
        "[Aspirin] has been reported to cause [gout].",
        "Urate rose, suggesting that [aspirin] causes [gout].",
        "[Aspirin] relieves fever with or without [gout].",
        "[Aspirin] causes [gout], but how this happens is unknown.",
        "Zinc did not prevent [cisplatin] induced [deafness].",
        "With [aspirin], fever was not seen, and a rash appeared beside the [gout].",
        "Why did [Ann Reed] leave [Acme]?",
        "He may meet [Ann Reed] of [McKay College].",
        "He may land at [Bergen] or Oslo in [Norway].",
        "They may hire [Oslo] native and mother of two, singer [Ann Reed].",
        "[Ann Reed] may give a series of lectures next spring in her native [Oslo].",
        "Nobody was safe after the murder of [Bo Hale] by [Ann Reed].",
        "It is unclear whether [Ann Reed]'s murder of [Bo Hale] changed the law.",
        "[Ann Reed] announced a bid for the title during her stay in [Oslo].",
        "[Ann Reed] said that Zenith may leave [Oslo].",
        "Bo Hale, who founded [Acme], never liked [Oslo].",
        "[Acme] may grow, said [Ann Reed].",
        "He flew to [Norway], where he will see [Oslo].",
    ],
)
def test_a_cue_that_is_about_something_else(text):
    assert judged(text).stance == "asserted"


@pytest.mark.parametrize(
    "text",
    [
        "[Ana Reis] nasceu no [Porto].",
        "[Ana Reis] trabalha no [Bank of America].",
        "[Ana Ruiz] no nació en [Lima].",
        "[Anna Roth] will in [Bonn] wohnen.",
        "Est-il possible que [Anne Roy] habite à [Lyon] ?",
        "[李明]没有去过[北京]?",
    ],
)
def test_other_languages_are_left_alone(text):
    assert judged(text).stance == "asserted"


def test_the_quick_look_misses_no_cue():
    chance = random.Random(0)
    for phrase in re.sub(r"/\s+", "/", ",".join(PHRASES.values())).split(","):
        text = " ".join(chance.choice(sorted(words_of(place))) for place in phrase.split() if place != "~")
        assert may_have_cue(text) or not read_sentence(text, 0).cues, text


def test_a_document_without_cues_is_not_copied():
    document = relating("[Ann Reed] went to school in [Oslo].")
    assert not may_have_cue(document.text)
    assert with_stance(document) is document


def test_a_plain_statement_elsewhere_becomes_the_evidence():
    document = with_stance(relating("We asked whether [aspirin] causes [gout]. In rats, aspirin brought on gout."))
    (relation,) = document.relations
    assert (relation.stance, relation.head_mention, relation.tail_mention) == ("asserted", 1, 1)
    assert [document.text[slice(*span)] for span in relation.evidence] == ["In rats, aspirin brought on gout."]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("[Aspirin] may cause [gout]. We searched for aspirin and gout.", "hedged"),
        ("[Aspirin] may cause [gout]. Does aspirin cause gout?", "hedged"),
        ("[Aspirin] did not cause [gout]. We recorded aspirin use in people with gout.", "negated"),
        ("[Aspirin] did not cause [gout] in mice. In rats, aspirin induced gout.", "asserted"),
    ],
)
def test_only_a_statement_overrules(text, stance):
    assert judged(text).stance == stance


def test_pairs_that_are_asked_about_keep_their_labels():
    document = replace(relating("[Aspirin] does not cause [gout]."), pairs=((0, 1),))
    assert with_stance(document) == document


@pytest.mark.parametrize("kind", ["does_not_cause", "NoEffect", "may cause"])
def test_a_type_that_is_itself_a_denial_or_a_hedge(kind):
    assert judged("[Aspirin] does not cause [gout].", kind).stance == "asserted"


def test_any_words_in_any_order_are_judged():
    words = re.findall(r"[a-z']+", " ".join(PHRASES.values())) + [*",;:()-?.", "and", "not", "who", "İ"] * 60
    chance = random.Random(0)
    for _ in range(2000):
        parts = chance.choices(words, k=chance.randint(2, 9))
        text, spans = " ".join(parts), []
        for at in chance.choices(range(len(parts)), k=2):
            start = sum(len(part) + 1 for part in parts[:at])
            spans.append((start, start + len(" ".join(parts[at : at + chance.randint(1, 2)]))))
        entities = [Entity("thing", mentions=(span, spans[0])) for span in spans]
        with_stance(Document(text, entities=entities, relations=[Relation(0, 1, "is", 1, ((0, len(text)),), 0, 0)]))


@pytest.mark.parametrize("stop", [". ", " , "])
def test_a_hedge_holds_before_thousands_of_other_cues(stop):
    document = relating("[Aspirin] may cause [gout]" + f"{stop}Aspirin did Not ( possibly cause gout" * 3000)
    assert [relation.stance for relation in with_stance(document).relations] == ["hedged"]


@pytest.mark.parametrize("given", [False, True])
def test_a_marked_relation_is_no_prediction(given):
    truth = relating("[Aspirin] does not cause [gout].")
    (plain,) = truth.relations
    guess = replace(truth, relations=[replace(plain, stance="negated"), replace(plain, head=1, tail=0)])
    ledger = Comparison([truth], [guess], given).relations
    assert (ledger.score().right, ledger.score().predicted) == (0, 1)
    assert [claim.position for claim in ledger.sheets[0].wrong] == [1]
    assert stated_and_claimed(truth, with_stance(truth), ())[1] == []
    assert overlap_scores([truth], [with_stance(truth)]) == overlap_scores([truth], [replace(truth, relations=[])])


def test_of_merged_relations_the_asserted_one_stays():
    entities = [Entity("drug", "ASA", ((0, 1),), "D1"), Entity("drug", "aspirin", ((2, 3),), "D1"), Entity("disease")]
    relations = [Relation(0, 2, "causes", 0.9, stance="hedged"), Relation(1, 2, "causes", 0.6)]
    merged = with_one_entity_per_id(Document("a b", entities=entities, relations=relations))
    assert [(relation.stance, relation.score) for relation in merged.relations] == [("asserted", 0.6)]
