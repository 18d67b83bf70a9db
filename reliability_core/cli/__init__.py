"""The ``intercoder`` command. It imports what a job needs only once it knows the job, so that it starts quickly."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from reliability_core.cli import progress
from reliability_core.cli.flags import flag_of
from reliability_core.cli.parser import build_parser
from reliability_core.data.errors import InputError
from reliability_core.data.wording import listing, printable


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
        if arguments.command in (None, "dashboard"):
            from reliability_core.cli.launcher import serve

            serve(arguments.port, open_browser=not arguments.no_browser)
        else:
            gc.disable()  # a short run makes few cycles, and collecting slows the imports by a fifth
            with progress.shown():
                from reliability_core.cli.commands import run

                run(arguments)
    except InputError as error:
        print(f"intercoder: {printable(str(error))}", file=sys.stderr)
        if error.see:
            print(f"See {listing(list(map(flag_of, error.see)), last='or')}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        gc.enable()
    return 0


def entry() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy starts the others, which would only spin
    status = main()
    gc.freeze()  # spares the interpreter a last sweep over everything that pandas imported
    sys.exit(status)
