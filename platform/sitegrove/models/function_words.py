"""The words that no model learns.

The published stop lists would not do: they hold "computer", "home" and "research", which a user's
domains may well turn on.
"""

_WORDS = """
the and that with this from are have you which not they their been were has its it your our would
there what when how can but about than these should der und das nicht ist ein eine einer einen
sich auf für von dem auch werden wird sind oder bei nach wie zu zum zur aus sie dass über kann les
des est une dans pour qui sur avec pas sont cette aux vous nous leur être été ces au ou peut el
los las por con más pero sus muy también hay cuando puede fue sin esto não uma os ao dos são você
mais foi pelo pela seu sua também em che della delle gli sono nel nella dei alla anche più questo
di degli essere het een van niet voor zijn ook aan wordt naar bij deze dat worden och att är för
på inte till ett från eller og ikke af til være også ja että ovat myös tai kuin mutta joka oli się
nie jest że oraz przez dla jak są od czy może že jsou nebo také který které není jako při být și
şi în să cu pentru din sunt sau és az hogy egy nem meg vagy csak bir bu için ile olarak daha çok
olan gibi yang dengan untuk dari ini tidak dalam pada adalah akan của và các là được không có
những cho một lorem ipsum amet elit ut quis enim что это как или для не на по из его был все также
при що це як або від та які його також και το να του της την για με από في من على إلى أن عن مع هذا
التي של את על עם לא זה הוא के है में की और से को का हैं 있다 있는 있습니다 대한 위해 또는 그리고
합니다 ます です して した ある いる こと から ない する てい ので には では され 我们 一个 可以
没有 这个 进行 他们 就是 因为 不是 的是 也是 我們 一個 沒有 這個 進行 for of to in is on as at by
be or an if we he she his her him my me us do no so up was will all any also may one two more most
some such into other only out over then them who had does did each just like many much must new
now same see use used using very well where while why after before because between both could
being here those through during under however first get make way since without don ll ve re th de
la le en un et du se es al del que para una como il die den mit im als um da 这些 这样 什么 自己
已经 还是 但是 如果 以及 其中 通过 对于 由于 所以 时候 的时 的一 了一 是一 中的 的人 都是 有一
一些 一种 为了 而且 或者 之后 非常 很多 也不 上的 的话 人的 们的 他的 她的 己的
"""
FUNCTION_WORDS = frozenset(_WORDS.split())
