from everyway import Game


def puzzle():
    g = Game({"door": "shut", "me": "out"}, find="shortest")
    g.move("open", needs={"door": "shut"}, sets={"door": "open"})
    g.move("enter", needs={"door": "opened"}, sets={"me": "in"})
    g.goal({"me": "in"})
    return g
