"""The README that is generated for each model."""

from collections.abc import Mapping

from ontoloom.methods.coarse.config import Seq2seqConfig
from ontoloom.methods.common.calibration import Calibration
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.rkbert.config import PARTS, RkbertConfig
from ontoloom.models.folder import Manifest

_DEV = "The checkpoint and the thresholds were chosen on these documents, so expect a little less elsewhere."
_WEAK_DEV = "These documents were labelled automatically, so the scores show agreement with those labels, not accuracy."
_SUPPORT = {
    "in_graph": "Facts in the graph",
    "in_texts": "With both ends in a passage",
    "passages": "Passages",
    "held_out": "Held out",
    "support": "Support",
    "precision": "Precision",
    "recall": "Recall",
}


def model_card(name: str, manifest: Manifest) -> str:
    config, training = manifest.config, dict(manifest.training)
    scores = training.pop("dev_scores", {})
    support = training.pop("relations", {})
    training.pop("curve", None)
    caveat = _WEAK_DEV if training.pop("weak_dev", False) else _DEV
    names = list(next(iter(scores.values()), ()))
    settings: dict[str, object] = {"method": manifest.method}
    if manifest.encoder:
        settings |= {"encoder": manifest.encoder.name, "layers": manifest.encoder.config.get("num_hidden_layers")}
    settings |= {
        "languages": ", ".join(manifest.languages) or "not identified",
        "precision": manifest.precision,
        "window": f"{config.window} tokens",
    }
    if isinstance(config, JointConfig | RkbertConfig):
        if isinstance(config, JointConfig):
            kind = "An entity and relation extractor"
            settings["mention threshold"] = config.mention_threshold
            settings |= {"share of the memory of names": config.memory.share} if config.memory else {}
        else:
            kind = "A classifier of the relations between given entities"
            settings["parts left out"] = ", ".join(part for part in PARTS if not getattr(config, part)) or "none"
        settings["relation threshold"] = config.relation_threshold
        settings["relation threshold of `build`"] = max(config.graph_threshold, config.relation_threshold)
        settings["scores calibrated"] = "no" if config.calibration == Calibration() else "yes"
        if config.knowledge:
            settings |= {"told the graph's names": config.knowledge.names, "branches": config.knowledge.branches}
    else:
        kind = "A model of the relation types that a text states"
        if isinstance(config, Seq2seqConfig):
            settings["orderings"] = ", ".join(f"from {root}" if root else "none" for root in config.roots)
        else:
            settings["threshold"] = config.threshold
        if config.grounding:
            settings["attention head"] = "the mean of all" if config.grounding.head is None else config.grounding.head
    settings |= {key.replace("_", " "): value for key, value in training.items()}
    relations = [name + " (symmetric)" * (name in config.symmetric) for name in config.relations]
    lines = [
        f"# {name}",
        "",
        f"{kind}, written by Ontoloom {manifest.written_by}.",
        "",
        f"**Entity types:** {'; '.join(config.entity_types)}.",
        "",
        f"**Relations:** {'; '.join(relations) or 'none'}.",
        "",
        *(_support(support) if support else ()),
        "## Scores on dev",
        "",
        caveat,
        "",
        f"| Precision | {' | '.join(names)} |",
        "|---" * (len(names) + 1) + "|",
        *(f"| {precision} | {' | '.join(map(str, own.values()))} |" for precision, own in scores.items()),
        "",
        "## Settings",
        "",
        "| Setting | Value |",
        "|---|---|",
        *(f"| {key} | {value} |" for key, value in settings.items()),
    ]
    return "\n".join(lines) + "\n"


def _support(relations: Mapping[str, Mapping[str, object]]) -> list[str]:
    return [
        "## What the knowledge graph taught",
        "",
        "Precision and recall are percentages on dev. Where that is the graph's held-out facts, they are rough",
        "estimates, as are the scores below. A relation with under five there has none.",
        "",
        f"| Relation | {' | '.join(_SUPPORT.values())} |",
        "|---" * (len(_SUPPORT) + 1) + "|",
        *(f"| {name} | {' | '.join(str(row.get(key, '')) for key in _SUPPORT)} |" for name, row in relations.items()),
        "",
    ]
