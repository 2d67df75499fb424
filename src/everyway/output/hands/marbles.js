// Neighbours by hand. A move is the patch of its marble.
function makeHand(game) {
  let played = [];
  let chosen = game.marbles[0][0];
  const marbleOf = (patch) => game.marbles.find(([, , patches]) => patches[cellsOf(patch)[0]] === patch);
  const left = (laid, marble) => marble[1] - laid.filter((patch) => marbleOf(patch) === marble).length;

  function objection(laid, cell, colour) {
    const now = new Map(game.holes.map(([hole, first]) => [hole, first]));
    for (const patch of laid) now.set(cellsOf(patch)[0], marbleOf(patch)[0]);
    const adjacent = game.holes.find(([hole]) => hole === cell)[2];
    if (laid.some((patch) => cellsOf(patch)[0] === cell)) return "That hole is filled.";
    if (now.get(cell) === colour) return "No marble goes into a hole of its own colour.";
    if (adjacent.some((other) => now.get(other) === colour)) return "No marble goes next to its own colour.";
    return left(laid, game.marbles.find(([name]) => name === colour)) ? "" : `No ${colour} marble is left.`;
  }

  function verdict(laid) {
    if (laid.length === game.holes.length || game.marbles.every((marble) => !left(laid, marble))) return "Solved!";
    const canMove = game.marbles.some(([colour]) => game.holes.some(([hole]) => !objection(laid, hole, colour)));
    return canMove ? "Choose a colour, then a hole." : "No legal move is left. Undo?";
  }

  function showMarbles(laid, colour) {
    for (const marble of game.marbles) {
      const [name, , patches] = marble;
      const button = add(byId("marbles"), "button", { "aria-pressed": name === colour });
      add(button, "i").style.background = data.patches[Object.values(patches)[0]][2][0][4];
      button.append(`${name} ${left(laid, marble)}`);
      button.disabled = !left(laid, marble);
      if (state.tab === "play") button.onclick = () => ((chosen = name), update({}));
    }
    for (const [hole] of colour === undefined ? [] : game.holes) {
      if (laid.some((patch) => cellsOf(patch)[0] === hole) || !objection(laid, hole, colour)) continue;
      const [, outline, [x, y]] = data.cells[hole];
      add(byId("board"), "path", { d: outline, class: "forbidden" });
      for (const ink of ["halo", "cross"]) // in a corner, so that the hole's colour stays legible
        add(byId("board"), "path", { d: `M${x + 5},${y - 9}l4,4m0,-4l-4,4`, class: ink });
    }
  }

  return {
    laid: () => played,
    keep: (end) => (played = played.slice(0, end)),
    show() {
      showMarbles(played, chosen);
      return [verdict(played), "Crosses mark where the chosen colour is forbidden."];
    },
    annotate(laid, latest, next) {
      showMarbles(laid, next.length ? marbleOf(next[0])[0] : undefined);
      for (const patch of latest) add(byId("board"), "path", { d: data.cells[cellsOf(patch)[0]][1], class: "latest" });
      return "Crosses mark where the next colour is forbidden. ";
    },
    click(cell) {
      const complaint = objection(played, cell, chosen);
      if (!complaint) played = [...played, game.marbles.find(([name]) => name === chosen)[2][cell]];
      return complaint;
    },
  };
}
