// Lets the user play a flat packing, with the data from families/packing/hand.py. A spot is [row,
// column], on the board or off it, and a cell is the page's number for a spot on it. A pose is an
// orientation of a piece. A move has a piece's number, its pose, its spots and their cells.
// The tray shows the pieces that are left, and the ghost shows where the piece in hand would land.
function makeHand(game) {
  const { pieces, board, periods } = game;
  const secondsToSearch = 10; // about as long as a player will wait for a hint
  const maxImagesToLookUp = 2e6; // going through more of the gallery would freeze the page
  const byCell = new Map(board.map((cell) => [cell.number, cell]));
  const bySpot = new Map(board.map(({ at, number }) => [`${at}`, number]));
  const wrap = (spot) =>
    spot.map((n, axis) =>
      periods[axis] ? ((n % periods[axis]) + periods[axis]) % periods[axis] : n,
    );
  const given = pieces.flatMap(({ given: cells }, piece) => (cells ? [{ piece, cells }] : []));

  let { optimum } = game;
  let challenge = 0;
  let history = [[]]; // the player's moves after each change
  let shelved = {}; // the history of each challenge that the player has left
  let opened = []; // the cells that the player leaves uncovered
  let poses = pieces.map(() => 0); // how each piece lies in the tray
  let held = null; // the piece in hand
  let pointed = -1; // the cell under the pointer
  let hinted = null; // the move that the last hint suggested
  let answer = ""; // to the last question, such as "Can it be finished?"
  let job = null; // the search that is running
  let isFromTray = false; // whether the current drag began in the tray

  const clues = () => data.challenges[challenge]?.[1] ?? [];
  const moveOf = (patch) => ({
    piece: pieces.findIndex(({ name }) => name === labelOf(patch)),
    cells: cellsOf(patch),
  });
  const isOpen = (cell) => game.open.includes(cell) || opened.includes(cell);
  const nameAt = (cell) => byCell.get(cell).label || cellName(cell);
  const played = () => history.at(-1);
  const keyOf = ({ piece, cells }) => `${[piece, ...[...cells].sort()]}`;

  // What lies on each cell, and how often each piece is used, if these are the player's moves.
  function position(moves = played()) {
    const laid = [...given, ...clues().map(moveOf), ...moves];
    const owner = new Map(laid.flatMap((move) => move.cells.map((cell) => [cell, move])));
    const used = pieces.map(() => 0);
    for (const { piece } of laid) used[piece]++;
    return {
      laid,
      owner,
      used,
      worth: laid.reduce((sum, { piece }) => sum + pieces[piece].worth, 0),
    };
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

  // Returns why the move is illegal in the position, or "" if it is legal.
  function objection(move, { owner }) {
    const { name, paint, onRim, shuns } = pieces[move.piece];
    const pieceAt = (cell) => pieces[owner.get(cell).piece].name;
    for (const [n, cell] of move.cells.entries()) {
      if (cell === undefined)
        return `${name} would stick out of the board at cell ${nameAt(lastOnBoard(move, n))}.`;
      if (isOpen(cell)) return `${name} would cover cell ${nameAt(cell)}, which stays uncovered.`;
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

  // The numbers of the spots, from the middle of them all outwards.
  function fromMiddle(spots) {
    const centres = spots.map(centreOf);
    const middle = [0, 1].map(
      (axis) => centres.reduce((sum, centre) => sum + centre[axis], 0) / spots.length,
    );
    const away = centres.map(([x, y]) => Math.round(Math.hypot(x - middle[0], y - middle[1])));
    return [...spots.keys()].sort((a, b) => away[a] - away[b]);
  }

  // Returns the move that puts the middle of the piece in hand on the cell. If that is illegal, it
  // tries the piece's other cells, from the middle outwards.
  function aimAt(cell) {
    const pose = poses[held];
    const now = position();
    if (hinted?.piece === held && hinted.pose === pose && hinted.cells.includes(cell))
      return hinted;
    const moves = fromMiddle(pieces[held].poses[pose].cells)
      .map((n) => moveAt(held, pose, n, byCell.get(cell).at))
      .filter(Boolean);
    return moves.find((move) => !objection(move, now)) ?? moves[0];
  }

  // Records the new moves, if any, and drops the hint and the search for the old position.
  function change(moves) {
    if (moves) history = [...history, moves];
    hinted = null;
    answer = "";
    job = null;
  }

  function lay(move, others) {
    const complaint = objection(move, position(others));
    if (!complaint) change([...others, move]);
    return complaint;
  }

  function drop(cell) {
    const move = aimAt(cell);
    return move
      ? lay(move, played())
      : `${pieces[held].name} points the wrong way for cell ${nameAt(cell)}.`;
  }

  function hold(piece) {
    held = piece;
    if (!job) answer = "";
  }

  function turn(how) {
    if (held === null) return "Pick a piece first.";
    const next = pieces[held].poses[poses[held]][how];
    if (next === undefined)
      return `${pieces[held].name} may not be ${how === "turn" ? "turned" : "flipped"}.`;
    poses[held] = next;
    hinted = null;
    hold(held);
    return "";
  }

  function holdNext(way) {
    const { used } = position();
    const left = [...pieces.keys()].filter((piece) => isLeft(piece, used));
    const current = held === null ? Math.min(-way, 0) : left.indexOf(held);
    hold(left.at((current + way) % left.length) ?? null);
    return "";
  }

  // Returns a spot's corners. They are whole numbers, so that neighbours share theirs exactly.
  function cornersOf([row, column]) {
    return game.outlines[Math.abs(row + column) % 2].map(([x, y]) => [column + x, 3 * row + y]);
  }
  const scaled = (corner) => corner.map((n, axis) => n * game.scale[axis]);
  function centreOf(spot) {
    const corners = cornersOf(spot).map(scaled);
    return [0, 1].map(
      (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
    );
  }
  const origin = centreOf(board[0].at).map((n, axis) => data.cells[board[0].number][2][axis] - n);

  // Draws a piece. `place` says where each spot is drawn. The outline stays open where the piece
  // wraps round the board.
  function drawPiece(parent, piece, spots, place, style) {
    const { name, fill, isDark, paint } = pieces[piece];
    const group = add(parent, "g", { class: `piece ${style}`, transform: `translate(${origin})` });
    const edgesOf = (spot) => cornersOf(spot).map((corner, n, all) => [corner, all.at(n - 1)]);
    const edges = new Set(spots.flatMap(edgesOf).map(String));
    const border = spots.flatMap((spot) =>
      edgesOf(place(spot)).filter((_, n) => !edges.has(`${edgesOf(spot)[n].reverse()}`)),
    );
    const line = (corners) => `M${corners.map(scaled).join(" ")}`;
    add(group, "path", {
      d: spots.map((spot) => `${line(cornersOf(place(spot)))}Z`).join(""),
      fill,
    });
    add(group, "path", {
      d: border.map(line).join(""),
      fill: "none",
      stroke: style === "last" ? "#e6007e" : "#1c1c22",
      "stroke-width": 1.6,
    });
    const middle = fromMiddle(spots)[0];
    spots.forEach((spot, n) => {
      const [x, y] = centreOf(place(spot));
      const aside = n === middle ? 7 : 0; // a dot makes way for the name
      const size = Math.min(11, 30 / name.length);
      if (n === middle)
        add(
          group,
          "text",
          { x, y: y + size * 0.36, fill: isDark ? "#fff" : "#1c1c22" },
          name,
        ).style.fontSize = `${size}px`;
      if (paint[n] === null) return;
      add(group, "circle", {
        cx: x + aside,
        cy: y + aside,
        r: 4.4,
        fill: "#fff",
        stroke: game.paints[paint[n]],
        "stroke-width": 2,
      });
      add(
        group,
        "text",
        { x: x + aside, y: y + aside + 2, class: "dot", fill: "#1c1c22" },
        paint[n],
      );
    });
    return group;
  }

  function drawGhost(move, now) {
    byId("board").querySelector(".ghost")?.remove();
    if (move)
      drawPiece(
        byId("board"),
        move.piece,
        move.spots,
        wrap,
        objection(move, now) ? "ghost refused" : "ghost",
      );
  }
  const ghostAt = (cell) =>
    held !== null && byCell.has(cell) && !position().owner.has(cell) ? aimAt(cell) : null;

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
    const boxes = shapes.map(
      (spots) =>
        spots &&
        [0, 1].map((axis) => {
          const along = spots
            .flatMap(cornersOf)
            .map((corner) => scaled(corner)[axis] + origin[axis]);
          return [Math.min(...along), Math.max(...along)];
        }),
    );
    // All are drawn to one scale, however they are turned.
    const side =
      Math.max(48, ...boxes.flatMap((box) => box?.map(([low, high]) => high - low) ?? [])) + 4;
    pieces.forEach(({ name, high, given }, piece) => {
      if (given || high === 0) return;
      const copies = copiesLeft(pieces[piece], used[piece]);
      const pick = () => {
        hold(piece);
        update({});
      };
      const button = addButton(byId("tray"), `piece ${piece}`, "", pick, {
        "aria-pressed": piece === held,
        "aria-label": `piece ${name}${copies}`,
      });
      const corner = boxes[piece].map(([from, to]) => (from + to - side) / 2);
      drawPiece(
        add(button, "svg", { viewBox: `${corner.join(" ")} ${side} ${side}` }),
        piece,
        shapes[piece],
        (spot) => spot,
        "",
      );
      button.append(name + copies);
      button.disabled = !isLeft(piece, used);
      button.onpointerdown = () => {
        if (button.disabled) return;
        hold(piece);
        isFromTray = true;
      };
    });
  }

  // Returns the prompt to choose the cells that stay uncovered, such as those of a date.
  function toOpen() {
    const cells = plural(game.toOpen - opened.length, opened.length ? "more cell" : "cell");
    return `Click ${cells} to leave uncovered, with no piece in hand.`;
  }

  function toggleOpen(cell) {
    if (!opened.includes(cell) && (opened.length === game.toOpen || !byCell.get(cell).label))
      return "Pick a piece first.";
    opened = opened.includes(cell) ? opened.filter((other) => other !== cell) : [...opened, cell];
    history = [played()]; // an earlier position may cover the cell
    change();
    return "";
  }

  // Returns the status line for the position.
  function verdict({ owner, used, worth }) {
    const isFull = board.every(
      ({ number, isSpare }) => isSpare || owner.has(number) || isOpen(number),
    );
    const owed = pieces.filter(({ low }, piece) => used[piece] < low).map(({ name }) => name);
    const target = optimum === null ? "" : ` of ${optimum}`;
    const score = game.maximise ? `${plural(worth, game.maximise.slice(0, -1))}${target}. ` : "";
    if (isFull && !owed.length && (!game.maximise || worth === optimum)) return `${score}Solved!`;
    if (opened.length < game.toOpen && held === null) return toOpen();
    if (board.every(({ number }) => owner.has(number) || isOpen(number))) {
      const fault = owed.length ? `${owed.join(", ")} must be used too` : "that is not the most";
      return `${score}The board is full, but ${fault}.`;
    }
    return score + (held === null ? "Pick a piece." : `Put ${pieces[held].name} on the board.`);
  }

  // Every legal move, once, by its key.
  function legalMoves(now) {
    const moves = new Map();
    for (const piece of [...pieces.keys()].filter((piece) => isLeft(piece, now.used)))
      for (const pose of pieces[piece].poses.keys())
        for (const { at } of board) {
          const move = moveAt(piece, pose, 0, at);
          if (move && !moves.has(keyOf(move)) && !objection(move, now))
            moves.set(keyOf(move), { ...move, beside: besideOf(move) });
        }
    return moves;
  }

  // If the gallery has every solution, looking there is far quicker than a search.
  function* lookUp(moves) {
    const patches = new Map(
      laidBy([...data.steps.keys()]).map((patch) => [keyOf(moveOf(patch)), patch]),
    );
    const pinned = played().map((move) => patches.get(keyOf(move)));
    const views = pinned.includes(undefined) ? [] : matching(pinned);
    const first = views.length
      ? laidBy(stepsOf(views[0]))
          .map((patch) => moves.get(keyOf(moveOf(patch))))
          .filter(Boolean)
      : null;
    yield { ways: views.length, first, isDone: true };
  }

  // Returns the answer to show after a search. For a hint, it also picks the suggested piece up.
  function report({ ways, first, isDone }, wantsHint) {
    if (wantsHint && first?.length) {
      [hinted] = first;
      held = hinted.piece;
      poses[held] = hinted.pose;
      const names = hinted.cells
        .map(nameAt)
        .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      return `Try ${pieces[held].name} on the marked cells: ${names.join(" ")}.`;
    }
    if (wantsHint && first) return "It is solved as it stands.";
    if (isDone)
      return ways
        ? `It can be finished in ${plural(ways, "way")}.`
        : "It cannot be finished from here.";
    const stopped = `stopped after ${secondsToSearch} seconds.`;
    return ways
      ? `It can be finished in at least ${plural(ways, "way")}; the count ${stopped}`
      : `No way to finish was found, and none is ruled out: the search ${stopped}`;
  }

  const freeIn = ({ owner }) => board.filter(({ number }) => !owner.has(number) && !isOpen(number));

  // Finds the optimum, by trying ever lower targets on the starting position until one is reached.
  function* findOptimum() {
    const start = position([]);
    const moves = legalMoves(start);
    const free = freeIn(start);
    const supply = pieces.reduce((sum, { high, worth }) => sum + (high ?? Infinity) * worth, 0);
    for (let lack = Math.min(free.length, supply); lack >= 0; lack--)
      for (const { first } of countCovers(free, moves.values(), pieces, start.used, lack)) {
        if (first) return (optimum = start.worth + lack);
        yield { ways: 0 };
      }
  }

  // Yields the progress of counting the ways to finish, in the form that covers.js describes.
  function* waysToFinish(now) {
    // A piece that was placed in advance may break a rule itself.
    const without = (move) => ({
      owner: new Map([...now.owner].filter(([, other]) => other !== move)),
    });
    if (given.some((move) => objection(move, without(move)))) yield { ways: 0, isDone: true };
    if (game.maximise && optimum === null) yield* findOptimum();
    const isListed = data.hasAll && !game.toOpen && allImages <= maxImagesToLookUp;
    const moves = legalMoves(now);
    yield* isListed
      ? lookUp(moves)
      : countCovers(freeIn(now), moves.values(), pieces, now.used, (optimum ?? 0) - now.worth);
  }

  // Starts the search for a count or a hint. It runs in slices, so that the page stays responsive.
  function ask(wantsHint) {
    if (opened.length < game.toOpen) {
      hold(null);
      return toOpen();
    }
    const search = waysToFinish(position());
    const end = Date.now() + 1000 * secondsToSearch;
    const goOn = () => {
      if (job !== search) return;
      const found = search.next().value;
      if (!found.isDone && !(wantsHint && found.first) && Date.now() < end) return setTimeout(goOn);
      answer = report(found, wantsHint);
      job = null;
      update({});
    };
    answer = "Searching…";
    job = search;
    setTimeout(goOn);
    return "";
  }

  function putDown() {
    hold(null);
    return "";
  }

  // Each is a key, the text of its button if it has one, and a function that returns a complaint.
  const actions = [
    ["r", "Turn", () => turn("turn")],
    ["f", "Flip", () => turn("flip")],
    ["c", "Can it be finished?", () => ask(false)],
    ["h", "Hint", () => ask(true)],
    ["n", "", () => holdNext(1)],
    ["b", "", () => holdNext(-1)],
    ["Escape", "", putDown],
  ];

  // For a drag of a laid piece from one cell to another, returns its new move and the other moves.
  function shifted(from, to) {
    const move = played().find(({ cells }) => cells.includes(from));
    if (!move) return [];
    return [
      byCell.has(to) && moveAt(move.piece, move.pose, move.cells.indexOf(from), byCell.get(to).at),
      played().filter((other) => other !== move),
    ];
  }

  function takeChallenge(number) {
    shelved[challenge] = history;
    challenge = number;
    history = shelved[number] ?? [[]];
    change();
    update({});
  }

  // A drag from the tray has picked its piece, wherever it ends.
  function endDrag() {
    if (!isFromTray) return;
    isFromTray = false;
    update({ complaint: state.complaint });
  }

  for (const [caption] of data.challenges) add(byId("challenge"), "option", {}, caption);
  byId("challenge").hidden = !data.challenges.length;
  byId("challenge").onchange = ({ target }) => takeChallenge(target.selectedIndex);
  byId("board").oncontextmenu = (event) => {
    if (state.tab !== "play" || held === null) return;
    event.preventDefault();
    update({ complaint: turn("turn") });
  };
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => setTimeout(endDrag));

  return {
    rules: game.rules,
    save: () => [challenge, history.slice(-100), poses, held, opened],
    load(saved) {
      [challenge, history, poses, held, opened] = saved;
      byId("challenge").selectedIndex = challenge;
    },
    laid: clues,
    keep(end) {
      if (end < 0 && history.length > 1) history = history.slice(0, -1);
      change(end === 0 && played().length ? [] : null);
    },
    show() {
      const now = position();
      if (held !== null && !isLeft(held, now.used)) held = null;
      for (const cell of [...game.open, ...opened])
        add(byId("board"), "circle", {
          cx: data.cells[cell][2][0],
          cy: data.cells[cell][2][1],
          r: 10.5,
          class: "open",
        });
      for (const move of played())
        drawPiece(
          byId("board"),
          move.piece,
          move.spots,
          wrap,
          move === played().at(-1) ? "last" : "",
        );
      for (const cell of hinted?.cells ?? [])
        add(byId("board"), "path", { d: data.cells[cell][1], class: "hinted" });
      drawGhost(ghostAt(pointed), now);
      for (const [key, text, act] of actions)
        if (text)
          addButton(byId("hand-actions"), `action ${key}`, text, () =>
            update({ complaint: act() }),
          );
      showTray(now);
      const help =
        "Pick a piece and then a cell, or drag it there. " +
        "Click a piece on the board to take it up, or drag it off. " +
        "Keys: N and B pick, R turns, F flips, arrows aim, Enter drops, U undoes, " +
        "C checks, H hints.";
      return [answer || verdict(now), help];
    },
    hover(cell, pressed) {
      const [moved, others] = pressed === cell ? [] : shifted(pressed, cell);
      if (!others) pointed = cell;
      drawGhost(others ? moved : ghostAt(cell), position(others));
    },
    click(cell) {
      if (game.open.includes(cell)) return `Cell ${nameAt(cell)} stays uncovered.`;
      const lying = position().owner.get(cell);
      if (!lying) return held === null || opened.includes(cell) ? toggleOpen(cell) : drop(cell);
      if (!lying.spots)
        return (
          `${pieces[lying.piece].name} at cell ${nameAt(cell)} ` +
          "belongs to the challenge, and stays."
        );
      change(played().filter((move) => move !== lying));
      held = lying.piece;
      poses[held] = lying.pose;
      return "";
    },
    drag(from, to) {
      const [moved, others] = shifted(from, to);
      if (moved) return lay(moved, others);
      if (others) {
        if (byCell.has(to)) return `It points the wrong way for cell ${nameAt(to)}.`;
        change(others); // the piece was dragged off the board
        return "";
      }
      if (held !== null && byCell.has(to) && (from >= 0 || isFromTray)) return drop(to);
    },
    key: (key) => actions.find(([shortcut]) => shortcut === key)?.[2]() ?? null,
  };
}
