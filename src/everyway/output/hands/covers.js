// Counts the ways to finish a packing, by a depth-first search that fills the first free cell and
// caches the count of each state. It yields the count so far at intervals, so that the page stays
// responsive, and a last time with `isDone`. `first` has the moves of the first way that it found.
//
// `free` are the cells in the order of filling. A move has its `piece`, its `cells`, and the cells
// `beside` it. `used` has the copies of each piece so far. Where something is maximised, each piece
// has a worth, and `lack` is the worth that is still needed.
function* countCovers(free, moves, pieces, used, lack) {
  const stepsPerYield = 20000; // fewer would slow the search, and more would make the page stutter
  const maxCachedCharacters = 5e7; // in the keys of the cache, which bounds its memory
  const rank = new Map(free.map(({ number }, at) => [number, at]));
  const ranks = (cells) => cells.filter((cell) => rank.has(cell)).map((cell) => rank.get(cell));
  const bit = (n) => 1n << BigInt(n);
  // The lowest bit of the nth count in a state.
  const field = (n) => bit(free.length + n * free.length.toString(2).length);
  // A state is one number: a bit for each cell, then a count of each piece and of the worth, where
  // those matter.
  const options = free.map(() => []);
  for (const move of moves) {
    const cells = ranks(move.cells);
    const { low, high, worth } = pieces[move.piece];
    const counts =
      (low || high !== null ? field(move.piece) : 0n) +
      (lack > 0 ? BigInt(worth) * field(pieces.length) : 0n);
    const code = cells.reduce((sum, at) => sum + bit(at), counts);
    options[Math.min(...cells)].push({
      move,
      piece: move.piece,
      cells,
      beside: ranks(move.beside),
      code,
      worth,
    });
  }
  const spare = pieces.length; // stands for a cell that stays empty
  free.forEach(
    ({ isSpare }, at) =>
      isSpare &&
      options[at].push({ piece: spare, cells: [at], beside: [], code: bit(at), worth: 0 }),
  );
  const lows = [...pieces.map(({ low }) => low), 0];
  const highs = [...pieces.map(({ high }) => high ?? Infinity), Infinity];
  const counts = [...used, 0];
  const cellsPerWorth = Math.min(...pieces.map(({ paint, worth }) => paint.length / worth));
  // If some pieces may not touch, the count depends on more than the state, and cannot be cached.
  const cache = pieces.some(({ shuns }) => shuns.length) ? null : new Map();
  const owner = new Int32Array(free.length).fill(-1);
  const fits = ({ piece, cells, beside }) =>
    counts[piece] < highs[piece] &&
    cells.every((at) => owner[at] < 0) &&
    (cache || !beside.some((at) => pieces[piece].shuns.includes(owner[at])));

  let first = null;
  let room = maxCachedCharacters;
  const stack = [];
  // Returns the ways to finish from here, or null if it has put a node on the stack to find out.
  // `left` is the number of free cells, and `owed` the number that required pieces must cover.
  function enter(at, code, left, owed, lack) {
    if (owed > left || lack * cellsPerWorth > left) return 0n;
    if (!left) {
      first ??= stack.map(({ taken }) => taken.move).filter(Boolean);
      return 1n;
    }
    while (owner[at] >= 0) at++;
    const key = cache && code.toString(32);
    const untried = options[at].filter(fits);
    if (!untried.length || cache?.has(key)) return cache?.get(key) ?? 0n;
    stack.push({
      at,
      code,
      left,
      owed,
      lack,
      key,
      untried: untried.reverse(),
      taken: null,
      ways: 0n,
    });
    return null;
  }

  const owed = pieces.reduce(
    (sum, { low, paint }, n) => sum + Math.max(low - used[n], 0) * paint.length,
    0,
  );
  let ways = enter(0, 0n, free.length, owed, lack);
  for (let steps = 1; stack.length; steps++) {
    const node = stack.at(-1);
    if (node.taken) {
      node.ways += ways;
      counts[node.taken.piece]--;
      for (const at of node.taken.cells) owner[at] = -1;
    }
    if (steps % stepsPerYield === 0)
      yield { ways: stack.reduce((sum, entry) => sum + entry.ways, 0n), first };
    node.taken = node.untried.pop();
    if (node.taken) {
      const { piece, cells, code, worth } = node.taken;
      const paid = counts[piece]++ < lows[piece] ? cells.length : 0;
      for (const at of cells) owner[at] = piece;
      ways = enter(
        node.at,
        node.code + code,
        node.left - cells.length,
        node.owed - paid,
        node.lack - worth,
      );
    } else {
      ways = stack.pop().ways;
      if (cache && (room -= node.key.length + 20) > 0) cache.set(node.key, ways);
    }
  }
  yield { ways, first, isDone: true };
}
