"""The addresses in a page's head, in another spelling."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from sitegrove_loaders.records import Crumb, Head

_SINGLE = ("canonical", "up", "previous", "next", "shared_as", "amp")  # fields of a Head


def respell_trails(head: Head, spell: Callable[[str], str]) -> Head:
    trails = tuple(trail._replace(crumbs=_steps(trail.crumbs, spell)) for trail in head.trails)
    return replace(head, trails=trails, menu_path=_steps(head.menu_path, spell))


def respell_head(head: Head, spell: Callable[[str], str]) -> Head:
    return replace(
        respell_trails(head, spell),
        **{name: spell(url) for name in _SINGLE if (url := getattr(head, name))},  # type: ignore[arg-type]
        alternates=tuple(sorted({(code, spell(url)) for code, url in head.alternates})),
        switches=tuple(sorted({(code, spell(url)) for code, url in head.switches})),
    )


def _steps(crumbs: tuple[Crumb, ...], spell: Callable[[str], str]) -> tuple[Crumb, ...]:
    return tuple(Crumb(name, url and spell(url)) for name, url in crumbs)
