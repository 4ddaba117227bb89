import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import Device, KnowledgeFiles, ModelName, Precision, SchemaFile
from ontoloom.core.limits import HOST, PORT, QUERY_MEMORY_MB, QUERY_SECONDS, TOKEN_VARIABLE


def serve(
    graph: Annotated[
        Path | None, typer.Argument(metavar="GRAPH", readable=False, help="A graph that `build` made.")
    ] = None,
    model: ModelName = "general",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")] = HOST,
    schema: SchemaFile = None,
    kg: KnowledgeFiles = None,
    precision: Precision = None,
    device: Device = "cpu",
    token_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Holds the token that requests must have. Or set {TOKEN_VARIABLE}."),
    ] = None,
    timeout: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="Stop a SPARQL query after this.")
    ] = QUERY_SECONDS,
    memory: Annotated[
        int, typer.Option(metavar="MB", min=100, help="Stop a SPARQL query if it needs more.")
    ] = QUERY_MEMORY_MB,
) -> None:
    """Explore and review a graph in the browser, and answer requests over HTTP."""
    from ontoloom.cli.terminal import running
    from ontoloom.core.files import read_text
    from ontoloom.graph.store import Graph
    from ontoloom.jobs.extract import loaded_schema
    from ontoloom.jobs.recipes import warn_if_mixed
    from ontoloom.knowledge.graph import opened
    from ontoloom.models.model import load
    from ontoloom.web.access import Token
    from ontoloom.web.app import make_app
    from ontoloom.web.limits import Limits
    from ontoloom.web.listening import listen, server_for, url_of
    from ontoloom.web.served import Served

    with running() as terminal:
        secret = read_text(token_file) if token_file else os.environ.get(TOKEN_VARIABLE) or None
        token = None if secret is None else Token(secret.strip())
        if graph:
            with Graph(graph) as store:
                warn_if_mixed(store)
        with listen(host, port, token) as listener:
            served = Served(load(model, device).at_precision(precision), graph, loaded_schema(schema), opened(kg))
            app = make_app(served, token=token, limits=Limits(query_seconds=timeout, query_memory_mb=memory))
            url = url_of(listener)
            terminal.say(f"Serving {graph or served.model.name} at {url} (the API: {url}/docs). Stop with Ctrl+C.")
            with suppress(KeyboardInterrupt):
                server_for(app).run([listener])
