"""The parts of the site. js/, css/ and in_page/ run in the reader's browser; the rest builds."""
