// Answers the explorer's questions from the rows in the report, in the shapes in which the server answers them.

const HELD_MATCHES = 30;
const STANCES = ["asserted", "negated", "hedged"];

export function heldSource({ overview, held }) {
  const nodes = held.entities.map(([uid, type, name, mentions, documents, id, other_names]) => ({
    uid,
    type,
    name,
    mentions,
    documents,
    id,
    other_names,
  }));
  const facts = held.facts.map(
    ([head, relation, tail, symmetric, score, documents, status, accepted, stance, dissenting, rows]) => ({
      head: nodes[head],
      relation,
      tail: nodes[tail],
      symmetric: !!symmetric,
      score,
      documents,
      status,
      accepted: !!accepted,
      stance: STANCES[stance],
      dissenting,
      rows,
      kind: JSON.stringify([nodes[head].type, relation, nodes[tail].type]),
    }),
  );
  const statementOf = ([source, score, stance, headStart, headEnd, tailStart, tailEnd, quoted]) => ({
    document: held.documents[source][0],
    model: held.documents[source][1],
    score,
    stance: STANCES[stance],
    head: headStart === null ? null : [headStart, headEnd],
    tail: tailStart === null ? null : [tailStart, tailEnd],
    evidence: quoted.map((at) => held.sentences[at]).map(([start, text, page]) => ({ start, text, page })),
  });
  const withStatements = (fact) => ({
    ...fact,
    ...Object.groupBy(fact.rows.map(statementOf), ({ stance }) => (stance === fact.stance ? "statements" : "dissent")),
  });

  // These are worked out at the first search, not while the page opens.
  const namesOf = (node) => (node.words ??= folded([node.name, ...node.other_names, node.id ?? ""].join("\n")));
  const wordingOf = ({ rows }) =>
    rows
      .flatMap((row) => row.at(-1))
      .map((at) => held.sentences[at][1])
      .join("\n");
  const ownWordsOf = (fact) =>
    (fact.words ??= `${namesOf(fact.head)}\n${folded(fact.relation)}\n${namesOf(fact.tail)}`);
  const allWordsOf = (fact) => (fact.wording ??= `${ownWordsOf(fact)}\n${folded(wordingOf(fact))}`);

  return {
    overview: async () => ({ ...overview, held: facts.filter(({ stance }) => stance === "asserted").length }),

    async entity(uid) {
      const found = nodes.find((node) => node.uid === uid);
      if (!found) throw new Error("This report does not hold that entity.");
      return found;
    },

    async facts({ kinds, entity, entity_type, text, min_score, status, stances, offset, limit }) {
      const wanted = new Set(kinds.map((kind) => JSON.stringify(kind)));
      let found = facts.filter(
        (fact) =>
          wanted.has(fact.kind) &&
          stances.includes(fact.stance) &&
          fact.score >= min_score &&
          (!status || fact.status === status) &&
          (!entity || fact.head.uid === entity || fact.tail.uid === entity),
      );
      let entities = entity_type ? nodes.filter(({ type }) => type === entity_type) : [];
      const words = folded(text ?? "")
        .split(/\s+/)
        .filter(Boolean);
      const isExact = ({ name }) => words.length > 0 && folded(name) === words.join(" ");
      if (words.length) {
        const holdsAll = (own) => words.every((word) => own.includes(word));
        const { named = [], worded = [] } = Object.groupBy(found, (fact) =>
          holdsAll(ownWordsOf(fact)) ? "named" : holdsAll(allWordsOf(fact)) && "worded",
        );
        found = [...named, ...worded];
        entities = nodes.filter((node) => holdsAll(namesOf(node)));
      }
      const ranked = entities.map((node) => [isExact(node), node]);
      ranked.sort((one, other) => other[0] - one[0] || other[1].mentions - one[1].mentions);
      return {
        facts: found.slice(offset, offset + limit).map(withStatements),
        entities: ranked.slice(0, HELD_MATCHES).map(([, node]) => node),
        more: found.length > offset + limit,
        total: found.length,
      };
    },
  };
}

// Without case and accents.
function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
