"""The `tui-rl` command. Commands import what they need when they run, so `--help` is instant."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from tui_rl.cli.arguments import parse
from tui_rl.errors import BadInput
from tui_rl.text import printable

_REFUSED = 2  # the exit status for bad input, as argparse has it
_INTERRUPTED = 130  # the status that a shell gives for Ctrl+C


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # Windows gives pipes and files a code page that has no α, ✓ or ✕.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        module, function = arguments.handler.split(":")
        status = getattr(import_module(f"tui_rl.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except BadInput as problem:
        print("tui-rl:", "\n".join(map(printable, str(problem).split("\n"))), file=sys.stderr)
        return _REFUSED
    except OSError as problem:
        # Python flushes stdout again on exit, so point it nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(problem):
            return 0  # the reader has had enough
        message = f"{problem.filename or 'the output'}: {problem.strerror}."
        print("tui-rl:", printable(message), file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status or 0


def _is_closed_pipe(problem: OSError) -> bool:
    if isinstance(problem, BrokenPipeError):
        return True
    return sys.platform == "win32" and problem.errno == errno.EINVAL and problem.filename is None
