"""What the program's own --help says that it takes."""

import re
import subprocess

OPTION = re.compile(r"^  (?:-\w, )?(--[a-z-]+)(?: \S+)??( \+/-)?(?:  |$)", re.MULTILINE)


def help_of(program, command=""):
    return subprocess.check_output([program, *command.split(), "--help"], text=True)


def commands_of(program, above=""):
    """Their names, such as `dump`. The comparison has none, and is not among them."""
    listing = help_of(program, above).partition("its own --help:")[2].split("\n\n")[0]
    names = re.findall(rf"^  rowdiff ({above} ?[a-z]+)", listing, re.MULTILINE)
    return [each for name in names for each in [name, *commands_of(program, name)]]


def options_of(program, command=""):
    """The long ones, with their forms for one side."""
    names = set()
    for name, both in OPTION.findall(help_of(program, command)):
        names |= {name, f"{name}-a", f"{name}-b"} if both else {name}
    return names
