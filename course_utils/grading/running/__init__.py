"""Run one submission and test it.

`runner` and `watchdog` stay outside. `worker` forks a process for each submission, which enters
its `sandbox`, cuts the notebook into `statements`, and is tested at the times that `plan` sets.
"""
