from ontoloom import Document
from ontoloom.core.document import Complete, Entity, Negatives, Relation
from ontoloom.metrics.matching import Comparison


def document(entities, relations, **others):
    """Each entity is the list of its mentions' offsets."""
    labelled = [Entity("T", "", tuple((at, at + 1) for at in places)) for places in entities]
    return Document("x" * 20, None, labelled, relations, **others)


def counts(truth, guess, part="relations"):
    score = getattr(Comparison([truth], [guess]).scores(), part)
    return score.right, score.predicted, score.labelled


def test_a_mention_needs_its_span_and_type():
    guess = Document("x" * 20, None, [Entity("T", "", ((0, 1), (2, 4))), Entity("U", "", ((5, 6),))])
    truth = document([[0], [2], [5]], [], complete=Complete(("T", "U")))
    scores = Comparison([truth], [guess]).scores().mentions
    assert (scores.right, scores.predicted, scores.labelled, round(scores.f1)) == (1, 3, 3, 33)
    assert (scores.per_type["T"].precision, scores.per_type["U"].precision) == (50, 0)


def test_sentence_data_needs_the_very_mentions():
    truth = document([[0], [2], [4]], [Relation(0, 2, "r")])
    assert counts(truth, document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=0)])) == (1, 1, 1)
    assert counts(truth, document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=1)])) == (0, 1, 1)


def test_document_data_needs_half_of_an_entitys_mentions():
    truth = document([[0, 2], [4]], [Relation(0, 1, "r")])
    assert counts(truth, document([[0, 9], [4]], [Relation(0, 1, "r")])) == (1, 1, 1)
    assert counts(truth, document([[0, 8, 9], [4]], [Relation(0, 1, "r")])) == (0, 1, 1)


def test_a_label_is_claimed_once():
    truth = document([[0, 2], [4]], [Relation(0, 1, "r")])
    guess = document([[0], [2], [4]], [Relation(0, 2, "r"), Relation(1, 2, "r")])
    assert counts(truth, guess) == counts(truth, guess, "pairs") == (1, 2, 1)


def test_direction_matters_unless_the_relation_is_symmetric():
    guess = document([[0], [2]], [Relation(1, 0, "r")])
    assert counts(document([[0], [2]], [Relation(0, 1, "r")]), guess) == (0, 1, 1)
    both_ways = [Relation(0, 1, "r", symmetric=True), Relation(1, 0, "r", symmetric=True)]
    assert counts(document([[0], [2]], both_ways), guess) == (1, 1, 1)


def test_pairs_ignore_the_type():
    truth = document([[0], [2]], [Relation(0, 1, "r")], complete=Complete(relations=("r", "s", "t")))
    guess = document([[0], [2]], [Relation(0, 1, "s"), Relation(0, 1, "t")])
    assert (counts(truth, guess), counts(truth, guess, "pairs")) == ((0, 2, 1), (1, 1, 1))


def test_an_unlisted_prediction_is_wrong_only_where_it_is_known_to_be():
    guess = document([[0], [2]], [Relation(0, 1, "r"), Relation(1, 0, "r")])
    assert counts(document([[0], [2]], [Relation(0, 1, "r")], complete=Complete()), guess) == (1, 1, 1)
    denied = Negatives(relations=(Relation(1, 0, "r"),))
    assert counts(document([[0], [2]], [], complete=Complete(), negatives=denied), guess) == (0, 1, 0)


def test_relations_that_name_their_mentions_need_those_despite_coreference():
    truth = document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=1)])
    assert Comparison([truth], [truth]).scores().matching == "mentions"
    assert counts(truth, document([[2], [4]], [Relation(0, 1, "r")])) == (1, 1, 1)
    assert counts(truth, document([[0], [4]], [Relation(0, 1, "r")])) == (0, 1, 1)


def test_each_pair_of_mentions_is_a_label_and_a_symmetric_one_counts_once():
    stated = [Relation(0, 1, "r", head_mention=mention, symmetric=True) for mention in (0, 1)]
    truth = document([[0, 2], [4]], [*stated, Relation(1, 0, "r", tail_mention=1, symmetric=True)])
    assert counts(truth, truth) == (2, 3, 2)
    assert counts(truth, truth, "pairs") == (2, 2, 2)
    assert counts(truth, document([[4], [2]], [Relation(0, 1, "r")])) == (1, 1, 2)


def test_one_relation_between_whole_entities_makes_the_data_document_level():
    truth = document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=1), Relation(1, 0, "r")])
    assert counts(truth, document([[0], [4]], [Relation(0, 1, "r")])) == (1, 1, 2)


def test_data_that_names_no_mention_is_document_level_wherever_its_clusters_are():
    truth = document([[0], [4], [6, 8]], [Relation(0, 1, "r")])
    assert Comparison([truth], [truth]).scores().matching == "entities"


def test_given_entities_are_matched_whole_whatever_mentions_are_named():
    truth = document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=1)])
    guess = document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=0)])
    assert Comparison([truth], [guess], given=True).scores().relations.f1 == 100


def test_what_is_denied_of_an_entity_is_denied_of_each_mention():
    denied = Negatives(relations=(Relation(1, 0, "r"),))
    truth = document([[0, 2], [4]], [Relation(0, 1, "r", head_mention=0)], complete=Complete(), negatives=denied)
    assert counts(truth, document([[2], [4]], [Relation(1, 0, "r")])) == (0, 1, 1)
