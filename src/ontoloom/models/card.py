"""The README that is generated for each model."""

from ontoloom.models.folder import Manifest


def model_card(name: str, manifest: Manifest) -> str:
    config, training = manifest.config, dict(manifest.training)
    scores = training.pop("dev_f1", {})
    settings = {
        "method": manifest.method,
        "encoder": manifest.encoder.name,
        "languages": ", ".join(manifest.languages) or "not identified",
        "precision": manifest.precision,
        "window": f"{config.window} tokens",
        "mention threshold": config.mention_threshold,
        "relation threshold": config.relation_threshold,
    } | {key.replace("_", " "): value for key, value in training.items()}
    relations = [name + " (symmetric)" * (name in config.symmetric) for name in config.relations]
    lines = [
        f"# {name}",
        "",
        f"An entity and relation extractor, written by Ontoloom {manifest.written_by}.",
        "",
        f"**Entity types:** {'; '.join(config.entity_types)}.",
        "",
        f"**Relations:** {'; '.join(relations) or 'none'}.",
        "",
        "## F1 on dev",
        "",
        "The checkpoint and the thresholds were chosen on these documents, so expect a little less elsewhere.",
        "",
        "| Precision | Mentions | Relations |",
        "|---|---|---|",
        *(f"| {precision} | {f1['mentions']} | {f1['relations']} |" for precision, f1 in scores.items()),
        "",
        "## Settings",
        "",
        "| Setting | Value |",
        "|---|---|",
        *(f"| {key} | {value} |" for key, value in settings.items()),
    ]
    return "\n".join(lines) + "\n"
