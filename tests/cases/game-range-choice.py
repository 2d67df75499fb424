from everyway import Game


def puzzle():
    g = Game({"n": 0}, find="shortest")
    g.move("jump", needs={"n": range(2)}, sets={"n": 2})
    g.goal({"n": 2})
    return g
