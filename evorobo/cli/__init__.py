"""The command line: parses, calls and prints."""

import io
import os
import sys
from collections.abc import Sequence

from evorobo.cli import jobs, tools  # noqa: F401 - They add their commands.
from evorobo.cli.app import app
from evorobo.errors import InputError, naming_files
from evorobo.parallel import signals


def main(arguments: Sequence[str] | None = None) -> None:
    signals.listen()
    os.environ["PYTHONSAFEPATH"] = "1"  # Or workers would import from the working folder, which may be a stranger's.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As on standard error: a console may lack a name's letters.
    try:
        with naming_files():
            app(arguments, prog_name="evorobo")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
