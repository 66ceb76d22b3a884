"""Write a multiple-choice question in a compact form."""

Question = tuple[str, list[tuple[bool, str, str]]]  # each option is (right, text, reason)


def ask(question: str, *options: str) -> Question:
    """Return a question with its options, each written as ✓ or ✗, its text, " | " and the reason.

    ask("What is 2 + 2?", "✓ 4 | Count them.", "✗ 22 | That joins the digits.")
    """
    split = (option.split(" | ") for option in options)
    return question, [(text[0] == "✓", text[2:], why) for text, why in split]
