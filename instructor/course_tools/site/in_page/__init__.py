"""The Python that runs in the reader's browser, under Pyodide, with NumPy and ipywidgets."""
