"""A quiz question. An option is written as ✓ or ✗, its text, a |, and the reason."""

Question = tuple[str, list[tuple[bool, str, str]]]


def ask(question: str, *options: str) -> Question:
    split = (option.split(" | ") for option in options)
    return question, [(text[0] == "✓", text[2:], why) for text, why in split]
