import re

import pytest

from ontoloom.methods.joint.grouping import Mention, group_mentions, with_one_type_per_name


def test_a_name_in_brackets_is_a_synonym_only_in_types_that_have_the_habit():
    assert group_mentions(*parse("<C:zidovudine> (<C:AZT>) in <L:Lyon> (<L:France>)"), glossed=["C"]) == [0, 0, 1, 2]


def parse(marked):
    """Mentions are written <type letter:name>."""
    text, mentions = "", []
    for before, kind, name in re.findall(r"([^<]*)(?:<(\w):([^>]*)>)?", marked):
        text += before + name
        if name:
            mentions.append(Mention(len(text) - len(name), len(text), kind, 1.0))
    return text, mentions, ["P"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<D:Renal failure> and <D:renal-failure>", [0, 0]),
        ("<D:ulcers>, one <D:ulcer>", [0, 0]),
        ("<G:IL-6> or <G:IL6>, not <G:IL-16>", [0, 0, 1]),
        ("<D:hypertensive> rats with <D:hypertension>, not <D:hypotension>", [0, 0, 1]),
        ("<L:the U.S.> or <L:US>", [0, 0]),
        ("<C:5-fluorouracil> (<C:5-FU>) and <C:5-FU>", [0, 0, 0]),
        ("<C:NAC> (<C:N-acetylcysteine>)", [0, 0]),
        ("<O:World Health Organization> says the <O:WHO>", [0, 0]),
        ("<P:Marie Curie> and <P:Curie>'s lab", [0, 0]),
        ("<P:Marie Salomea Curie>, <P:M. Curie>, <P:Marie Curie>, <P:Curie>", [0, 0, 0, 0]),
        ("<P:Niels Bohr>. <P:Bohr> raised <P:Aage Bohr>. <P:Bohr> won", [0, 0, 1, 2]),
        ("<P:Marie Curie> and <P:Pierre Curie>; <P:Curie>", [0, 1, 2]),
        ("<P:Curie>'s husband, <P:Pierre Curie>", [0, 1]),
        ("<L:New York> and <L:York>", [0, 1]),
        ("<P:Washington> left <L:Washington>", [0, 1]),
        ("<C:aspirin> (<C:ibuprofen>)", [0, 1]),
        ("<M:C> and <M:C++>, <M:1.5> and <M:15>, <M:5> and <M:-5>", [0, 1, 2, 3, 4, 5]),
        ("<P:William> and <P:Williams>", [0, 1]),
    ],
)
def test_grouping(marked, expected):
    assert group_mentions(*parse(marked)) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<C:betaine>, <G:betaine> and <C:betaine>", "CCC"),
        ("<C:chloroquine> (<G:CQ>). <G:CQ> and <G:CQ>", "CCCC"),
        ("<P:Washington> left <L:Washington> for <L:Washington>", "PLL"),
        ("<G:CAT> in a <S:cat>", "GS"),
    ],
)
def test_a_name_has_one_type(marked, expected):
    assert "".join(mention.type for mention in with_one_type_per_name(*parse(marked))) == expected
