"""Four walkers cross a bridge by night, at most two at a time and with their one torch.

A crossing takes as long as its slower walker. The optimum is the least number of minutes.
"""

from itertools import combinations

from everyway import Custom, Game


def puzzle():
    minutes = {"A": 1, "B": 2, "C": 5, "D": 10}
    game = Game(dict.fromkeys([*minutes, "torch"], "near"), find="shortest")
    for party in [*combinations(minutes, 1), *combinations(minutes, 2)]:
        for way, here, there in (("over", "near", "far"), ("back", "far", "near")):
            game.move(
                f"{' and '.join(party)} {way}",
                needs=dict.fromkeys([*party, "torch"], here),
                sets=dict.fromkeys([*party, "torch"], there),
                cost=max(minutes[walker] for walker in party),
            )
    game.goal(dict.fromkeys(minutes, "far"))
    return Custom(
        game,
        title="The bridge and the torch",
        source="Rote, Crossing the Bridge at Night (2002), for the 17 minutes",
        expect={"all": 2, "optimum": 17},
    )
