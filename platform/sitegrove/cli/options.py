"""Flags that several commands share."""

from typing import Annotated

from typer import Option

from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.errors import SitegroveError

DEFAULTS = CrawlOptions()

Model = Annotated[str | None, Option(help="The domain model: a name or a file.", metavar="NAME")]
Setting = Annotated[
    list[str] | None, Option("--set", help="A setting of the method.", metavar="NAME=VALUE")
]
Corrections = Annotated[
    str | None,
    Option(help="Your own parents, roles and names. Remembered; '' forgets.", metavar="FILE"),
]
MaxPages = Annotated[int, Option(help="Stop after this many pages.")]
MaxTime = Annotated[float | None, Option(help="Stop after this many seconds.")]
Timeout = Annotated[float, Option(help="Seconds for one whole response.")]
Delay = Annotated[float, Option(help="Seconds between requests.")]
Concurrency = Annotated[int, Option(help="Requests in flight.")]
UserAgent = Annotated[str, Option(help="The name to crawl under.", show_default=False)]
AsOf = Annotated[
    str | None,
    Option(help="Leave out an archive's later captures.", metavar="DATE"),
]
Since = Annotated[
    str | None,
    Option(help="Leave out an archive's earlier captures.", metavar="DATE"),
]
Every = Annotated[
    str | None,
    Option(help="Store an archive as a series: by year, month or crawl.", metavar="PERIOD"),
]
TextSelector = Annotated[str | None, Option(help="CSS or XPath of the main text.")]
TrailSelector = Annotated[str | None, Option(help="CSS or XPath of the breadcrumb trail.")]


def pairs(flag: str, typed: list[str] | None) -> dict[str, str]:
    """The values of a repeated NAME=VALUE flag."""
    parts = [text.partition("=") for text in typed or ()]
    for name, equals, _ in parts:
        if not (equals and name.strip()):
            raise SitegroveError(f"{flag} takes NAME=VALUE, not {name!r}.")
    return {name.strip(): value.strip() for name, _, value in parts}


def chosen_settings(model: str | None, settings: list[str] | None) -> dict[str, str]:
    return pairs("--set", settings) | ({"model": model} if model else {})
