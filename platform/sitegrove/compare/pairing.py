"""Which page of a new snapshot is which page of an old one, and where the others belong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sitegrove.analysis.trees import top_down
from sitegrove.compare.evidence import Evidence, Pair
from sitegrove.compare.likeness.model import SuccessorModel, shipped_model
from sitegrove.compare.likeness.ranking import rank_successors
from sitegrove.compare.reach import is_withheld, leads_outside, may_lack_any, unreached
from sitegrove.compare.sides import TELLING_WORDS, Side, renaming, stem
from sitegrove_loaders.records import Cause, State

CONFIDENT = 0.9  # below this, a person should look
_LIKELY = 0.5  # from this chance on, a new page is a better guess than the old one's section
_LIKELY_MERGER = 2 / 3  # a page that replaces another already may well be a look-alike
_LEAST_VOTES = 2  # pages that must have moved alike to show that their folder was renamed
_MOST_RENAMINGS = 8  # of one folder


@dataclass(frozen=True)
class Pairing:
    """An old page is in one of `pairs`, `heirs`, `unknown` and `departed`, or has no successor."""

    pairs: tuple[Pair, ...]  # one to one: the same page, before and after
    heirs: tuple[Pair, ...]  # pages that are gone, each with the page that takes its visitors
    unknown: frozenset[int]  # the later run could not judge them
    candidates: Mapping[int, Sequence[Pair]]  # what the model considered for a page, best first
    departed: Mapping[int, str]  # pages that now redirect to this address on another site


def pair_pages(old: Side, new: Side, model: SuccessorModel | None = None) -> Pairing:
    """Pair pages by the surest evidence first. Whatever is ambiguous waits for the next kind."""
    work = paired_by_rules(old, new, model or shipped_model())
    candidates = work.rank_the_rest()
    work.by_model(candidates)
    work.by_renamed_folders()
    work.give_up_on_unreached()
    work.by_best_guess(candidates)
    work.by_place(candidates)
    pairs, heirs = (
        tuple(sorted(found, key=lambda pair: pair.old)) for found in (work.pairs, work.heirs)
    )
    return Pairing(pairs, heirs, frozenset(work.unknown), candidates, work.departed)


def paired_by_rules(old: Side, new: Side, model: SuccessorModel) -> Work:
    """The steps that come before the model's."""
    work = Work(old, new, model)
    work.by_path()
    work.by_other_addresses()
    work.pair(old.capture.root, new.capture.root, Evidence.HOME_PAGE)
    work.by_text()
    work.by_renamed_folders()
    return work


class Work:
    """The pairs so far, and the pages that are left on each side."""

    def __init__(self, old: Side, new: Side, model: SuccessorModel) -> None:
        self.old, self.new, self.model = old, new, model
        self.old_left = dict.fromkeys(range(len(old.pages)))
        self.new_left = dict.fromkeys(range(len(new.pages)))
        self.pairs: list[Pair] = []
        self.heirs: list[Pair] = []
        self.unknown: set[int] = set()
        self.departed: dict[int, str] = {}

    def pair(self, old: int, new: int, evidence: Evidence, confidence: float | None = None) -> bool:
        if is_free := old in self.old_left and new in self.new_left:
            del self.old_left[old], self.new_left[new]
            self.pairs.append(Pair(old, new, evidence, confidence or self._rate(evidence)))
        return is_free

    def bequeath(self, heir: Pair) -> None:
        del self.old_left[heir.old]
        self.heirs.append(heir)

    def successors(self) -> dict[int, int]:
        return {pair.old: pair.new for pair in (*self.pairs, *self.heirs)}

    def lost(self) -> list[int]:
        """The pages for the model. A listing's later pages follow its first."""
        return [page for page in self.old_left if self.old.first_pages[page] == page]

    def by_path(self) -> None:
        after = _grouped(self.new_left, self.new.paths)
        for path, olds in _grouped(self.old_left, self.old.paths).items():
            for old, new in zip(olds, after.get(path, ()), strict=False):
                self.pair(old, new, Evidence.SAME_PATH)

    def by_other_addresses(self) -> None:
        """Follow the new site's redirects and copies, and set aside what it withheld."""
        old, new = self.old, self.new
        places = {path: page for page, path in enumerate(new.paths)} | new.aliases
        is_upgrade = old.capture.reading != new.capture.reading
        leads = []
        for page in list(self.old_left):
            met, target = new.resources.get(old.paths[page]), places.get(old.paths[page])
            # Across an upgrade, a stub or an error page that answers 200 may have been one before.
            is_seen_through = is_upgrade and met is not None and met.status == 200
            if target is not None:
                if met is None or met.state is not State.REDIRECTED or is_seen_through:
                    leads.append(Pair(page, target, Evidence.COPY, 1.0))
                elif target != new.capture.root:  # where sites send all that they lost track of
                    leads.append(Pair(page, target, Evidence.REDIRECT, 1.0))
            elif met and (address := leads_outside(new.capture, met)):
                del self.old_left[page]
                self.departed[page] = address
            elif met and (
                is_withheld(new.capture, met) or (is_seen_through and met.cause is Cause.NOT_FOUND)
            ):
                del self.old_left[page]
                self.unknown.add(page)

        def unlikeness(lead: Pair) -> tuple[bool, bool]:
            before, after = old.pages[lead.old], new.pages[lead.new]
            return before.content_hash != after.content_hash, old.titles[lead.old] != new.titles[
                lead.new
            ]

        # Of several pages that lead to one, that with its text is the one that moved.
        for lead in sorted(leads, key=unlikeness):
            if not self.pair(lead.old, lead.new, lead.evidence):
                self.bequeath(lead)
        for page in list(self.new_left):
            met = old.resources.get(new.paths[page])
            if met and met.state is State.COPY:
                self.pair(met.copy_of, page, Evidence.COPY)

    def by_text(self) -> None:
        """Pair pages that alone have a text in their language. A stock text names no page."""

        def keys(side: Side) -> list[Hashable]:
            return [
                page.content_hash
                and (page.content_hash, language, page.words >= TELLING_WORDS or title)
                for page, language, title in zip(
                    side.pages, side.languages, side.titles, strict=True
                )
            ]

        before, after = (_grouped(range(len(s.pages)), keys(s)) for s in (self.old, self.new))
        for key, olds in before.items():
            if key and len(olds) == len(news := after.get(key, [])) == 1:
                self.pair(olds[0], news[0], Evidence.SAME_TEXT)

    def by_renamed_folders(self) -> None:
        """Where pages of a folder kept their names and moved alike, the others did too."""
        if not (self.old_left and self.new_left):
            return
        before, after = ([stem(path) for path in side.paths] for side in (self.old, self.new))
        moves = [pair for pair in self.pairs if pair.evidence is not Evidence.SAME_PATH]
        votes = Counter(renaming(before[pair.old], after[pair.new]) for pair in moves)
        renamed: dict[str, list[str]] = {}
        for (folder, to), count in votes.most_common():
            if count >= _LEAST_VOTES and len(renamed.setdefault(folder, [])) < _MOST_RENAMINGS:
                renamed[folder].append(to)
        places = _grouped(self.new_left, after)
        guessed: dict[int, list[int]] = {}
        for old in self.old_left if renamed else ():
            path = before[old]
            cuts = [len(path), *(n for n in range(len(path))[::-1] if path[n] in "/?")]
            for cut in cuts:
                guesses = (to + path[cut:] for to in renamed.get(path[:cut], ()))
                if found := [page for guess in guesses for page in places.get(guess, ())]:
                    if len(found) == 1:
                        guessed.setdefault(found[0], []).append(old)
                    break
        for new, olds in guessed.items():
            if len(olds) == 1:
                self.pair(olds[0], new, Evidence.RENAMED_FOLDER)

    def rank_the_rest(self) -> dict[int, list[Pair]]:
        if not (lost := self.lost()):
            return {}
        return rank_successors(self.old, self.new, lost, self.successors(), self.model)

    def by_model(self, candidates: Mapping[int, Sequence[Pair]]) -> None:
        for page, (best, *_) in candidates.items():
            is_sure = page in self.old_left and best.confidence >= CONFIDENT
            if is_sure and not self.pair(page, best.new, best.evidence, best.confidence):
                self.bequeath(replace(best, evidence=Evidence.MERGED))

    def by_best_guess(self, candidates: Mapping[int, Sequence[Pair]]) -> None:
        """A doubtful successor gets a page's visitors, but is not called the same page."""
        for page, (best, *others) in candidates.items():
            if page not in self.old_left:
                continue
            if best.new in self.new_left:
                # A page that was split shares its chance among its parts.
                parts = [best, *(pair for pair in others[:1] if pair.new in self.new_left)]
                if sum(pair.confidence for pair in parts) >= _LIKELY:
                    self.bequeath(best)
            elif best.confidence >= _LIKELY_MERGER:
                self.bequeath(replace(best, evidence=Evidence.MERGED))

    def give_up_on_unreached(self) -> None:
        old, new = self.old, self.new
        missing = {n: new.resources.get(old.paths[n]) for n in (*self.old_left, *self.unknown)}
        self.unknown |= unreached(old.capture, new.capture, missing)
        if may_lack_any(new, old):
            self.unknown.update(page for page, met in missing.items() if met is None)
        for page in self.unknown:
            self.old_left.pop(page, None)

    def by_place(self, candidates: Mapping[int, Sequence[Pair]]) -> None:
        """A later page follows its listing. Any other goes to its section, but not to the top."""
        old, tree = self.old, self.old.snapshot.analysis.tree
        led = {pair.old: pair for pair in (*self.pairs, *self.heirs)}
        for page in top_down(tree.parent) if self.old_left else ():
            if page not in self.old_left:
                continue
            first = old.first_pages[page]
            above = led.get(first if first != page else old.first_pages[old.parents[page]])
            if above is None or old.parents[page] < 0:
                continue
            if first != page and above.evidence is not Evidence.NEAREST_SECTION:
                evidence, chance = Evidence.LATER_PAGE, 1.0
            elif above.new != self.new.capture.root:
                has_successor = sum(pair.confidence for pair in candidates.get(page, ()))
                chance = max(0, 1 - has_successor) * float(tree.confidence[page])
                evidence = Evidence.NEAREST_SECTION
            else:
                continue
            confidence = round(chance * above.confidence * self._rate(evidence), 3)
            led[page] = Pair(page, above.new, evidence, confidence)
            self.bequeath(led[page])

    def _rate(self, evidence: Evidence) -> float:
        return self.model.rates.get(evidence, 1.0)


def _grouped(pages: Iterable[int], keys: Sequence[Hashable]) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for page in pages:
        groups.setdefault(keys[page], []).append(page)
    return groups
