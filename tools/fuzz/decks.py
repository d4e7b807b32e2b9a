"""Targets that take deck files. Most of the sound ones are short lists, which read quickly."""

import json
from abc import abstractmethod
from pathlib import Path
from random import Random

import llgym
from llgym.decks.collection import read_collection
from llgym.decks.deck import FORMS, drafts_in
from tools.fuzz.cases import Target
from tools.fuzz.mutations import Documents, Texts, encoded

Cards = dict[str, int]


class _DeckFile(Target):
    refusal = llgym.DeckError
    longest_message = 10_000  # it lists the problems

    def __init__(self, folder: Path) -> None:
        numbers = [
            [card.number for card in llgym.playable_cards() if card.kind == kind][:count]
            for kind, count in (("member", 12), ("live", 3))
        ]
        whole = dict.fromkeys(numbers[0] + numbers[1], 4)
        short = self.forms({f"{numbers[0][0]}-SD": 2})
        self._sound = short + self.forms(whole)
        self._weights = [29] * len(short) + [1] * len(short)
        self._texts = Texts(self._sound, self._weights)

    @abstractmethod
    def forms(self, cards: Cards) -> list[str]: ...

    def damaged(self, rng: Random) -> bytes:
        return encoded(self._texts.damaged(rng), rng)

    def take(self, data: bytes, rng: Random) -> list[llgym.Deck]:
        return [llgym.Deck(draft.cards, draft.name) for draft in drafts_in(data, "deck.txt")]

    def use(self, decks: list[llgym.Deck], rng: Random) -> None:
        for deck in decks:
            saved = rng.choice(list(FORMS.values()))(deck.name, deck.cards)
            assert _DeckFile.take(self, saved.encode(), rng) == [deck], "it does not read back"
            llgym.GameBatch([llgym.Game(deck, deck)]).play_out("random")


class Text(_DeckFile):
    def forms(self, cards: Cards) -> list[str]:
        layouts = [
            ("# llgym deck format 1\n# name: 私の\n", "{count} x {number}  # note\n"),
            ("メンバー\n", "{number} ×{count}枚\n"),
            ("name,number,count\n", '"a, b",{number},{count}\n'),
            ("枚数\t番号\n", "{count}\t{number}\r\n"),
            ("```\n", "- {number} * {count}\n"),
        ]
        return [_laid_out(cards, *layout) for layout in layouts]


class Collections(Target):
    refusal = llgym.DeckError
    longest_message = _DeckFile.longest_message

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        cards = {"PL!-sd1-001-SD": 12, "PL!-sd1-020": 0}
        layouts = [
            ("My binder\n", "{number} 所持{count}\n"),
            ("番号,コスト,所持数\n", "{number},2,{count}\nLL-E-001,,\n"),
            ("qty;card;;qty;card\n", "{count};{number};;1;PL!-sd1-002\n"),
            ("", "{number}\t{count}\tPL!-sd1-002\t1\n"),
            ("main_deck:\n", "- {{card_code: {number}, count: {count}}}\n"),
        ]
        tables = [_laid_out(cards, *layout) for layout in layouts]
        self._texts = Texts([*tables, json.dumps({"inventory": cards})])

    def damaged(self, rng: Random) -> bytes:
        return encoded(self._texts.damaged(rng), rng)

    def take(self, data: bytes, rng: Random) -> Cards:
        return read_collection(self.written(data))

    def use(self, owned: Cards, rng: Random) -> None:
        assert all(llgym.card(number).number == number and n > 0 for number, n in owned.items())


class DeckLog(_DeckFile):
    def forms(self, cards: Cards) -> list[str]:
        top = "<!DOCTYPE html><script>a<b</script><!-- c --><h2>デッキ名「A &amp;amp; B」</h2>"
        card = '<span class="card-detail" title="{number} : x"></span><b class="num">{count}</b>'
        return [_laid_out(cards, top, card)]


class Yaml(_DeckFile):
    def forms(self, cards: Cards) -> list[str]:
        block = "player_name: &a !!str me\nmain_deck:\n members:\n"
        return [
            _laid_out(cards, block, ' - card_code: "{number}"\n   count: {count}\n'),
            _laid_out(cards, "main_deck:\n", "- {{card_code: {number}, count: {count}}}\n"),
        ]


class Json(_DeckFile):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._documents = Documents(map(json.loads, self._sound), self._weights)

    def forms(self, cards: Cards) -> list[str]:
        listed = [{"card_number": number, "num": count} for number, count in cards.items()]
        documents = [
            cards,
            {"title": "A &amp; B", "list": listed, "sub_list": []},
            {"decks": [{"name": "a", "main": cards}]},
            [{"deck": [number for number, count in cards.items() for _ in range(count)]}],
        ]
        return [*map(json.dumps, documents), FORMS["decklist"]("a", cards)]

    def damaged(self, rng: Random) -> bytes:
        if rng.random() < 0.3:
            return super().damaged(rng)
        return json.dumps(self._documents.damaged(rng)).encode()


def _laid_out(cards: Cards, top: str, line: str) -> str:
    return top + "".join(line.format(number=number, count=count) for number, count in cards.items())
