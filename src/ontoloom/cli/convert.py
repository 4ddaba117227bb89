from ontoloom.cli.options import Inputs, OutputFile


def convert(inputs: Inputs, output: OutputFile = None) -> None:
    """Write any readable input as document lines, labels included."""
    from ontoloom.cli.terminal import running, write_lines
    from ontoloom.formats.reading import read_some

    with running() as terminal:
        write_lines(read_some(inputs, terminal.on_error, skip=[output] if output else []), output, inputs)
