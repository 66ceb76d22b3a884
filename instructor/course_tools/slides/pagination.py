"""Divide blocks into slides: one idea on each, and each result with the sentence about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from course_tools.slides import heights
from course_tools.slides.blocks import PROMPTS, RESULTS, Block

_WHOLE_SLIDE = {"explorer", "exercise", "quiz"}


def _is_visible(block: Block) -> bool:
    return bool(block.html or block.explorer)


@dataclass
class Slide:
    """One slide. `section` counts from 1, and is 0 under the title. The headings are HTML."""

    section: int
    headings: list[str]
    blocks: list[Block] = field(default_factory=list)

    @property
    def visible(self) -> list[Block]:
        return list(filter(_is_visible, self.blocks))

    @property
    def kind(self) -> str:
        """The kind of its main block, or "idea" if it has only words, formulas and code."""
        main = (b.kind for b in self.visible if b.kind in RESULTS | PROMPTS | _WHOLE_SLIDE)
        return next(main, "idea")

    @property
    def takeaway(self) -> Block | None:
        """The text that follows its figure or printed output, if any."""
        last = self.visible[-1]
        return last if self.kind in RESULTS and last.kind == "text" else None

    def accepts(self, block: Block) -> bool:
        """Return whether `block` belongs on this slide, and not at the start of the next."""
        if not self.visible or not (self.section or block.starts_slide):
            return True
        if block.starts_slide or self.kind in PROMPTS | _WHOLE_SLIDE:
            return False
        used = sum(own.height for own in self.visible)
        fits = used + block.height <= heights.SLIDE
        if self.kind in RESULTS:
            more = block.kind in RESULTS and (fits or not block.height)
            return not self.takeaway and (block.kind in ("text", "aside") or more)
        if not _is_visible(block):
            return True
        return block.kind not in _WHOLE_SLIDE and (fits or self._lead_in(block) == self.visible)

    def _lead_in(self, block: Block) -> list[Block]:
        """Return the blocks at the end of this slide that only introduce `block`."""
        visible, start = self.visible, len(self.visible)
        if block.kind in RESULTS | {"code"} and visible[-1].kind == "text":
            start -= len(visible) == 1 or visible[-2].kind == "text"  # else it explains a formula
        while start and visible[start - 1].keep_with_next:
            start -= 1
        return visible[start:]

    def pop_lead_in(self, block: Block) -> list[Block]:
        """Remove and return the blocks that should move to the next slide with `block`."""
        if self.kind != "idea" or block.starts_slide or not (lead_in := self._lead_in(block)):
            return []
        at = next(i for i, own in enumerate(self.blocks) if own is lead_in[0])
        self.blocks, moved = self.blocks[:at], self.blocks[at:]
        return moved


def _merge_empty(slides: list[Slide]) -> list[Slide]:
    """Merge each slide that shows nothing into the one before, which gets its notes."""
    kept: list[Slide] = []
    for slide in slides:
        if slide.visible or not kept:
            kept.append(slide)
        else:
            kept[-1].blocks += slide.blocks
    return kept


def _add_takeaways(slides: list[Slide]) -> list[Slide]:
    """Give each result that has no text some from the slide before.

    That is the answer to the prediction that the result tests, or else that slide's last text.
    """
    for before, slide in pairwise(slides):
        kinds = {block.kind for block in slide.visible}
        if kinds == {"printed"} or ("figure" in kinds and "text" not in kinds):
            texts = [block.html for block in before.visible if block.kind == "text"]
            words = before.visible[-1].answers if before.kind == "predict" else texts[-1:]
            slide.blocks.append(Block("text", "".join(words)))
    return slides


def _merge_bare_output(slides: list[Slide]) -> list[Slide]:
    """Merge a slide that has only printed output into the slide that leads up to it."""
    kept = slides[:1]
    for slide in slides[1:]:
        bare = [block.kind for block in slide.visible] == ["printed"]
        if bare and kept[-1].kind == "idea" and kept[-1].headings == slide.headings:
            kept[-1].blocks += slide.blocks
        else:
            kept.append(slide)
    return kept


def paginate(blocks: Iterable[Block]) -> list[Slide]:
    """Return the slides for a lesson's blocks, of which the first is its title."""
    title, *rest = blocks
    slides = [Slide(0, [title.html])]
    for block in rest:
        last = slides[-1]
        if block.kind == "section":
            slides.append(Slide(last.section + 1, [block.html]))
        elif block.kind == "subsection":
            slides.append(Slide(last.section, [last.headings[0], block.html]))
        elif last.accepts(block):
            last.blocks.append(block)
        else:
            slides.append(Slide(last.section, last.headings, [*last.pop_lead_in(block), block]))
    return _add_takeaways(_merge_bare_output(_merge_empty(slides)))
