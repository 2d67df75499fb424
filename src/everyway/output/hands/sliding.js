// Lets the user play a sliding puzzle. A position is the moves so far. A move is the number of a
// piece with its shift, as [rows, columns], and a thing is { piece }.
function makeHand({ board, pieces, metric, mostMoves }) {
  const side = 24; // of a cell in the picture
  const numbers = new Map(board.map(([row, column, cell]) => [`${[row, column]}`, cell]));
  const empty = board.map(([, , , patch]) => patch);
  const nameOf = ({ piece }) => labelOf(pieces[piece].patch);
  const shiftOf = (moves, piece) =>
    moves.reduce((sum, move) => (move.piece === piece ? plus(sum, move.shift) : sum), [0, 0]);
  const cellsAt = (piece, shift) =>
    pieces[piece].cells.map((spot) => numbers.get(`${plus(spot, shift)}`));
  const cellsNow = (moves, piece) => cellsAt(piece, shiftOf(moves, piece));
  // Any tile with the right mark may stand in a goal.
  const isMet = (moves, { mark, goal }) =>
    pieces.some(
      (other, piece) =>
        other.mark === mark && `${plus(other.cells[0], shiftOf(moves, piece))}` === `${goal[0]}`,
    );
  const isSolved = (moves) => pieces.every((wanted) => !wanted.goal || isMet(moves, wanted));

  // Returns each place that the piece can get to, as its shift with the steps that lead there. The
  // first is where it stands. If a straight slide is one move, each route has the fewest turns.
  function routes(moves, piece) {
    const others = [...pieces.keys()].filter((other) => other !== piece);
    const taken = new Set([
      ...pieces[piece].shut,
      ...others.flatMap((other) => cellsNow(moves, other)),
    ]);
    const fits = (shift) =>
      cellsAt(piece, shift).every((cell) => cell !== undefined && !taken.has(cell));
    const here = shiftOf(moves, piece);
    const found = new Map([[`${here}`, { shift: here, steps: [] }]]);
    for (const from of found.values())
      for (const way of pieces[piece].ways) {
        let { shift, steps } = from;
        while (fits(plus(shift, way))) {
          [shift, steps] = [plus(shift, way), [...steps, way]];
          if (!found.has(`${shift}`)) found.set(`${shift}`, { shift, steps });
          if (metric !== "straight") break;
        }
      }
    return [...found.values()];
  }

  // Returns the outcome of some steps. Consecutive steps of one piece count as one move, as far as
  // the metric allows.
  function slide(before, piece, steps) {
    if (!steps.length) return before;
    const moves = [...before];
    for (const way of steps) {
      const last = moves.at(-1);
      const inLine = last && !last.shift[0] === !way[0];
      const goesOn =
        last?.piece === piece && (metric === "piece" || (metric === "straight" && inLine));
      const shift = goesOn ? plus(moves.pop().shift, way) : way;
      if (shift.some(Boolean)) moves.push({ piece, shift });
    }
    const isTooLong = mostMoves !== null && moves.length > mostMoves;
    return isTooLong ? `No play may have more than ${plural(mostMoves, "move")}. Undo?` : moves;
  }

  // For a drag, returns the route that ends nearest to the pointer, and the shift at which to draw
  // the piece. That may be part of the way to another place.
  function follow(moves, piece, [right, down]) {
    const places = routes(moves, piece);
    const wanted = plus(places[0].shift, [down / side, right / side]);
    const away = ({ shift }) => Math.hypot(...minus(shift, wanted));
    const cost = (place) => away(place) + place.steps.length / 20; // A tie goes to the shorter way.
    const route = places.reduce((best, place) => (cost(place) < cost(best) ? place : best));
    const rest = minus(wanted, route.shift);
    const onward = pieces[piece].ways
      .filter((way) => places.some(({ shift }) => `${shift}` === `${plus(route.shift, way)}`))
      .map((way) => ({
        shift: plus(route.shift, times(clamp(way[0] * rest[0] + way[1] * rest[1], 0, 1), way)),
      }));
    return [
      route,
      onward.reduce((best, place) => (away(place) < away(best) ? place : best), route).shift,
    ];
  }

  const translation = ([down, right]) => `translate(${side * right} ${side * down})`;

  // Draws the empty board, and on it each piece that has a shift. Returns their groups.
  function drawBoard(svg, shifts, held) {
    paint(svg, empty);
    const groups = shifts.map((shift, piece) => {
      if (!shift) return null;
      const [, , stamps, marks] = data.patches[pieces[piece].patch];
      const group = add(svg, "g", { transform: translation(shift) });
      addStamps(group, [...stamps, ...(piece === held?.piece ? marks : [])]);
      return group;
    });
    if (held) svg.append(groups[held.piece]); // Its bright border lies over its neighbours'.
    return groups;
  }
  let groups = []; // those of the pieces on the large board

  function verdict(moves) {
    const count = plural(moves.length, "move");
    const best = data.solutions.length ? ` The fewest is ${data.solutions[0].length}.` : "";
    const limit = mostMoves === null ? "" : ` of at most ${mostMoves}`;
    return isSolved(moves) ? `Solved in ${count}!${best}` : `${count}${limit}.${best}`;
  }

  // Moves the piece in hand by one cell. Without one, the arrow keys move the cursor.
  function push(key) {
    if (!playing.held()) return false;
    const [moves, { piece }] = [playing.position(), playing.held()];
    const canGo = routes(moves, piece).some(({ steps }) => `${steps}` === `${arrows[key]}`);
    const refusal = `${nameOf({ piece })} cannot go ${key.slice("Arrow".length).toLowerCase()}.`;
    playing.play(canGo ? slide(moves, piece, [arrows[key]]) : refusal);
  }

  const oneMove = {
    step: "one cell",
    straight: "any distance in a line",
    piece: "one piece by any route",
  }[metric];
  const doorRules = pieces
    .filter(({ doors }) => doors.length)
    .map(({ mark, doors }) => `${mark} may use the door at ${doors.map(cellName).join(" and ")}.`);
  const rules = [
    "Slide the pieces until they stand as in the goal.",
    pieces.some(({ ways }) => ways.length < 4) && "A car or a bar moves only along its length.",
    `One move is ${oneMove}.`,
    mostMoves !== null && `You have at most ${plural(mostMoves, "move")}.`,
    ...new Set(doorRules),
  ];
  return {
    rules: rules.filter(Boolean).join(" "),
    help: "Drag a piece; or click it, and then an empty cell. Keys: the arrows push it,",
    noun: "piece",
    start: [],
    takesArrows: true,
    actions: Object.keys(arrows).map((key) => [key, "", () => push(key)]),
    isSolved,
    nameOf,
    mayHold: () => true,
    thingAt(moves, cell) {
      if (![...numbers.values()].includes(cell)) return `Cell ${cellName(cell)} is a wall.`;
      const piece = pieces.findIndex((_, number) => cellsNow(moves, number).includes(cell));
      return piece < 0 ? null : { piece };
    },
    drop(moves, { piece }, { cell, offset }) {
      if (offset) return slide(moves, piece, follow(moves, piece, offset)[0].steps);
      const reaching = routes(moves, piece).filter(({ shift }) =>
        cellsAt(piece, shift).includes(cell),
      );
      if (!reaching.length) return `${nameOf({ piece })} cannot go to cell ${cellName(cell)}.`;
      return slide(moves, piece, reaching[0].steps);
    },
    preview(moves, thing, { offset }) {
      groups.forEach((group, piece) => {
        const isDragged = offset && piece === thing.piece;
        const shift = isDragged ? follow(moves, piece, offset)[1] : shiftOf(moves, piece);
        group.setAttribute("transform", translation(shift));
      });
    },
    draw(moves, held) {
      groups = drawBoard(
        byId("board"),
        pieces.map((_, piece) => shiftOf(moves, piece)),
        held,
      );
      const goals = pieces.map(({ goal, cells }) => goal && minus(goal[0], cells[0]));
      drawBoard(add(add(byId("goal"), "figure", {}, "Goal"), "svg"), goals);
      const isStuck = held && !isSolved(moves) && routes(moves, held.piece).length === 1;
      return isStuck ? `${nameOf(held)} cannot move.` : verdict(moves);
    },
  };
}
