"""How pure the types are that `schema --discover` proposes.

python benchmarks/discovery.py DATA [NAME...] --work FOLDER

A proposed type's share of a labelled one is that of its examples' occurrences which lie within such a mention.
The work folder gets the schemas.
"""

import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from arguments import parser_for
from new_domain import splits

from ontoloom import Document, Schema
from ontoloom.core.schema import EntityType

LEAST_MENTIONS, PURE = 500, 70


def shares(kind: EntityType, documents: list[Document]) -> dict[str, float]:
    examples = "|".join(map(re.escape, sorted(kind.examples, key=len, reverse=True)))
    uses, inside = 0, Counter[str]()
    for document in documents:
        for use in re.finditer(rf"(?<![\w.])(?:{examples})(?!\w|\.\d)", document.text):
            uses += 1
            inside.update(
                {e.type for e in document.entities for a, b in e.mentions if a <= use.start() < use.end() <= b}
            )
    return {name: 100 * count / uses for name, count in inside.items()}


def main() -> None:
    parser = parser_for(__doc__, ("bc5cdr", "materials"))
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        documents = [document for part in splits(options.data, name) for document in part]
        texts, file = options.work / f"{name}-raw.jsonl", options.work / f"{name}-discovered.yaml"
        texts.write_text("".join(Document(d.text).to_json() + "\n" for d in documents), encoding="utf-8")
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "ontoloom", "schema", texts, "--discover", "-o", file], check=True)
        seconds, kinds = time.perf_counter() - started, Schema.load(file).entity_types
        counts = Counter(entity.type for d in documents for entity in d.entities for _ in entity.mentions)
        found = [(kind.name, shares(kind, documents)) for kind in kinds]
        best = {
            label: max((own.get(label, 0), proposed) for proposed, own in found)
            for label, count in counts.most_common()
            if count >= LEAST_MENTIONS
        }
        pure = sum(share >= PURE for share, _ in best.values())
        print(f"{name}: {len(kinds)} types in {seconds:.0f} s; {pure} of {len(best)} labelled types have a pure one")
        for label, (share, proposed) in best.items():
            print(f"  {label}: {share:.0f}% of {proposed}", flush=True)


if __name__ == "__main__":
    main()
