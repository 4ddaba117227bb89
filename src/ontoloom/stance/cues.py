"""The English phrases that deny or hedge, by the way in which they reach.

Phrases are separated by commas. A slash separates the words that may fill one place, + adds a word's regular forms,
and ~ skips up to three words. Where several phrases fit, the longest counts. A line may break after a slash.
"""

from enum import Enum, auto

from ontoloom.core.document import Stance
from ontoloom.stance import words


class Reach(Enum):
    AHEAD = auto()
    """The rest of its clause: "did not marry"."""
    PREDICATE = auto()
    """Its subject and what follows, where it is a predicate: "is unclear", but not "an unclear case"."""
    BOTH = auto()
    """Its subject and what follows: "was not observed", "fell through"."""
    FAILURE = auto()
    """Its subject, if that is a plan or a claim: "the merger collapsed"."""
    PHRASE = auto()
    """The noun phrase after it: "without nausea"."""
    NOUN = auto()
    """The noun phrase that it is part of, with what depends on that: "a possible cause of"."""
    CONTRAST = auto()
    """A noun phrase that is set apart from the rest: "rather than Geneva"."""
    SENTENCE = auto()
    """All of the sentence, when it stands in a phrase of its own: "according to legend"."""


_NOT = "/".join(sorted(words.NOT))
_LINK = "/".join(sorted(words.LINKS))
_BE = "is/are/was/were/be/been/being"
_MODAL = "may/might/could/would/should"
_STUDY = (
    "investigate+/examine+/evaluate+/assess+/explore+/tested/testing/studied/studying/analyse/analysed/analyze+/"
    "determine+/clarify+/elucidate+/address+/compare+/probed/ascertain+/quantify+/reviewed"
)
_STUDIED = "investigated/examined/evaluated/assessed/explored/tested/studied/analysed/analyzed/sought/considered"
_PROVEN = (
    "known/clear/certain/sure/established/confirmed/proven/proved/verified/determined/settled/resolved/conclusive/"
    f"understood/elucidated/clarified/defined/characterized/characterised/corroborated/substantiated/{_STUDIED}"
)
_SEEN = (
    "observed/found/seen/detected/detectable/noted/evident/apparent/present/demonstrated/shown/identified/recorded/"
    "reported/replicated/reproduced/supported/significant/significance/true/correct/borne/occur+/exist+/happen+/"
    "materialise+/materialize+/emerge+/develop+/differ+/change+/improve+/recur+/completed/finalised/finalized/"
    "consummated/held/hold/survive+/place/ahead/increased/elevated"
)
_RUMOUR = "rumour+/rumor+/legend/legends/tradition/folklore/gossip/hearsay/speculation/myth/tabloid/tabloids/lore"
_SAY = "say/says/claim+/believe+/think/thinks/suggest+/suspect+/allege+/speculate+/maintain+/argue+/contend+/insist+"
_AFFECT = "cause/induce/increase/decrease/reduce/improve/inhibit/activate/regulate/prevent/protect/promote/bind"
_ACT = (
    "be/join/marry/wed/buy/acquire/merge/become/take/succeed/replace/move/start/begin/open/close/sign/lead/head/"
    "direct/play/star/release/publish/launch/sell/leave/enter/attend/study/receive/win/run/host/appear/return/visit/"
    "complete/finish/make/give/go/get/meet/arrive/retire/step/assume/hand/relocate/undergo/graduate/perform/serve"
)
"""After "due to" and "bound to", these tell what is to come from a cause or a bond."""

PHRASES: dict[tuple[Stance, Reach], str] = {
    # These hold a cue and neither deny nor hedge. "Our results suggest that" is how a paper states its findings.
    ("asserted", Reach.AHEAD): f"""
        {_NOT} only/just/merely/simply/solely/least/surprisingly/unexpectedly/until/far/long/unlike/uncommon/unusual/
            infrequently/exclusively/limited/restricted/confined/always/all/alone/forget/forgot/forgotten,
        {_NOT} the only/first/last/sole, not to mention, if not, not - for, {_NOT} before, {_NOT} ~ previously,
        {_NOT} ~ deny+/dispute+/doubt+/question+/hesitate+/regret+/stop/stopped/cease+/surprising/hide/hid/fail+,
        no/little/without/beyond doubt/question/dispute/secret/surprise/wonder/coincidence/accident/denying/stranger,
        without a/any doubt, no one/nobody ~ doubt+/dispute+/deny+, nobody doubt+/dispute+/deny+,
        few doubt+/dispute+/deny+, no fewer/less/later/sooner/matter, no more than, no ., no -, none other/the,
        nothing but/less/short, second to none, never - ending, beyond ~ doubt, not be confused,
        regardless/irrespective of whether, no matter whether/if, even if, as if,
        as expected/predicted/planned/hypothesized/hypothesised/suspected/anticipated/promised/proposed/suggested,
        than expected/predicted/planned/anticipated/thought,
        results/findings/data/study/observations/experiments suggest+ that, as soon/much/far as possible,
        made/make/makes/making ~ possible, more/less/most/as likely, times ~ likely,
        would later/eventually/go/subsequently/soon/ultimately/often/then/remain/continue, who/which would become,
        action/membrane/evoked/resting/redox/electric/electrical/metastatic potential/potentials,
        potentially fatal/life/lethal/serious/dangerous/severe/reversible, his/her/their/free/the will,
        confirm+/prove+/validate+/verify+ ~ hypothesis/rumours/rumors/speculation/suspicion/suspicions/reports/theory,
        we ~ propose to, we have proposed, the/our proposed ~ method+/approach+/model+/algorithm+/system+/framework+,
        we/paper/data/article will, we aim/attempt/try/seek/want to, could be seen/found, would tend,
        claim+ responsibility/victory, claim+ the ~ title/throne/crown/lives/life/prize, claim+ his/her, suspect in,
        {_NOT} completely/fully/entirely prevent+/abolish+/block+/reverse+, so as not to, lack of,
        appear+ in/on/at/as/with, with or without, if any, each other than, think/thinks ~ highly, should be aware,
        and suggest that, results/findings/data/observations/experiments suggesting that, will show/demonstrate that,
        further ~ study/studies/work/research showed/revealed/indicated/demonstrated/confirmed/found,
        been reported to {_AFFECT}, is/are/was/were reported to {_AFFECT}, could significantly/markedly,
        clonogenic/proliferative/oncogenic/tumorigenic/malignant/invasive potential to/of/in, promising results,
        possible to, {_BE}/as/when applied to, is/are/was/were ~ considered a/an, may be best known,
        perhaps best known, land/territorial claim/claims, presidential candidate for the,
        would say/comment only, his/her/its/their claim to the/a/an
        want+/like to remind/thank/stress/note/say/mention/emphasise/emphasize, will tell/recall/remember/know
    """,
    ("negated", Reach.AHEAD): f"""
        {_NOT}, no, neither, nor, none, nobody, nothing, nowhere, will/would/could/should not/never, hardly, scarcely,
        fail+/failure/failures/unable/inability/refusal/neglect+/cease+/powerless to, failure/inability of ~ to,
        lack/lacks/lacked, lack/absence of ~ {_LINK}/evidence/response/activity/support/proof/binding,
        devoid/incapable/innocent/short of, independent/independently of, free of/from,
        separate/distinct/unconnected from, pass+ on/up ~ directing/playing/buying/signing/offer/chance/role/job,
        miss+/lost ~ chance/opportunity, lost out, thwart+/foiled/vetoed/rebuff+/disown+/disavow+/repudiate+/renounce+,
        boycott+, shun/shuns/shunned, abstain+/refrain+ from, omitted/dropped/expelled/exempt from, unwilling to,
        data/results/findings/we/analysis/study ~ exclude+, eliminated as, overturn+/invalidate+/falsify+ the,
        contrary to ~ that, wrong/mistaken/incorrect/false/untrue that/to, persist+/continue+/progress+ ~ despite,
        unabated despite, non - member/members/citizen/resident/signatory/carrier/significant/significantly/inducer,
        nonmember, stop/stops/stopped/cease+ working/being/playing/living, mistaken/confused for/with,
        abandon+/drop/drops/dropped/end+ ~ pursuit/interest/talks/courtship, resist+/ignore+ ~ offer+/approaches/calls,
        equally/as ~ often/common/frequent/frequently/likely ~ placebo/saline/controls, equally often/frequent/common,
        bypass+/overlook+ for, left/cut/shut out, ineligible/unqualified for, stripped of,
        little/minimal/negligible/zero/insignificant/nonsignificant/null ~ {_LINK}/activity/difference/change, deny+,
        denial/denials, refute+, disprove+, debunk+, rebut/rebuts/rebutted, contradict+, dismiss+ ~ {_RUMOUR},
        dismiss+/dispel/dispels/dispelled/quash+/scotch+/retract+/discredit+ ~ claim+/report+/idea/notion/suggestion+/
            talk/link/theory/allegations/story/hypothesis,
        argue+/speak/speaks/evidence/decide+/vote+/opt+/advise+/recommend+/rule+ against, opt+ out, refuse+, reject+,
        decline+ to/the/a/an/membership/offers, spurn+, snubbed, turn+ down, turn+ ~ down, rule+ out,
        exclude+ a/an/any/as/from/the, barred/banned/prevented/prohibited/blocked/disqualified from,
        barred/banned/prevented/prohibited/blocked/disqualified ~ from joining/buying/acquiring/entering/marrying/
            becoming/taking/attending/playing/working/enrolling,
        abandon+/drop/drops/dropped/scrapped/shelve+/cancel/cancelled/canceled/withdrew/withdrawn/withdraws/lost ~ plan/
            plans/bid/offer/attempt/application/takeover/merger/deal/purchase/acquisition/candidacy,
        pull+/back+ out, gave/give/gives/given up ~ plan/plans/bid/attempt/idea,
        withdrew/withdrawn/withdraws from talks/negotiations, walk+ away, miss+ out, passed over,
        acquitted/cleared/exonerated/absolved of,
        wrongly/falsely/mistakenly/erroneously/incorrectly/unsuccessfully/misattributed, in vain,
        false/mistaken/erroneous/incorrect/unfounded/baseless/spurious/bogus/fake/discredited ~ claim+/report+/belief/
            rumour+/rumor+/idea/notion/story/impression/assumption/attribution/allegations/link/association,
        myth/misconception/fallacy/hoax/mistake/error/lie/fiction that/to,
        unsuccessful/failed/abortive/aborted ~ bid/attempt+/takeover/merger/application/candidate/campaign/effort+,
        far from being, unassociated/uncorrelated/uninvolved/unlinked/uninfluenced/unaccompanied with/in/to/by,
        anything but, nearly/almost married/joined/signed/became/bought/won, yet to,
        lie/lies/lay/remain+/stay+/is/are/was/were/fall/falls/sits/located outside, stay+/kept/remain+/left out of,
        unrelated/unconnected/unaffiliated/unresponsive/insensitive/refractory/irrelevant/impervious to/with,
        indistinguishable from, test+ negative, call+ off, lost the role/part/election/race, stop/stops/stopped short,
        similar/comparable/equal in/between/among ~ and ~ placebo/controls/control,
        no evidence/proof/reason/data ~ suggest+/believe
    """,
    ("negated", Reach.PREDICATE): """
        false, untrue, unfounded, baseless, groundless, wrong, incorrect, mistaken, erroneous, spurious, apocryphal,
        bogus, fabricated, a ~ myth/hoax/misconception/fabrication/forgery/fiction, absent, lacking, undetectable,
        unchanged, unaffected, unaltered, unmodified, unimpaired, unrelated, ineffective, inactive, ineffectual, inert,
        futile, useless, unsuccessful, insignificant, nonsignificant, non - significant, negligible, dispensable,
        unnecessary, ineligible, unsupported, nonexistent, missing, negative for, independent of, resistant to, refuted,
        disproved, disproven, debunked, discredited, retracted, denied, rejected, refused, dismissed as, ruled out,
        excluded as, cancelled, canceled, scrapped, shelved, called off, vetoed, aborted, annulled
    """,
    ("negated", Reach.BOTH): f"""
        {_NOT} ~ {_SEEN}, could not ~ {_SEEN}/confirmed, reveal+/show+/found/yield+/detect+/identify+ no,
        fail+ to reveal/show/detect/identify/find, {_NOT} reveal/show/detect/identify/find any, {_NOT} the case,
        {_NOT} his/hers/theirs, {_NOT} her/their work/creation/invention, {_NOT} among/one ~ them/his/her/their,
        no different/better/higher/greater/worse, same/similar/comparable/identical/equivalent ~ placebo/controls,
        fail+ to ~ {_SEEN}, fell/fallen/falls through, came/come/comes to nothing, broke/broken down,
        no ~ basis/foundation/support/truth, no longer ~ significant/evident/apparent,
        {_BE} without foundation/merit/basis, turn+ out ~ false/wrong/untrue,
        disappeared/vanished after/on/upon ~ adjustment/adjusting/correction
    """,
    ("negated", Reach.FAILURE): """
        fail+, collapse+, foundered, stalled, lapsed, abandoned, dropped, withdrawn, blocked, dismissed, declined
    """,
    ("negated", Reach.PHRASE): "without, with no/neither, in the absence of, sparing/spared",
    ("negated", Reach.CONTRAST): """
        rather than, instead of, but/and/though/although/albeit not/never, as opposed to, other than, except,
        in place of, with the exception of, unlike
    """,
    ("hedged", Reach.AHEAD): f"""
        may, might, could, would, will, shall, should, ought to, must have, may/might not/never, whether,
        whether or not, if, unless, perhaps, maybe, possibly, probably, presumably, conceivably, potentially, plausibly,
        arguably, apparently, seemingly, supposedly, allegedly, reportedly, reputedly, purportedly, putatively,
        ostensibly, hypothetically, theoretically, tentatively, provisionally, hopefully, likely, unlikely,
        in theory/principle, presumed/supposed/purported/reputed/potential to, unconfirmed, unverified, unproven,
        unsubstantiated, uncorroborated, anecdotal/anecdotally, possibility,
        chance/chances/likelihood/prospect/prospects that/of,
        candidate/candidates gene/genes/for/to/drug/drugs/target/treatment/therapy/locus/biomarker/agent,
        as a candidate, hold/holds/held/show+ ~ promise, float+/raise+/moot+/entertain+ the idea/possibility/notion,
        nominated/picked/chosen/selected/named to ~ lead/head/succeed/replace, subject to ~ approval/vote/confirmation,
        consider+/discuss+/weigh+/summarize+/summarise+ the ~ evidence/possibility,
        silico/docking/computational/bioinformatic/bioinformatics/model/models/algorithm+/modelling ~ predict+,
        predicted ~ target+/binding/interaction+/site+, needed/required before, pending,
        to characterize/characterise/measure/define/identify/estimate/describe/understand ~ {_LINK},
        ask+ how/about/what, inquire+/enquire+/queried, hard/difficult/impossible to say/know/tell/verify/confirm,
        in all likelihood/probability, suggestively, imaginable, feasibly, legendarily, is/are believed/feared,
        worth investigating/testing/exploring/studying, linked to a move,
        contender/frontrunner/favourite/favorite/shortlisted/tipped/touted/mooted/floated to/for/as, seem+,
        appear+ to/that, allege+, allegation/allegations, accuse+, accusation/accusations, suspect+,
        suspicion/suspicions, rumour+/rumor+, gossip, hearsay, speculate+, speculation/speculations, conjecture+,
        surmise+, hypothesize+/hypothesise+, hypothesis/hypotheses that/is/was/of/:, postulate+, posit+,
        theorize+/theorise+, suppose, supposing, assume+, assumption, presume+, imagine+, guess+, wonder+ about/how,
        suggest+, suggestive, suggestion/suggestions, hint+, propose+ that/as/buying/merging/moving,
        propose/proposes/proposing to, has/have/had proposed, been proposed to/that/as,
        proposal/proposals to/for/that/by, believe+, think/thinks, reckon+, claim+,
        {_BE} ~ thought/said/held/understood/reported/imagined to/that, thought to/that, said to have/be,
        argue+/contend+ that, theory/theories/idea/notion/belief/fear+/concern+/worry+/talk that, doubt+, some ~ {_SAY},
        sources/reports/insiders/tabloids ~ {_SAY}/indicate+/link+, question+ of/the/about/over/remains,
        legend/tradition/story/folklore/lore has/holds/says/goes/places/credits,
        traditionally/sometimes/popularly ~ attributed/ascribed/credited/identified/said/held,
        linked with a move/transfer, express+/show+/signal+ ~ interest,
        interested in ~ buying/acquiring/joining/signing/hiring,
        explore+/study+/discuss+ a/an ~ takeover/merger/sale/move/bid/deal/purchase/acquisition/partnership,
        nobody/one knows,
        talk/talks/whispers/reports/word of ~ returning/joining/moving/buying/leaving/marrying/takeover/merger/move,
        is/was/been ~ talk of, theory/account/version/story/view/source/school ~ holds/has/goes/places/says/is that,
        one/another theory/account/version/story/tradition/possibility, tradition+/legend+ {_SAY}/hold+/place+/has/have,
        word/rumour/rumor has/is, want+/wish+/like ~ to, few/nobody ~ convinced/believe/think/expect,
        sceptical/skeptical/unconvinced/hopeful/optimistic/confident that/about/of, thinking/talking of/about,
        seek/seeks/seeking/sought/pursuing/request+/await+/negotiating ~ membership/admission/entry/citizenship/job/
            post/seat/approval/merger/takeover/deal/stake/purchase/contract/move,
        is/are running/standing/campaigning for, is/are ~ favourite/favorite/contender/frontrunner/nominee, toying with,
        being lined/groomed, flirt+ with, open to, hoping/looking/planning/preparing for, offer+ to, on condition,
        in the event,
        preliminary/early/initial/pilot/anecdotal ~ findings/results/reports/observations ~ point+/indicate+/imply+/
            link+,
        point+ to/towards/toward a/an ~ {_LINK}, imply+ that, designed/undertaken/intended to ~ {_LINK}, to find out,
        to see/learn/know/establish/understand how, open question, raise+ ~ question+/prospect,
        not conclusively/definitively/firmly/convincingly, been linked with, cast+ doubt,
        challenge+/dispute+/question+ the ~ claim/view/idea/notion/attribution/link,
        plan/plans/planned/planning to/on/a/an, plans for, intend/intends/intending, had intended,
        intended to ~ marry/join/buy/move/study, intention/intentions/intent to/of, hope+,
        aim+/seek/seeks/seeking/sought/want+/wish+/aspire+/attempt+/try+/prepare+/threaten+/promise+/pledge+/vow+/
            offer+/apply+/bid/bids/bidding/negotiate+/campaign+/lobby+/push+ to,
        expect+, anticipate+, predicted/forecast/projected to/that/as, predict+/forecast+ that, envisage+/envision+,
        is/are ~ set/going/about/poised/scheduled/slated/ready/keen/eager/willing/looking to,
        is/are ~ due/bound to {_ACT},
        was/were ~ poised/scheduled/slated/about/meant to,
        is/are/was/were to merge/move/become/join/marry/buy/acquire/succeed/direct,
        is/are/was/were to be acquired/married/bought/built/appointed/sold/released, has/have agreed to,
        in/into ~ talks/negotiations/discussions, in the running, in line to/for, on course/track to/for,
        close to signing/joining/buying/a, on the verge, bid/bids/bidding/applied/application for, considering,
        contemplate+, mull+, eyeing, consider+/weighing buying/moving/joining/selling/a/an/offers, considered for,
        being considered/{_STUDIED}/developed/trialled/trialed, dream+/dreamt of, urge+/invite+/ask+/encourage+ ~ to,
        call+ on/for ~ to, recommend+ that,
        under investigation/study/evaluation/consideration/review/discussion/way/development, investigational,
        aim/aims/objective/objectives/purpose/goal/goals ~ study/trial/work/was/is/were/analysis/review/research,
        objective/objectives/aim/aims/purpose : to, set out to, designed/undertaken/conducted/performed to {_STUDY},
        {_STUDY} ~ {_LINK}, {_STUDY} the ~ {_LINK}, {_STUDY} how, we/to study/test/review ~ {_LINK}, to what extent,
        extent to which, to investigate/examine/evaluate/assess/explore/test/determine/clarify/elucidate/ascertain,
        we aim/attempt/try/seek/want to {_STUDY}, search+/look+/screen+/test+ for ~ {_LINK},
        {_STUDIED} as/for ~ {_LINK}/treatment/therapy/prevention,
        ongoing/planned/future/further/upcoming/forthcoming ~ trial/trials/study/studies/work/research,
        needed/required/warranted/necessary to confirm/establish/verify/show/prove,
        limited/weak/insufficient/conflicting/inconsistent/preliminary/scant/little/mixed ~ evidence/data/support,
        little/less is known,
        uncertainty/controversy/debate/disagreement/disagree+ ~ about/over/on/regarding/surrounds/as, too early/soon to,
        {_NOT} ~ rule+/exclude+/discount+/dismiss+, {_NOT} necessarily, provided/providing that
    """,
    ("hedged", Reach.NOUN): f"""
        possible, probable, potential, putative, presumed, presumptive, supposed, purported, reputed, hypothetical,
        plausible, conceivable, speculative, tentative, theoretical, promising, planned, would - be,
        proposed {_LINK}/merger/takeover/acquisition/sale/move/deal/purchase/treatment/cause/target/site/marriage,
        prospective ~ buyer/owner/member/treatment
    """,
    ("hedged", Reach.PREDICATE): f"""
        unclear, uncertain, unknown, unproven, unproved, unconfirmed, unverified, unsubstantiated, unresolved,
        unsettled, undetermined, undecided, unexplored, untested, unstudied, undefined, unsure, controversial,
        contentious, debated, debatable, disputed, contested, questioned, questionable, doubted, doubtful, dubious,
        inconclusive, equivocal, ambiguous, conflicting, inconsistent, elusive, obscure, speculative, hypothetical,
        conjectural, conjecture, speculation, tentative, preliminary, anecdotal, circumstantial, tenuous, scarce,
        sparse, possible, probable, plausible, conceivable, likely, unlikely, improbable, pending, planned, expected,
        suggested, postulated, hinted, theorized, theorised, conjectured, unconvincing, limited at best, weak at best,
        hypothesized, hypothesised, suspected, alleged, rumoured, rumored, claimed, assumed, presumed, speculated,
        mooted, underway, under way/investigation/study/debate/discussion/consideration/review/evaluation,
        in doubt/question/dispute, open to, an open, a matter/subject/topic of, a mystery,
        poorly/incompletely ~ {_PROVEN}, far from {_PROVEN}, {_STUDIED}/proposed
    """,
    ("hedged", Reach.BOTH): f"""
        {_NOT} ~ {_PROVEN}, {_NOT} yet ~ {_PROVEN}/{_SEEN}, {_NOT} ~ ruled/excluded/discounted/dismissed,
        remain+/yet/need+ to be, await+ ~ confirmation/approval/replication/validation/study/proof,
        warrant+/merit+/deserve+/require+/need+ ~ investigation/study/studies/confirmation/research/evaluation/
            validation/replication/attention/exploration/testing/verification,
        {_MODAL} ~ exist/occur/happen/follow, {_MODAL}/will/must be ~ {_STUDIED}/confirmed/announced/completed,
        subject to ~ approval/confirmation, rest/rests on
    """,
    ("hedged", Reach.SENTENCE): f"""
        according to ~ {_RUMOUR}/some/unconfirmed/unverified/unnamed/anonymous/one/speculative/disputed,
        by some accounts, or so, so the story/legend, {_RUMOUR} has it, it ~ {_SAY}/said/thought/seems/appears/rumoured,
        if ~ believed/true/correct/confirmed/approved, if all goes, subject to ~ approval/vote/confirmation/review
    """,
}

STUDIED = words.words_of(f"{_STUDIED}/proposed")
"""As a predicate they hedge only a noun for the relation: "the effect of X on Y was examined"."""
