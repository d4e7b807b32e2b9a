"""The generated parts of docs/abilities.md and docs/cards.md."""

from tools.card_tables import updated_pages


def test_the_phrase_reference_and_the_coverage_table_are_current():
    stale = [page.name for page, text in updated_pages().items() if page.read_text("utf-8") != text]
    assert not stale, "run `python -m tools.card_tables`"
