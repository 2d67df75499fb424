// Answers the questions "Can it be finished?" and "Hint" for a flat packing. `rules` has functions
// of packing.js, which defines the terms.
function makeHints(game, rules) {
  const { pieces, board } = game;
  const { given, layoutOf, moveAt, moveOf, objection, besideOf, nameAt } = rules;
  const secondsToSearch = 10; // about as long as a player will wait for a hint
  const maxImagesToLookUp = 2e6; // going through more of the gallery would freeze the page
  const keyOf = ({ piece, cells }) => `${[piece, ...[...cells].sort()]}`;
  let { optimum } = game;
  // The last question: its `answer`, the `move` of a hint, and what it was asked of.
  let question = {};

  // Every legal move, once, by its key.
  function legalMoves(now) {
    const moves = new Map();
    for (const piece of [...pieces.keys()].filter((piece) => rules.isLeft(piece, now.used)))
      for (const pose of pieces[piece].poses.keys())
        for (const { at } of board) {
          const move = moveAt(piece, pose, 0, at);
          if (move && !moves.has(keyOf(move)) && !objection(move, now))
            moves.set(keyOf(move), { ...move, beside: besideOf(move) });
        }
    return moves;
  }

  // If the gallery has every solution, looking there is far quicker than a search.
  function* lookUp(now, moves) {
    const patches = new Map(
      laidBy([...data.steps.keys()]).map((patch) => [keyOf(moveOf(patch)), patch]),
    );
    const pinned = now.moves.map((move) => patches.get(keyOf(move)));
    const views = pinned.includes(undefined) ? [] : matching(pinned);
    const first = views.length
      ? laidBy(stepsOf(views[0]))
          .map((patch) => moves.get(keyOf(moveOf(patch))))
          .filter(Boolean)
      : null;
    yield { ways: views.length, first, isDone: true };
  }

  // Returns the answer to show after a search.
  function report({ ways, first, isDone }, wantsHint) {
    if (wantsHint && first?.length) {
      const names = first[0].cells
        .map(nameAt)
        .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      return `Try ${pieces[first[0].piece].name} on the marked cells: ${names.join(" ")}.`;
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

  const freeIn = ({ owner, open }) =>
    board.filter(({ number }) => !owner.has(number) && !open.includes(number));

  // Finds the optimum, by trying ever lower targets on the starting position until one is reached.
  function* findOptimum(position) {
    const start = layoutOf({ ...position, moves: [] });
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
  function* waysToFinish(position) {
    const now = layoutOf(position);
    // A piece that was placed in advance may break a rule itself.
    const without = (move) => ({
      ...now,
      owner: new Map([...now.owner].filter(([, other]) => other !== move)),
    });
    if (given.some((move) => objection(move, without(move)))) yield { ways: 0, isDone: true };
    if (game.maximise && optimum === null) yield* findOptimum(position);
    const isListed = data.hasAll && !game.toOpen && allImages <= maxImagesToLookUp;
    const moves = legalMoves(now);
    yield* isListed
      ? lookUp(now, moves)
      : countCovers(freeIn(now), moves.values(), pieces, now.used, (optimum ?? 0) - now.worth);
  }

  // Returns the last question, unless the history has moved on since. An answer also goes once the
  // player picks up another piece.
  function current() {
    const isOverruled = question.isAnswered && question.held !== playing.held();
    if (question.history !== playing.history() || isOverruled) question = {};
    return question;
  }

  // Starts the search for a count or a hint. It runs in slices, so that the page stays responsive.
  function ask(wantsHint) {
    const asked = (question = { history: playing.history(), answer: "Searching…" });
    const search = waysToFinish(playing.position());
    const end = Date.now() + 1000 * secondsToSearch;
    const goOn = () => {
      if (current() !== asked) return;
      const found = search.next().value;
      if (!found.isDone && !(wantsHint && found.first) && Date.now() < end) return setTimeout(goOn);
      const move = wantsHint ? found.first?.[0] : undefined;
      const held = move ? { piece: move.piece, pose: move.pose } : playing.held();
      Object.assign(asked, { answer: report(found, wantsHint), isAnswered: true, move, held });
      playing.hold(held);
    };
    setTimeout(goOn);
    update({});
  }

  return { ask, current, optimum: () => optimum };
}
