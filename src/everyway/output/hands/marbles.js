// Lets the user play Neighbours. A position is the patches of the marbles that are in, and a thing
// is { colour }. In `game`, a hole is [cell, first colour, adjacent cells], and a marble is
// [colour, count, its patch for each cell].
function makeHand(game) {
  const marbleNamed = (colour) => game.marbles.find(([name]) => name === colour);
  const marbleOf = (patch) =>
    game.marbles.find(([, , patches]) => patches[cellsOf(patch)[0]] === patch);
  const left = (laid, marble) =>
    marble[1] - laid.filter((patch) => marbleOf(patch) === marble).length;

  // Returns why the colour may not go into the cell, or "" if it may.
  function objection(laid, cell, colour) {
    const now = new Map(game.holes.map(([hole, first]) => [hole, first]));
    for (const patch of laid) now.set(cellsOf(patch)[0], marbleOf(patch)[0]);
    const adjacent = game.holes.find(([hole]) => hole === cell)[2];
    if (laid.some((patch) => cellsOf(patch)[0] === cell))
      return `Hole ${cellName(cell)} is filled.`;
    if (now.get(cell) === colour)
      return `Hole ${cellName(cell)} is ${colour}, and no marble goes into its own colour.`;
    const alike = adjacent.find((other) => now.get(other) === colour);
    if (alike !== undefined)
      return (
        `Hole ${cellName(cell)} is beside ${colour} at ${cellName(alike)}, ` +
        "and no marble goes next to its own colour."
      );
    return left(laid, marbleNamed(colour)) ? "" : `No ${colour} marble is left.`;
  }

  const isSolved = (laid) =>
    laid.length === game.holes.length || game.marbles.every((marble) => !left(laid, marble));

  function verdict(laid) {
    if (isSolved(laid)) return "Solved!";
    const canMove = game.marbles.some(([colour]) =>
      game.holes.some(([hole]) => !objection(laid, hole, colour)),
    );
    return canMove ? "Choose a colour, then a hole." : "No legal move is left. Undo?";
  }

  function showMarbles(laid, colour) {
    for (const marble of game.marbles) {
      const [name, , patches] = marble;
      const button =
        state.tab === "play"
          ? playing.addSource(byId("marbles"), { colour: name })
          : add(byId("marbles"), "button", { "aria-pressed": name === colour });
      button.className = "swatched";
      const [, , [[, , , , fill]]] = data.patches[Object.values(patches)[0]];
      add(button, "i", { class: "swatch" }).style.background = fill;
      button.append(`${name} ${left(laid, marble)}`);
      button.disabled = !left(laid, marble);
    }
    for (const [hole] of colour === undefined ? [] : game.holes) {
      if (laid.some((patch) => cellsOf(patch)[0] === hole) || !objection(laid, hole, colour))
        continue;
      const [, outline, [x, y]] = data.cells[hole];
      add(byId("board"), "path", { d: outline, class: "forbidden" });
      for (const ink of ["halo", "cross"])
        // in a corner, so that the hole's colour stays legible
        add(byId("board"), "path", { d: `M${x + 5},${y - 9}l4,4m0,-4l-4,4`, class: ink });
    }
  }

  const beside = game.adjacency === "king" ? "at a side or a corner" : "at a side";
  return {
    rules:
      "Put the marbles into the holes, one at a time, until either run out. A marble may not go " +
      `into a hole of its own colour, nor into one that touches that colour ${beside}. ` +
      "The hole then has the marble's colour.",
    help:
      "Pick a colour and then a hole, or drag it there. Crosses mark where it is forbidden. " +
      "Keys: the arrows aim, Enter drops,",
    noun: "colour",
    start: [],
    firstHeld: { colour: (game.marbles.find(([, count]) => count) ?? game.marbles[0])[0] },
    isSolved,
    nameOf: ({ colour }) => colour,
    mayHold: (laid, { colour }) => left(laid, marbleNamed(colour)) > 0,
    thingAt: () => null,
    drop: (laid, { colour }, { cell }) =>
      objection(laid, cell, colour) || [...laid, marbleNamed(colour)[2][cell]],
    draw(laid, held) {
      paint(byId("board"), laid);
      showMarbles(laid, held?.colour);
      return verdict(laid);
    },
    annotate(laid, next, latest) {
      showMarbles(laid, next.length ? marbleOf(next[0])[0] : undefined);
      for (const patch of latest)
        add(byId("board"), "path", { d: data.cells[cellsOf(patch)[0]][1], class: "latest" });
      return "Crosses mark where the next colour is forbidden. ";
    },
  };
}
