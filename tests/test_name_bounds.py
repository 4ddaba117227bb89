import pytest

from ontoloom.core.schema import EntityType
from ontoloom.knowledge.alignment import Named
from ontoloom.training.described.bounds import like_examples

TEXTS = ["We met Captain Reed on the Nile.", "Yesterday Hale and Dr. Moss left the Alps."]
FOUND = [[("Reed", "Person"), ("the Nile", "Place")], [("Hale", "Person"), ("Moss", "Person"), ("the Alps", "Place")]]


@pytest.mark.parametrize(
    ("person", "place", "wanted"),
    [
        ("Reed", "Nile", ["Reed", "Nile", "Hale", "Moss", "Alps"]),
        ("Captain Reed", "the Nile", ["Captain Reed", "the Nile", "Hale", "Dr. Moss", "the Alps"]),
    ],
)
def test_a_starters_names_start_where_the_examples_do(person, place, wanted):
    mentions = [
        [Named(text.index(name), text.index(name) + len(name), kind) for name, kind in own]
        for text, own in zip(TEXTS, FOUND, strict=True)
    ]
    kinds = [EntityType("Person", examples=(person,)), EntityType("Place", examples=(place,))]
    moved = like_examples(TEXTS, mentions, kinds)
    assert [text[name.start : name.end] for text, own in zip(TEXTS, moved, strict=True) for name in own] == wanted
