"""Which language a text is in, by its function words. Pages often declare the wrong one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from sitegrove.models.terms import LEAD_COUNT, TermCounts

# Each word votes for one language, so words that several of them share are left out.
FUNCTION_WORDS = {
    "en": "the and that with this from are have you which not they their been were has its it "
    "your our would there what when how can but about than these should",
    "de": "der und das nicht ist ein eine einer einen sich auf für von dem auch werden wird sind "
    "oder bei nach wie zu zum zur aus sie dass über kann",
    "fr": "les des est une dans pour qui sur avec pas sont cette aux vous nous leur être été ces "
    "au ou peut",
    "es": "el los las por con más pero sus muy también hay cuando puede fue sin esto",
    "pt": "não uma os ao dos são você mais foi pelo pela seu sua também em",
    "it": "che della delle gli sono nel nella dei alla anche più questo di degli essere",
    "nl": "het een van niet voor zijn ook aan wordt naar bij deze dat worden",
    "sv": "och att är för på inte till ett från eller",
    "da": "og ikke af til være også",
    "fi": "ja että ovat myös tai kuin mutta joka oli",
    "pl": "się nie jest że oraz przez dla jak są od czy może",
    "cs": "že jsou nebo také který které není jako při být",
    "ro": "și şi în să cu pentru din sunt sau",
    "hu": "és az hogy egy nem meg vagy csak",
    "tr": "bir bu için ile olarak daha çok olan gibi",
    "id": "yang dengan untuk dari ini tidak dalam pada adalah akan",
    "vi": "của và các là được không có những cho một",
    "la": "lorem ipsum amet elit ut quis enim",  # placeholder text
    "ru": "что это как или для не на по из его был все также при",
    "uk": "що це як або від та які його також",
    "el": "και το να του της την για με από",
    "ar": "في من على إلى أن عن مع هذا التي",
    "he": "של את על עם לא זה הוא",
    "hi": "के है में की और से को का हैं",
    "ko": "있다 있는 있습니다 대한 위해 또는 그리고 합니다",
    "ja": "ます です して した ある いる こと から ない する てい ので には では され",
    "zh": "我们 一个 可以 没有 这个 进行 他们 就是 因为 不是 的是 也是 我們 一個 沒有 這個 進行",
}
LANGUAGES = tuple(FUNCTION_WORDS)
_VOTES = {word: n for n, words in enumerate(FUNCTION_WORDS.values()) for word in words.split()}
_ALSO_COMMON = """
for of to in is on as at by be or an if we he she his her him my me us do no so up was will all any
also may one two more most some such into other only out over then them who had does did each just
like many much must new now same see use used using very well where while why after before because
between both could being here those through during under however first get make way since without
don ll ve re th de la le en un et du se es al del que para una como il die den mit im ist als um da
这些 这样 什么 自己 已经 还是 但是 如果 以及 其中 通过 对于 由于 所以 时候 的时 的一 了一 是一 中的
的人 都是 有一 一些 一种 为了 而且 或者 之后 非常 很多 也不 上的 的话 人的 们的 他的 她的 己的
"""
COMMON_WORDS = frozenset([*_VOTES, *_ALSO_COMMON.split()])  # these name no subject
# What the given language counts for: more than one opening word, and more in a longer text.
HEAD_START, HEAD_START_PER_TERM = LEAD_COUNT, 0.04


def guess_languages(read: TermCounts, given: Sequence[str]) -> list[str]:
    """Each text's language: the `given` one (which may be empty), unless its words outvote it."""
    voted = np.fromiter(map(_VOTES.get, read.terms, repeat(-1)), np.int8, len(read.terms))
    voters = np.flatnonzero(voted >= 0)
    votes = read.counts[:, voters] @ np.eye(len(LANGUAGES), dtype=np.float32)[voted[voters]]
    outvoted = votes.max(axis=1) > HEAD_START + HEAD_START_PER_TERM * read.lengths
    return [
        LANGUAGES[winner] if wins else (language if len(language) == 2 else "")  # not `und` or `C`
        for language, winner, wins in zip(given, votes.argmax(axis=1), outvoted, strict=True)
    ]
