"""The first code cell of every lesson and homework."""


def setup_cell(language: str, *, homework: bool = False) -> str:
    return f'import course_utils\n\ncourse_utils.configure(language="{language}")'
