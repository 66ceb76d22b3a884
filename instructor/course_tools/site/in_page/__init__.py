"""What js/worker.js runs under Pyodide, with NumPy and ipywidgets and little else."""
