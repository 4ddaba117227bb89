"""The classes of English words by which clauses are told apart without a parser."""


def words_of(text: str) -> frozenset[str]:
    """The words between spaces or slashes. A word that ends in + stands for its regular forms too."""
    found = set()
    for word in text.replace("/", " ").split():
        found.add(stem := word.removesuffix("+"))
        if word == stem:
            continue
        if stem.endswith("y") and stem[-2] not in "aeiou":
            found |= {f"{stem[:-1]}ies", f"{stem[:-1]}ied", f"{stem}ing"}
        else:
            plural = stem + ("es" if stem.endswith(("s", "sh", "ch")) else "s")
            found |= {plural, f"{stem.removesuffix('e')}ed", f"{stem.removesuffix('e')}ing"}
    return frozenset(found)


NOT = words_of(
    "not never cannot n't isn't aren't wasn't weren't don't doesn't didn't hasn't haven't hadn't can't couldn't "
    "won't wouldn't shouldn't"
)
COPULAS = words_of("is are was were be been being remain+ prove+ proven seem+ appear+ stayed became")
AUXILIARIES = words_of("is are was were has have had do does did can could may might will would should must")
AUXILIARIES |= NOT - {"not", "never"}
PRONOUNS = words_of("he she it they we i there")
POSSESSIVES = words_of("his her its their")
ARTICLES = words_of("a an the its his her their this these")
PREPOSITIONS = words_of("in on at of for to from with by as between among against into within during under")
RELATIVES = words_of("who whom whose which where")
CONNECTIVES = words_of(
    "; but although though whereas while whilst however because despite unless until thereby therefore thus hence "
    "nevertheless nonetheless why"
)
FRONTED = words_of(
    "although though while whilst whereas because since when after before despite with without in having as once "
    "unable unlike to given for if"
)
"""They open a phrase that the first comma closes."""
ADVERBS = words_of("also then later still instead now soon even often already ever yet so rather thus long well")
DEGREES = words_of("very quite much more most less far somewhat at best all but as since and to mere pure considered")
"""They may stand between a copula and its adjective."""
RECIPROCAL = words_of(
    "marry+ wed wedding engaged meet met merge+ related associated linked correlate+ interact+ bind connected each "
    "together couple partners siblings brothers sisters border+ share+ collaborate+ date+"
)
"""Predicates that relate the parts of their subject to each other."""
_IRREGULAR_VERBS = words_of(
    "became began went took made won wrote led left found gave held grew came built sang ran met got lost sold "
    "bought kept fell rose said says remains lives works causes induces increases reduces inhibits plays "
    "suggest suggests"
)

LINKS = words_of(
    "association+ relation+ relationship+ link+ connection+ correlation+ interaction+ role+ effect+ efficacy "
    "effectiveness impact+ influence+ involvement contribution+ benefit+ risk+ ability potential value usefulness "
    "utility safety relevance causality affinity"
)
"""Nouns that name a relation without saying that it holds."""
CLAIMS = words_of(
    "claim+ report+ rumour+ rumor+ story+ tale+ account+ allegation+ accusation+ attribution+ assertion+ idea+ "
    "notion+ theory+ hypothesis belief+ legend+ myth+ suggestion+ speculation statement+ evidence proof finding+ "
    "deal+ bid+ offer+ plan+ proposal+ merger takeover acquisition transfer move talks engagement marriage wedding "
    "purchase sale attempt+ negotiations appointment application authorship association link connection"
)
"""Nouns by which a later clause refers to what an earlier one said."""
ROLES = words_of(
    "president chairman chairwoman chief executive director spokesman spokeswoman leader founder minister governor "
    "mayor senator secretary manager coach head officer official analyst professor capital wife husband son daughter "
    "father mother brother sister subsidiary unit gene variant mutation+ polymorphism+ inhibitor+ agonist+ "
    "antagonist+ receptor+ novel film album song single former vice commander ambassador judge justice actor actress "
    "singer writer author native blocker+ scavenger+"
)
"""Nouns that stand between two names in one phrase, as in "Apple founder Steve Jobs"."""
REPORTING = words_of("said says told added announced stated reiterated noted explained")
TITLES = words_of("Dr Mr Mrs Ms Sen Gov Rep Gen Prime King Queen Prince Princess Sir")
STATING = words_of(
    "cause+ induce+ produce+ develop+ increase+ decrease+ reduce+ lower+ raise+ elevate+ enhance+ inhibit+ block+ "
    "suppress+ attenuate+ prevent+ protect+ improve+ ameliorate+ reverse+ abolish+ activate+ stimulate+ promote+ "
    "regulate+ upregulate+ downregulate+ mediate+ bind binds bound associated correlated linked result+ led leads "
    "due higher significantly effective born died founded married join+ became acquired bought wrote directed won "
    "signed moved lives lived works worked owns based located"
)
"""Words that state a relation firmly enough to stand against its denial elsewhere."""
SHARED = words_of("is was are have had has to on for at")
"""English words that a few other languages have too."""
LOOKALIKES = words_of(
    "no nor none will possible probable plausible potential candidate suspect suspects suspicion suppose propose "
    "refuse assume presume intend hope hint lack false absent doubt gossip except accuse accusation conjecture "
    "suggestion suggestions suggestive tentative putative speculative inactive incorrect inert obscure sparse futile "
    "posit postulate imagine imaging refute denial"
)
"""Cues that are spelled like words of other languages."""
FOREIGN = words_of(
    "de del della di da do dos das el la las le les los il un una une uma um en em et est es e y que qui che se por "
    "para com con non ne pas du des dans sur der die und ist nicht ein eine von zu mit im het een van niet och og "
    "er är ikke inte på av af je na w z nie à é è"
)
ENGLISH = (NOT | AUXILIARIES) - SHARED - {"do", "will"} | words_of(
    "the of and that this with from by it its his they their been be whether who which than without between about "
    "these those neither nothing none perhaps likely unlikely shows causes plays lacks fails seems appears remains "
    "hopes denies wants aims intends suggests we our she there any some when how what into against after "
    "longer better effect evidence relationship link difference benefit"
)
"""Words that other languages in this script hardly have."""


def is_verb(word: str) -> bool:
    """As far as its form shows. Most verbs in the present tense are missed."""
    return word in AUXILIARIES or word in _IRREGULAR_VERBS or (len(word) > 3 and word.endswith("ed"))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or word.endswith("ly")
