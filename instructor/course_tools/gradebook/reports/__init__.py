"""The files that grading writes. What students typed stays text in all of them."""
