"""The named queries. A file's opening comment gives its question and its parameters:

// Which pages are many clicks deep?
// $site: the site's name
// $depth = 3: a parameter with a default, in JSON

A line `// include findings/orphan` stands for that file's statement, so a rule is written once.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from sitegrove_cypher import names, statement

_PARAMETER = re.compile(r"\$(\w+)(?: = (.+?))?: (.+)")
_INCLUDE = re.compile(r"^( *)// include (\S+)$", re.M)
_CURRENT_LABEL = re.compile(r"(?<=\w:)(?:Page|Resource|Host|Section)\b")
_RETURN = "\nRETURN "
_STRING = re.compile(r"'[^']*'")
_BRACKETS = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
# Browser cuts a command at these, even inside a string, and a guide is HTML.
_FRAGILE = re.compile(r"[&#;<>`\x7f-\x9f\u2028-\u202e\u2066-\u2069]|(?<=/)/")


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    required: bool
    default: object = None


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    cypher: str

    @property
    def question(self) -> str:
        """The description's first sentence."""
        return re.split(r"(?<=[.?]) ", self.description)[0]

    @property
    def defaults(self) -> dict[str, object]:
        return {p.name: p.default for p in self.parameters if not p.required}

    @property
    def columns(self) -> list[str]:
        """The names in the last RETURN, which starts a line."""
        items = _STRING.sub("", self.cypher.rpartition(_RETURN)[2].partition("\nORDER BY ")[0])
        while (bare := _BRACKETS.sub("", items)) != items:
            items = bare
        return [item.split()[-1] for item in items.split(",")]

    def packed(self, limit: int) -> str:
        """The query with one record for an answer: `total`, and the first `rows` as lists.

        The driver spends five times as long on a record as on the same values in a list.
        """
        body, _, projection = self.cypher.rpartition(_RETURN)
        return (
            f"{body}\nWITH {projection}\nWITH collect([{', '.join(self.columns)}]) AS rows\n"
            f"RETURN size(rows) AS total, rows[..{limit:d}] AS rows"
        )

    def of_the_past(self) -> NamedQuery:
        """The same question of the earlier snapshot whose id is `$snapshot`."""
        cypher = _CURRENT_LABEL.sub(r"Past\g<0>", self.cypher)
        cypher = cypher.replace("site: $site", "site: $site, snapshot: $snapshot")
        cypher = cypher.replace("[:CURRENT]->(snapshot)", "[:HAS]->(snapshot {id: $snapshot})")
        return replace(self, cypher=cypher)

    def filled(self, values: Mapping[str, object]) -> str:
        """The query with these values and the defaults written in, ready to paste into Browser."""
        known = {**self.defaults, **values}

        def fill(use: re.Match[str]) -> str:
            return literal(known[use[1]]) if use[1] in known else use[0]

        lines = []
        for line in self.cypher.splitlines():
            if not line.lstrip().startswith("//"):
                lines.append(re.sub(r"\$(\w+)", fill, line))
            elif not ((declared := _PARAMETER.match(line[3:])) and declared[1] in known):
                lines.append(line)
        return "\n".join(lines)


def named_query(name: str, folder: str = "queries") -> NamedQuery:
    cypher = _with_includes(statement(f"{folder}/{name}"))
    sentences, parameters = [], []
    for line in takewhile(_is_comment, cypher.splitlines()):
        if declared := _PARAMETER.fullmatch(line[3:]):
            key, default, meaning = declared.groups()
            parameters.append(Parameter(key, meaning, not default, json.loads(default or "null")))
        else:
            sentences.append(line[3:])
    return NamedQuery(name, " ".join(sentences), tuple(parameters), cypher)


def _is_comment(line: str) -> bool:
    return line.startswith("// ")


def _with_includes(cypher: str) -> str:
    def included(found: re.Match[str]) -> str:
        lines = dropwhile(_is_comment, _with_includes(statement(found[2])).splitlines())
        return "\n".join(found[1] + line for line in lines)

    return _INCLUDE.sub(included, cypher)


def named_queries(folder: str = "queries") -> list[NamedQuery]:
    """The tables in `queries`, or the graphs that Browser draws in `pictures`."""
    return [named_query(name, folder) for name in names(folder)]


def literal(value: object) -> str:
    """A value as Cypher writes it. Text stays text, whatever it holds."""
    if isinstance(value, Mapping):
        pairs = (f"{_key(str(key))}: {literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    text = json.dumps(value, ensure_ascii=False).replace("\\\\", "\\u005c\\u005c")
    return _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _key(name: str) -> str:
    if re.fullmatch(r"[A-Za-z]\w*", name):
        return name
    return "`" + name.replace("\\", "\\u005c").replace("`", "``") + "`"
