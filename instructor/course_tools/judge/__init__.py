"""Hold the tests and decide the marks, in a process that runs none of the student's code.

`runner` has the `worker` start two processes for each submission, a judge and a student's, each in
its own `sandbox` and under a `watchdog`. The judge's `session` follows a `plan` of the notebook. It
asks the `student` for values and calls, and hands them to the tests through a `namespace`.
"""
