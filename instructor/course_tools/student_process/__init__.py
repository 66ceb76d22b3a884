"""Run one submission and test it. `course_tools.judge` starts this and stays outside.

`worker` forks a process for each submission, which enters its `sandbox`, cuts the notebook into
`statements`, and is tested at the times that `plan` sets.
"""
