"""Missionaries and cannibals cross a river. Missionaries may never be outnumbered on a bank."""

from itertools import product

from everyway import Custom, Game


def puzzle(pairs=3, boat=2):
    # The numbers are those on the near bank.
    everyone = list(product(range(pairs + 1), repeat=2))
    safe = [(m, c) for m, c in everyone if m in (0, pairs) or m == c]
    game = Game({"missionaries": pairs, "cannibals": pairs, "boat": "near"}, find="shortest")
    for (m, c), (m_left, c_left) in product(safe, safe):
        crew = "M" * (m - m_left) + "C" * (c - c_left)
        if m >= m_left and c >= c_left and 0 < len(crew) <= boat:
            before = {"missionaries": m, "cannibals": c, "boat": "near"}
            after = {"missionaries": m_left, "cannibals": c_left, "boat": "far"}
            game.move(f"{crew} over", needs=before, sets=after)
            game.move(f"{crew} back", needs=after, sets=before)
    game.goal({"missionaries": 0, "cannibals": 0})

    def draw(facts):
        now = dict(facts)
        river = ["<", "~"] if now["boat"] == "near" else ["~", ">"]
        return [
            [
                *(who * now[place]).ljust(pairs, "."),
                *river,
                *(who * (pairs - now[place])).rjust(pairs, "."),
            ]
            for who, place in (("M", "missionaries"), ("C", "cannibals"))
        ]

    return Custom(
        game,
        draw=draw,
        title="Missionaries and cannibals",
        source="Pressman and Singmaster, The Mathematical Gazette 73 (1989)",
        expect={"all": 4, "optimum": 11} if (pairs, boat) == (3, 2) else {},
    )
