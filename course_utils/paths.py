"""Where data/, notebooks/ and instructor/ are: in the checkout, or inside an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "_bundled").is_dir()
ROOT = PACKAGE.parent if IN_CHECKOUT else PACKAGE / "_bundled"
