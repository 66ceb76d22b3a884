"""Write the reports of `course grade`. In all of them, what students typed is only text."""
