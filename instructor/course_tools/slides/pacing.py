"""Blocks, dealt to slides: one idea on each, and a result with the sentence that reads it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from course_tools.slides import heights
from course_tools.slides.blocks import PROMPTS, RESULTS, Block

_ALONE = {"explorer", "exercise", "quiz"}


def _is_seen(block: Block) -> bool:
    return bool(block.html or block.explorer)


@dataclass
class Slide:
    """`section` counts from 1, and is 0 under the title. The headings are HTML."""

    section: int
    headings: list[str]
    blocks: list[Block] = field(default_factory=list)

    @property
    def seen(self) -> list[Block]:
        return list(filter(_is_seen, self.blocks))

    @property
    def kind(self) -> str:
        """That of its main block; "idea" if it has only words, formulas and code."""
        main = (b.kind for b in self.seen if b.kind in RESULTS | PROMPTS | _ALONE)
        return next(main, "idea")

    @property
    def finding(self) -> Block | None:
        """The sentences that follow its result."""
        last = self.seen[-1]
        return last if self.kind in RESULTS and last.kind == "text" else None

    def takes(self, block: Block) -> bool:
        if not self.seen or not (self.section or block.starts_slide):
            return True
        if block.starts_slide or self.kind in PROMPTS | _ALONE:
            return False
        used = sum(seen.height for seen in self.seen)
        fits = used + block.height <= heights.SLIDE
        if self.kind in RESULTS:
            more = block.kind in RESULTS and (fits or not block.height)
            return not self.finding and (block.kind in ("text", "aside") or more)
        if not _is_seen(block):
            return True
        return block.kind not in _ALONE and (fits or self._tail(block) == self.seen)

    def _tail(self, block: Block) -> list[Block]:
        """The last blocks, if they are there for the sake of `block`."""
        seen, start = self.seen, len(self.seen)
        if block.kind in RESULTS | {"code"} and seen[-1].kind == "text":
            start -= len(seen) == 1 or seen[-2].kind == "text"  # else it explains a formula
        while start and seen[start - 1].leads:
            start -= 1
        return seen[start:]

    def hand_over(self, block: Block) -> list[Block]:
        """Give up what should open the slide of `block`."""
        if self.kind != "idea" or block.starts_slide or not (tail := self._tail(block)):
            return []
        at = next(i for i, own in enumerate(self.blocks) if own is tail[0])
        self.blocks, handed = self.blocks[:at], self.blocks[at:]
        return handed


def _without_blanks(slides: list[Slide]) -> list[Slide]:
    """Where there is nothing to see, the speaker goes on from the slide before."""
    kept: list[Slide] = []
    for slide in slides:
        if slide.seen or not kept:
            kept.append(slide)
        else:
            kept[-1].blocks += slide.blocks
    return kept


def _with_findings(slides: list[Slide]) -> list[Slide]:
    """A result with no words takes the answer to the prediction that it tests, or else the last
    words that led to it."""
    for before, slide in pairwise(slides):
        kinds = {block.kind for block in slide.seen}
        if kinds == {"printed"} or ("figure" in kinds and "text" not in kinds):
            said = [block.html for block in before.seen if block.kind == "text"]
            words = before.seen[-1].answers if before.kind == "predict" else said[-1:]
            slide.blocks.append(Block("text", "".join(words)))
    return slides


def _without_strays(slides: list[Slide]) -> list[Slide]:
    """Printed numbers that no sentence reads stay with the words or the code that led to them."""
    kept = slides[:1]
    for slide in slides[1:]:
        bare = [block.kind for block in slide.seen] == ["printed"]
        if bare and kept[-1].kind == "idea" and kept[-1].headings == slide.headings:
            kept[-1].blocks += slide.blocks
        else:
            kept.append(slide)
    return kept


def deal(blocks: Iterable[Block]) -> list[Slide]:
    title, *rest = blocks
    slides = [Slide(0, [title.html])]
    for block in rest:
        last = slides[-1]
        if block.kind == "section":
            slides.append(Slide(last.section + 1, [block.html]))
        elif block.kind == "subsection":
            slides.append(Slide(last.section, [last.headings[0], block.html]))
        elif last.takes(block):
            last.blocks.append(block)
        else:
            slides.append(Slide(last.section, last.headings, [*last.hand_over(block), block]))
    return _with_findings(_without_strays(_without_blanks(slides)))
