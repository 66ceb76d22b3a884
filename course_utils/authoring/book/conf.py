"""Sphinx settings for `course site`, which sets `language`."""

from sphinx.search.zh import SearchChinese

# Sphinx ships the English stemmer for Chinese pages, but then asks for it by this name.
SearchChinese.language_name = "English"

project = "Nonlinear feature transforms"
extensions = ["myst_nb", "sphinx.ext.autodoc"]
myst_enable_extensions = ["dollarmath"]
nb_execution_mode = "off"
exclude_patterns = ["_static"]
default_role = "code"
autodoc_typehints = "none"
autodoc_preserve_defaults = True

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_copy_source = html_show_copyright = False
templates_path = ["_templates"]
_SIDEBAR = ["brand", "language", "search", "scroll-start", "navigation", "scroll-end"]
html_sidebars = {"**": [f"sidebar/{part}.html" for part in _SIDEBAR]}

# Everything is served from the site itself: CDNs are unreliable in China.
mathjax_path = "tex-svg.js"
mathjax3_config = {"options": {"enableMenu": False}}  # the menu fetches more from a CDN
nb_ipywidgets_js: dict[str, dict] = {"require.js": {}, "paths.js": {}, "embed-amd.js": {}}
