"""What lessons 01 to 05 teach, on Z: transforms, linear learners, conics and capacity."""
