import sys

from ontoloom.cli.options import Inputs, ModelName, OutputFile


def schema(inputs: Inputs, output: OutputFile = None, model: ModelName = "general") -> None:
    """Find which types of things the documents hold, and how they are linked."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.extract import extraction
    from ontoloom.jobs.schema import corpus_schema, save_schema

    with running() as terminal:
        own = [output] if output else []
        found = corpus_schema(
            extraction(inputs, model=model, on_error=terminal.on_error, skip=own, watch=terminal.watch)
        )
        if output:
            save_schema(found, output)
        else:
            sys.stdout.buffer.write(found.to_yaml().encode())
