// Lets the user play a sliding puzzle. A move is a piece with its shift, as [rows, columns].
function makeHand({ board, pieces, metric }) {
  let moves = [];
  let chosen = null;
  const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
  const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
  const numbers = new Map(board.map(([row, column, cell]) => [`${[row, column]}`, cell]));
  const spots = new Map(board.map(([row, column, cell]) => [cell, [row, column]]));
  const shiftOf = (piece) =>
    moves
      .filter((move) => move.piece === piece)
      .map((move) => move.shift)
      .reduce(plus, [0, 0]);
  const cellsAt = (piece, shift = shiftOf(piece)) =>
    piece.cells.map((spot) => numbers.get(`${plus(spot, shift)}`));
  const pieceOn = (cell) => pieces.find((piece) => cellsAt(piece).includes(cell));
  const nameOf = (piece) => labelOf(piece.patch);
  // Any tile with the right mark may stand in a goal.
  const standsIn = ({ mark, goal }, piece) =>
    piece.mark === mark && `${plus(piece.cells[0], shiftOf(piece))}` === `${goal[0]}`;
  const isSolved = () =>
    pieces.every((wanted) => !wanted.goal || pieces.some((piece) => standsIn(wanted, piece)));

  // The piece's patch after a shift. It is drawn with the stamps of its first place.
  const patches = new Map();
  function patchOf(piece, shift = shiftOf(piece)) {
    const key = `${[piece.patch, shift]}`;
    if (!patches.has(key)) {
      const [label, , ...drawn] = data.patches[piece.patch];
      const [right, down] = minus(
        ...[shift, [0, 0]].map((offset) => data.cells[cellsAt(piece, offset)[0]][2]),
      );
      const moved = drawn.map((stamps) =>
        stamps.map(([depth, shape, x, y, fill]) => [depth, shape, x + right, y + down, fill]),
      );
      patches.set(key, data.patches.push([label, cellsAt(piece, shift), ...moved]) - 1);
    }
    return patches.get(key);
  }

  // Each place that the piece can get to, the nearest first, with the steps that lead there.
  function routes(piece) {
    const taken = new Set(pieces.flatMap((other) => (other === piece ? piece.shut : cellsAt(other))));
    const found = new Map([[`${shiftOf(piece)}`, { shift: shiftOf(piece), steps: [] }]]);
    for (const { shift, steps } of found.values())
      for (const way of piece.ways) {
        const next = plus(shift, way);
        const fits = cellsAt(piece, next).every((cell) => cell !== undefined && !taken.has(cell));
        if (fits && !found.has(`${next}`))
          found.set(`${next}`, { shift: next, steps: [...steps, way] });
      }
    return [...found.values()].slice(1);
  }

  // Plays the route. Consecutive steps of one piece count as one move, as far as the metric allows.
  function slide(piece, route, where) {
    if (!route) return `${nameOf(piece)} cannot go ${where}.`;
    for (const way of route.steps) {
      const last = moves.at(-1);
      const inLine = last && !last.shift[0] === !way[0];
      const goesOn =
        last?.piece === piece && (metric === "piece" || (metric === "straight" && inLine));
      const shift = goesOn ? plus(moves.pop().shift, way) : way;
      if (shift.some(Boolean)) moves.push({ piece, shift });
    }
    return "";
  }
  const slideBy = (piece, by, where) =>
    slide(
      piece,
      routes(piece).find(({ shift }) => `${shift}` === `${plus(shiftOf(piece), by)}`),
      where,
    );

  function verdict() {
    const count = plural(moves.length, "move");
    const best = data.solutions.length ? ` The fewest is ${data.solutions[0].length}.` : "";
    return isSolved() ? `Solved in ${count}!${best}` : `${count}.${best}`;
  }

  const empty = board.map(([, , , patch]) => patch);
  const atGoal = (piece) => patchOf(piece, minus(piece.goal[0], piece.cells[0]));
  const oneMove = {
    step: "one cell",
    straight: "any distance in a line",
    piece: "one piece by any route",
  }[metric];
  const doorRules = new Set(
    pieces
      .filter(({ doors }) => doors.length)
      .map(({ mark, doors }) => ` ${mark} may use the door at ${doors.map(cellName).join(" and ")}.`),
  );
  const doors = [...doorRules].join("");
  return {
    rules: `Slide the pieces until they stand as in the goal. One move is ${oneMove}.${doors}`,
    takesArrows: true,
    laid: () => [...empty, ...pieces.map((piece) => patchOf(piece))],
    keep: (end) => (moves = moves.slice(0, end)),
    save: () => moves.map(({ piece, shift }) => [pieces.indexOf(piece), shift]),
    load: (saved) => (moves = saved.map(([number, shift]) => ({ piece: pieces[number], shift }))),
    show() {
      paint(byId("board"), this.laid(), chosen ? [patchOf(chosen)] : []);
      paint(add(add(byId("goal"), "figure", {}, "Goal"), "svg"), [
        ...empty,
        ...pieces.filter(({ goal }) => goal).map(atGoal),
      ]);
      return [verdict(), "Drag a piece; or click it, and then an empty cell or an arrow key."];
    },
    click(cell) {
      if (!spots.has(cell)) return `Cell ${cellName(cell)} is a wall.`;
      if (!pieceOn(cell)) {
        if (!chosen) return "Choose a piece first.";
        return slide(
          chosen,
          routes(chosen).find(({ shift }) => cellsAt(chosen, shift).includes(cell)),
          `to cell ${cellName(cell)}`,
        );
      }
      chosen = pieceOn(cell);
      const ways = routes(chosen);
      if (!ways.length) return `${nameOf(chosen)} cannot move.`;
      return ways.length === 1 ? slide(chosen, ways[0]) : "";
    },
    drag(from, to) {
      if (!pieceOn(from) || !spots.has(to)) return;
      chosen = pieceOn(from);
      return slideBy(chosen, minus(spots.get(to), spots.get(from)), `to cell ${cellName(to)}`);
    },
    key: (key) =>
      chosen && Object.hasOwn(arrows, key)
        ? slideBy(chosen, arrows[key], key.slice("Arrow".length).toLowerCase())
        : null,
  };
}
