from ontoloom.cli.options import Inputs, ModelName, OutputFile, SchemaFile


def extract(inputs: Inputs, output: OutputFile = None, model: ModelName = "general", schema: SchemaFile = None) -> None:
    """Write each document with its entities and relations, as a line of JSON."""
    from ontoloom.cli.terminal import running, write_lines
    from ontoloom.jobs.extract import extraction

    with running() as terminal:
        own = [path for path in (output, schema) if path]
        run = extraction(inputs, model=model, schema=schema, on_error=terminal.on_error, skip=own, watch=terminal.watch)
        write_lines(run.documents, output, inputs)
