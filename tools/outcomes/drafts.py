"""Makes up trials in which a script may have something to do."""

import random
import re

from llgym import Card
from llgym.core.codes import AREAS
from tools.outcomes.guesses import ABILITIES, OPPONENT, Guesser, merged
from tools.outcomes.layout import STAGE, Layout
from tools.outcomes.trial import LIVE_PLACES, THIS, Trial

# Words of a heading, and where the card has to be.
_HOMES = {
    r", in your hand|this is put face up": "hand",
    r", in your waiting room|this goes from your waiting room": "waiting_room",
    r", in your yell": "yell",
    r", in your success zone": "success",
    r"this goes from your deck": "deck",
}
# What an ability may wait for, and effects that bring it about.
_CAUSES = {
    r"moves": ["position change 1 member", "position change 1 opposing member"],
    r"made to wait": ["wait 1 member", "wait 1 opposing member"],
    r"stage to the waiting room|stage has no": ["retire 1 member"],
    r"(deck|go|goes) to the waiting room|refreshes": ["mill 2"],
    r"(hand|go|goes) to the waiting room": ["discard 1 other card"],
    r"live zone to the waiting room": ["discard 1 live from your live zone"],
    r"to your hand": ["take 1 card from your waiting room"],
    r"to your deck": ["put 1 card from your waiting room on top of the deck"],
    r"leave your yell": ["take 1 card from your yell"],
    r"face up": ["put 1 live from your hand face up in your live zone"],
    r"to your live zone": ["put 1 live from your waiting room face up in your live zone"],
    r"adds energy": ["add 1 waiting energy", "your opponent adds 1 waiting energy"],
    r"put under": ["put 1 energy under 1 member"],
    r"returns": ["return 1 energy to the energy deck"],
}


class Drafter:
    def __init__(self, card: Card, script: str, rng: random.Random) -> None:
        self.card, self.script, self.rng = card, script, rng
        self.heading = script.partition(":")[0]
        self.guess = Guesser(card, script, rng)
        self.says, self.chance = self.guess.says, self.guess.chance
        self.layout = Layout(self.guess)
        self.moves: list[str] = []

    def draft(self) -> Trial:
        layout, guess = self.layout, self.guess
        layout.pieces, self.moves = [], []
        area = self.rng.choice(re.findall("left|center|right", self.heading) * 6 + [*AREAS])
        self._begin(area)
        self._follow_up(area)
        layout.yet_to_yell = "yell" in self.moves
        for wanted in layout.wanted:
            if self.chance(0.9):
                layout.add_wanted(wanted)
        for place in layout.places:
            for owner in ("", "their ") if self.says(OPPONENT) else ("",):
                if self.chance(0.55):
                    layout.add_some(owner + place, "", guess.count(self.script))
        return Trial(tuple(layout.pieces), guess.facts(), tuple(self.moves), guess.answers())

    def vary(self, trial: Trial) -> Trial:
        """The trial with one thing added or drawn anew."""
        layout, guess = self.layout, self.guess
        layout.pieces, layout.yet_to_yell = list(trial.pieces), "yell" in trial.moves
        roll = self.rng.random()
        if roll < 0.25 and layout.wanted:
            layout.add_wanted(self.rng.choice(layout.wanted))
        elif roll < 0.5:
            owner = "their " * self.chance(0.4 if self.says(OPPONENT) else 0.1)
            place = self.rng.choice([*layout.places, *layout.places, STAGE, "hand"])
            layout.add_some(owner + place, "", guess.count(self.script))
        elif roll < 0.8:
            at, piece = self.rng.choice(list(enumerate(layout.pieces)))
            live = "live" in piece.traits or piece.zone in LIVE_PLACES
            more = guess.traits(piece.zone, self.script, live, real=piece.label == THIS)
            layout.pieces[at] = piece._replace(traits=merged([*more, *piece.traits]))
        elif roll < 0.9:
            return trial._replace(facts=merged([*guess.facts(), *trial.facts]))
        else:
            return trial._replace(answers=guess.answers())
        return trial._replace(pieces=tuple(layout.pieces))

    def _begin(self, area: str) -> None:
        """Place the card, and choose moves that give its ability the chance to work."""
        layout = self.layout
        timing = self.heading.partition(",")[0]
        occasion = self.rng.choice(re.split(r" or (?=this|an? |your|live)", timing))
        homes = [zone for words, zone in _HOMES.items() if self.says(words, self.heading)]
        home = self.rng.choice(homes * 4 + ["live_zone" if self.card.kind == "live" else area])
        if self.says(", under a member", self.heading):
            layout.add_some(area, layout.any_description(), 1)
            home = f"under {area}"
        played = self.says("as you play|this may baton|this cannot be played")
        if self.says("this entered from") and self.chance(0.7):
            layout.add("waiting_room", label=THIS)
            self._cause("play 1 member from your waiting room", 1)
        elif played or self.says("on enter|this enters", occasion):
            layout.add("hand", label=THIS)
            self.moves.append(f"{'play' if played else 'enter'} this {area}")
            self._make_way(area)
        else:
            layout.add(home, self.guess.traits(home, self.script, False, real=True), THIS)
            self._bring_about(occasion, area)
        if self.says("not stack") and home not in AREAS:
            layout.add(home, label=THIS)

    def _make_way(self, area: str) -> None:
        """Members to baton touch over."""
        if self.says("took over|baton"):
            for place in [area, STAGE][: 1 + (self.says("2 .*members") and self.chance(0.8))]:
                self.layout.add_some(place, self.layout.any_description(), 1)

    def _bring_about(self, occasion: str, area: str) -> None:
        layout = self.layout
        times = self.rng.choice([1, 1, 2, 3, 4] if self.says("per turn|entries") else [1])
        about = "".join(w.description for w in layout.wanted[:1] if w.description in occasion)
        causes = [e for words, some in _CAUSES.items() if self.says(words, occasion) for e in some]
        if keyword := re.search("a (.*) ability of", occasion):
            layout.add_some(STAGE, about, times, f'"{ABILITIES[keyword[1]]}"')
            self.moves.append(keyword[1])
        elif self.says("enters", occasion):
            for place in self.rng.sample(AREAS, min(times, 3)):
                self._play("enter", about, place)
                self._make_way(place)
        elif self.says("stage to the waiting room", occasion) and self.says("took over|baton"):
            self._play("enter", layout.any_description(), area)
        elif causes:
            self._cause(self.rng.choice(causes), times)
        elif occasion == "activate":
            self.moves += ["activate this"] * times
        elif self.says("you yell", occasion):
            self.moves.append("yell")
            layout.add_some(STAGE, "", 1, f"blades={self.guess.number(self.script) + 1}")
        elif keyword := re.search("live start|live succe", occasion):
            self.moves.append("live start" if keyword[0] == "live start" else "live success")

    def _cause(self, effect: str, times: int) -> None:
        """Have another card carry out an effect."""
        owner = "their " * self.chance(0.25)
        teams = self.guess.names(self.heading, 0.7)
        run = self.rng.choice(["live start", "live success"])
        if self.chance(0.7 if self.says("live phase|live succ|yell", self.heading) else 0.15):
            for _ in range(times):
                self.layout.add(f"{owner}live_zone", (*teams, f'"on {run}: {effect}"'))
            self.moves.append(owner + run if run == "live start" else run)
        else:
            label = self.layout.add(f"{owner}hand", (*teams, f'"activate, in your hand: {effect}"'))
            self.moves += [f"activate {label}"] * times

    def _play(self, verb: str, description: str, area: str) -> None:
        cost = f"cost={self.rng.choice([2, 4, (self.card.cost or 0) + 2])}"
        label = self.layout.add(
            "hand", merged([*self.guess.traits("hand", description, False), cost])
        )
        self.moves.append(f"{verb} {label} {area}")

    def _follow_up(self, area: str) -> None:
        """Moves that show what an ability has left behind."""
        layout = self.layout
        if self.says("take over from this|takes over"):
            self._play("play", layout.any_description(), area)
        gained = "".join(re.findall(r"gains \(on live \w+|has the .* abilities of", self.script))
        for keyword in re.findall("activated|live start|live success", gained):
            if self.chance(0.7):
                self.moves.append("activate this" if keyword == "activated" else keyword)
        if self.moves[-2:] == ["live start", "live success"]:
            layout.add_some(STAGE, "", 1, "gained.wild=40")
        if self.says("live next starts"):
            self.moves.append("their live start")
            layout.add_some("their live_zone", "", self.rng.choice([1, 2]))
        if self.says("success zone in place|cannot be put in a success|goes to your success"):
            self.moves.append("verdict")
        live = any(piece.place == "live_zone" for piece in layout.pieces)
        if not live and {"live start", "yell", "live success"} & set(self.moves):
            layout.add_some("live_zone", "", 1)
