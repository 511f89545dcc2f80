"""Adds a value, and its name, to every enum that is public or stored, in a copy of the core: grow_enums.py CORE"""

import re
import sys
from pathlib import Path

ENUM = re.compile(r"enum \{(?P<body>[^{}]*)\}(?P<name> \w+)?;")
NAMES = re.compile(r"(\{NAMES\((?:[^()])*)\)\}")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def grow_enums(text, is_wanted, added):
    def grow(match):
        members = [member.strip() for member in COMMENT.sub("", match["body"]).split(",") if member.strip()]
        is_list_of_constants = not match["name"] and "=" in members[0]
        if is_list_of_constants or match["name"] == " MusterSimd" or not is_wanted(members[0].split()[0]):
            return match[0]
        added.append(f"ADDED_{len(added)}")
        members.insert(len(members) - members[-1].endswith("_COUNT"), added[-1])
        return f"enum {{{', '.join(members)}}}{match['name'] or ''};"

    return ENUM.sub(grow, text)


def main(core):
    pinned = set(re.findall(r"\w+", (core / "lockstep/pinned.c").read_text()))
    added = []
    for path in sorted(core.rglob("*.[ch]")):
        text = grow_enums(path.read_text(), lambda first: first.startswith("MUSTER_") or first in pinned, added)
        path.write_text(NAMES.sub(r'\1, "ADDED")}', text))
    print(len(added))


main(Path(sys.argv[1]))
