"""Read the file names and gradebooks of learning platforms.

Canvas and Moodle each have `read_path`, which says who handed a file in, and `read_gradebook`,
which finds the rows and columns of an export. Both return None for another platform's files.
A new platform is added to `students.PLATFORMS` and `platform_gradebook.PLATFORMS`. Gradescope is
in neither, because it runs the grader itself.
"""
