"""Build the course as a static web site. build.py is the place to start reading.

js/, css/ and in_page/ run in the reader's browser. Everything else runs during the build.
"""
