"""What each learning platform's files look like.

Canvas and Moodle each offer `sender`, which reads a file's name, and `layout`, which reads a
gradebook. `students.PLATFORMS` and `gradebook.PLATFORMS` list them. Gradescope runs the grader
itself.
"""
