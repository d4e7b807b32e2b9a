"""Rulings to which no test applies, each with the reason."""

NOT_TESTED = {
    "Q1": "about where cards are sold",
    "Q2": "about attending a tournament",
    "Q8": "about the condition of sleeves",
    "Q9": "about sleeves at tournaments",
    "Q10": "about sleeves at tournaments",
    "Q11": "about preparing for a tournament",
    "Q12": "about calling a judge",
    "Q13": "about tournament penalties",
    "Q14": "about shuffling physical cards",
    "Q15": "about which way up energy cards lie, and they are all alike",
    "Q16": "about rock-paper-scissors; the seed or `first_player` decides who goes first",
    "Q20": "about a forgotten active phase, which the engine carries out itself",
    "Q21": "about a forgotten energy phase, which the engine carries out itself",
    "Q22": "about a forgotten draw, which the engine carries out itself",
    "Q185": "about how a spoken answer is understood; the engine offers the listed answers",
}
