// Lets the user play a flat packing, with the data from families/packing/hand.py. A spot is [row,
// column], on the board or off it, and a cell is the page's number for a spot on it. A pose is an
// orientation of a piece. A move has a piece's number, its pose, its spots and their cells.
//
// A position is the player's `moves`, and the cells that the player has `opened` to stay uncovered.
// A thing is { piece, pose }. One on the board also has the `index` of its move, and in `grip` the
// number of the spot by which it is held. The tray shows the pieces that are left, and the ghost
// shows where the piece in hand would land.
function makeHand(game) {
  const { pieces, board, periods } = game;
  const { drawPiece, fromMiddle, boxRound } = makeOutlines(game);
  const byCell = new Map(board.map((cell) => [cell.number, cell]));
  const bySpot = new Map(board.map(({ at, number }) => [`${at}`, number]));
  const wrap = (spot) =>
    spot.map((n, axis) =>
      periods[axis] ? ((n % periods[axis]) + periods[axis]) % periods[axis] : n,
    );
  const given = pieces.flatMap(({ given: cells }, piece) => (cells ? [{ piece, cells }] : []));

  const poses = pieces.map(() => 0); // how each piece lies in the tray

  const moveOf = (patch) => ({
    piece: pieces.findIndex(({ name }) => name === labelOf(patch)),
    cells: cellsOf(patch),
  });
  const nameAt = (cell) => byCell.get(cell).label || cellName(cell);

  // Returns what lies on each cell, how often each piece is used, and which cells stay uncovered.
  function layoutOf({ moves, opened }) {
    const laid = [...given, ...playing.clues().map(moveOf), ...moves];
    const owner = new Map(laid.flatMap((move) => move.cells.map((cell) => [cell, move])));
    const used = pieces.map(() => 0);
    for (const { piece } of laid) used[piece]++;
    const worth = laid.reduce((sum, { piece }) => sum + pieces[piece].worth, 0);
    return { moves, owner, used, worth, open: [...game.open, ...opened] };
  }
  const isLeft = (piece, used) => !pieces[piece].given && used[piece] !== pieces[piece].high;

  // Returns the move that puts cell n of a pose on this spot, or null if its triangles would point
  // the wrong way.
  function moveAt(piece, pose, n, [row, column]) {
    const shape = pieces[piece].poses[pose].cells;
    const [down, right] = [row - shape[n][0], column - shape[n][1]];
    if (game.alternates && (down + right) % 2) return null;
    const spots = shape.map(([y, x]) => [y + down, x + right]);
    return { piece, pose, spots, cells: spots.map((spot) => bySpot.get(`${wrap(spot)}`)) };
  }
  const besideOf = ({ cells }) =>
    cells.flatMap((cell) => byCell.get(cell).sides).filter((cell) => !cells.includes(cell));

  // Of the move's cells, the nearest to one of its spots that is off the board.
  function lastOnBoard({ spots, cells }, off) {
    const away = (n) =>
      cells[n] === undefined
        ? Infinity
        : Math.hypot(spots[n][0] - spots[off][0], spots[n][1] - spots[off][1]);
    return cells[[...cells.keys()].reduce((a, b) => (away(b) < away(a) ? b : a))];
  }

  // Returns why the move is illegal in the layout, or "" if it is legal.
  function objection(move, { owner, open }) {
    const { name, paint, onRim, shuns } = pieces[move.piece];
    const pieceAt = (cell) => pieces[owner.get(cell).piece].name;
    for (const [n, cell] of move.cells.entries()) {
      if (cell === undefined)
        return `${name} would stick out of the board at cell ${nameAt(lastOnBoard(move, n))}.`;
      if (open.includes(cell))
        return `${name} would cover cell ${nameAt(cell)}, which stays uncovered.`;
      if (owner.has(cell)) return `${name} would overlap ${pieceAt(cell)} at cell ${nameAt(cell)}.`;
      if (move.cells.indexOf(cell) < n)
        return `${name} would overlap itself at cell ${nameAt(cell)}.`;
      if (byCell.get(cell).refuses.includes(paint[n]))
        return `${name} would have the wrong colour at cell ${nameAt(cell)}.`;
    }
    const shunned = shuns.length
      ? besideOf(move).find((cell) => shuns.includes(owner.get(cell)?.piece))
      : undefined;
    if (shunned !== undefined)
      return `${name} may not share an edge with ${pieceAt(shunned)} at cell ${nameAt(shunned)}.`;
    if (!onRim || move.cells.some((cell) => byCell.get(cell).isRim)) return "";
    return `${name} must touch the rim, which it does not at cell ${nameAt(move.cells[0])}.`;
  }

  const hints = makeHints(game, {
    given,
    layoutOf,
    moveAt,
    moveOf,
    objection,
    besideOf,
    nameAt,
    isLeft,
  });

  // Returns the position without the thing, if that is on the board.
  const without = (position, { index }) => ({
    ...position,
    moves: position.moves.filter((_, n) => n !== index),
  });

  // Returns the move that puts the thing on the cell: by its grip, or else by its middle. If that
  // is illegal, it tries the piece's other cells, from the middle outwards.
  function aimAt(layout, { piece, pose, grip }, cell) {
    const hinted = hints.current().move;
    if (grip === undefined && hinted?.piece === piece && hinted.cells.includes(cell)) return hinted;
    const grips = grip === undefined ? fromMiddle(pieces[piece].poses[pose].cells) : [grip];
    const moves = grips.map((n) => moveAt(piece, pose, n, byCell.get(cell).at)).filter(Boolean);
    return moves.find((move) => !objection(move, layout)) ?? moves[0];
  }

  function drop(position, thing, { cell }) {
    const rest = without(position, thing);
    if (!byCell.has(cell)) return rest; // It was dragged off the board.
    if (position.moves[thing.index]?.cells[thing.grip] === cell) return position;
    const layout = layoutOf(rest);
    const move = aimAt(layout, thing, cell);
    if (!move) return `${pieces[thing.piece].name} points the wrong way for cell ${nameAt(cell)}.`;
    return objection(move, layout) || { ...rest, moves: [...rest.moves, move] };
  }

  function turn(how) {
    if (!playing.held()) return playing.play("Pick a piece first.");
    const { piece, pose } = playing.held();
    const next = pieces[piece].poses[pose][how];
    if (next !== undefined) playing.hold({ piece, pose: next });
    else playing.play(`${pieces[piece].name} may not be ${how === "turn" ? "turned" : "flipped"}.`);
  }

  function holdNext(way) {
    const { used } = layoutOf(playing.position());
    const left = [...pieces.keys()].filter((piece) => isLeft(piece, used));
    const current = playing.held() ? left.indexOf(playing.held().piece) : Math.min(-way, 0);
    const piece = left.at((current + way) % left.length);
    playing.hold(piece === undefined ? null : { piece, pose: poses[piece] });
  }

  // Returns the end of a piece's caption in the tray, which says how many copies are left.
  function copiesLeft({ low, high }, used) {
    const least = Math.max(low - used, 0);
    if (high === null) return least ? `, ${least} or more` : ", any";
    const most = high - used;
    if (least < most) return ` ×${least}–${most}`;
    return high > 1 ? ` ×${most}` : "";
  }

  function showTray({ used }) {
    const shapes = pieces.map((piece, n) => piece.poses[poses[n]]?.cells);
    const boxes = shapes.map((spots) => spots && boxRound(spots));
    // All are drawn to one scale, however they are turned.
    const side = Math.max(48, ...boxes.flatMap((box) => (box ? minus(box[1], box[0]) : []))) + 4;
    pieces.forEach(({ name, high, given }, piece) => {
      if (given || high === 0) return;
      const caption = name + copiesLeft(pieces[piece], used[piece]);
      const thing = { piece, pose: poses[piece] };
      const button = playing.addSource(byId("tray"), thing, { "aria-label": `piece ${caption}` });
      const corner = mean(boxes[piece]).map((middle) => middle - side / 2);
      const svg = add(button, "svg", { viewBox: `${corner.join(" ")} ${side} ${side}` });
      drawPiece(svg, piece, shapes[piece], (spot) => spot, "");
      button.append(caption);
    });
  }

  // Returns the prompt to choose the cells that stay uncovered, such as those of a date.
  function toOpen({ opened }) {
    const cells = plural(game.toOpen - opened.length, opened.length ? "more cell" : "cell");
    return `Click ${cells} to leave uncovered, with no piece in hand.`;
  }

  // Opens or closes a free cell. A label replaces the one of its kind, as one month does another.
  function toggleOpen(position, cell, held) {
    const { label, kind } = byCell.get(cell);
    const { opened } = position;
    if (opened.includes(cell)) return { ...position, opened: opened.filter((n) => n !== cell) };
    const hasKinds = board.some((other) => other.kind);
    const kept = opened.filter((other) => !kind || byCell.get(other).kind !== kind);
    if (!held && (hasKinds ? kind : label) && kept.length < game.toOpen)
      return { ...position, opened: [...kept, cell] };
  }

  const owedIn = ({ used }) =>
    pieces.filter(({ low }, piece) => used[piece] < low).map(({ name }) => name);
  const gapsIn = ({ owner, open }) =>
    board.filter(({ number }) => !owner.has(number) && !open.includes(number));

  function isSolved(position) {
    const layout = layoutOf(position);
    const isBest = !game.maximise || layout.worth === hints.optimum();
    return isBest && !owedIn(layout).length && gapsIn(layout).every(({ isSpare }) => isSpare);
  }

  // Returns the status line for the position.
  function verdict(position, held) {
    const layout = layoutOf(position);
    const owed = owedIn(layout);
    const target = hints.optimum() === null ? "" : ` of ${hints.optimum()}`;
    const score = game.maximise
      ? `${plural(layout.worth, game.maximise.slice(0, -1))}${target}. `
      : "";
    if (isSolved(position)) return `${score}Solved!`;
    if (position.opened.length < game.toOpen && !held) return toOpen(position);
    if (!gapsIn(layout).length) {
      const fault = owed.length ? `${owed.join(", ")} must be used too` : "that is not the most";
      return `${score}The board is full, but ${fault}.`;
    }
    return score + (held ? `Put ${pieces[held.piece].name} on the board.` : "Pick a piece.");
  }

  // A question needs the date to be chosen, and the status line asks for it with no piece in hand.
  const ask = (wantsHint) =>
    playing.position().opened.length < game.toOpen ? playing.hold(null) : hints.ask(wantsHint);

  byId("board").oncontextmenu = (event) => {
    if (state.tab !== "play" || !playing.held()) return;
    event.preventDefault();
    turn("turn");
  };

  return {
    rules: game.rules,
    help:
      "Pick a piece and then a cell, or drag it there. " +
      "Click a piece on the board to take it up, or drag it off. " +
      "Keys: N and B pick, R turns, F flips, the arrows aim, Enter drops, C checks, H hints,",
    noun: "piece",
    start: { moves: [], opened: [] },
    actions: [
      ["r", "Turn", () => turn("turn")],
      ["f", "Flip", () => turn("flip")],
      ["c", "Can it be finished?", () => ask(false)],
      ["h", "Hint", () => ask(true)],
      ["n", "", () => holdNext(1)],
      ["b", "", () => holdNext(-1)],
    ],
    isSolved,
    drop,
    touch: toggleOpen,
    nameOf: ({ piece }) => pieces[piece].name,
    mayHold: (position, { piece }) => isLeft(piece, layoutOf(position).used),
    lift: (position, thing) => [without(position, thing), { piece: thing.piece, pose: thing.pose }],
    thingAt(position, cell) {
      if (game.open.includes(cell)) return `Cell ${nameAt(cell)} stays uncovered.`;
      const lying = layoutOf(position).owner.get(cell);
      if (!lying) return null;
      const { piece, pose, cells } = lying;
      const index = position.moves.indexOf(lying);
      if (index >= 0) return { piece, pose, index, grip: cells.indexOf(cell) };
      return `${pieces[piece].name} at cell ${nameAt(cell)} belongs to the challenge, and stays.`;
    },
    preview(position, thing, { cell }) {
      byId("board").querySelector(".ghost")?.remove();
      if (!thing || !byCell.has(cell)) return;
      const layout = layoutOf(without(position, thing));
      const move =
        (thing.grip !== undefined || !layout.owner.has(cell)) && aimAt(layout, thing, cell);
      const style = move && objection(move, layout) ? "ghost refused" : "ghost";
      if (move) drawPiece(byId("board"), move.piece, move.spots, wrap, style);
    },
    draw(position, held) {
      const [svg, layout] = [byId("board"), layoutOf(position)];
      const { answer, move: hinted } = hints.current();
      if (held) poses[held.piece] = held.pose;
      paint(svg, playing.clues());
      for (const [cx, cy] of layout.open.map((cell) => data.cells[cell][2]))
        add(svg, "circle", { cx, cy, r: 10.5, class: "open" });
      for (const move of position.moves)
        drawPiece(svg, move.piece, move.spots, wrap, move === position.moves.at(-1) ? "last" : "");
      for (const cell of hinted?.cells ?? [])
        add(svg, "path", { d: data.cells[cell][1], class: "hinted" });
      showTray(layout);
      return answer || verdict(position, held);
    },
  };
}
