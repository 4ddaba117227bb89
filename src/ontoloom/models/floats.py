"""A model's network as it is in PyTorch: for the methods that are not compiled, and for any method on a GPU."""

from pathlib import Path
from typing import Any

from ontoloom.core.errors import InputError
from ontoloom.methods.coarse.config import TypesConfig
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.coarse.readers import blank_reader
from ontoloom.methods.common.network import FloatGraph, blank_encoder, chosen_device, load_weights
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.network import JointNetwork
from ontoloom.methods.joint.reading import GRAPHS
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.methods.rkbert.network import Classifier
from ontoloom.methods.types.network import TypesNetwork
from ontoloom.models.folder import WEIGHTS, Manifest
from ontoloom.models.weights import read_weights


def float_graphs(folder: Path, manifest: Manifest, size: int, device: str) -> dict[str, FloatGraph]:
    """`size` is the width of the model's word table."""
    device, network = chosen_device(device), _blank_network(manifest, size)
    try:
        load_weights(network, read_weights(folder, manifest))
    except RuntimeError as error:
        raise InputError(f"{folder / WEIGHTS}: not this model's weights. Copy the model's folder again.") from error
    network.eval().to(device)
    if isinstance(network, JointNetwork):
        return {name: FloatGraph(getattr(network, name)) for name in GRAPHS}
    return {GRAPH: FloatGraph(network)}


def _blank_network(manifest: Manifest, size: int) -> Any:
    config = manifest.config
    if not isinstance(config, JointConfig | RkbertConfig | TypesConfig):
        return blank_reader(config, size)
    assert manifest.encoder is not None
    encoder = blank_encoder(manifest.encoder.config)
    if isinstance(config, TypesConfig):
        return TypesNetwork(encoder, size, len(config.triples))
    return JointNetwork(encoder, size, config) if isinstance(config, JointConfig) else Classifier(encoder, size, config)
