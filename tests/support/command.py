"""The command, run in this process."""

import contextlib
import io
import json
import shlex
from typing import NamedTuple

from adversary.cli import app


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def treegame(line):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = app.run(shlex.split(line))
    return Run(status, out.getvalue(), err.getvalue())
