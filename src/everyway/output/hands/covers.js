// Counts the ways to finish a packing: fill the first free cell, and remember what lies beneath each
// state. It yields now and then, so that the page stays alive, and last with `isDone`.
//
// `free` are the cells in the order of filling. A move has its `piece`, its `cells`, and the cells
// `beside` it. `used` has the copies of each piece so far, and `lack` is the worth that is still needed.
function* countCovers(free, moves, pieces, used, lack) {
  const [stepsAYield, mostRemembered] = [20000, 5e7]; // the second is in characters
  const rank = new Map(free.map(({ number }, at) => [number, at]));
  const ranks = (cells) => cells.filter((cell) => rank.has(cell)).map((cell) => rank.get(cell));
  const bit = (n) => 1n << BigInt(n);
  const field = (n) => bit(free.length + n * free.length.toString(2).length);
  // A state is one number: a bit for each cell, then a count of each piece and of the worth, if they matter.
  const options = free.map(() => []);
  for (const move of moves) {
    const [cells, { low, high, worth }] = [ranks(move.cells), pieces[move.piece]];
    const counts = (low || high !== null ? field(move.piece) : 0n) + (lack > 0 ? BigInt(worth) * field(pieces.length) : 0n);
    const code = cells.reduce((sum, at) => sum + bit(at), counts);
    options[Math.min(...cells)].push({ move, piece: move.piece, cells, beside: ranks(move.beside), code, worth });
  }
  const spare = pieces.length; // stands for a cell that stays empty
  free.forEach(({ isSpare }, at) => isSpare && options[at].push({ piece: spare, cells: [at], beside: [], code: bit(at), worth: 0 }));
  const lows = [...pieces.map(({ low }) => low), 0];
  const highs = [...pieces.map(({ high }) => high ?? Infinity), Infinity];
  const counts = [...used, 0];
  const cellsAWorth = Math.min(...pieces.map(({ paint, worth }) => paint.length / worth));
  // If some pieces may not touch, the future depends on more than the state.
  const known = pieces.some(({ shuns }) => shuns.length) ? null : new Map();
  const owner = new Int32Array(free.length).fill(-1);
  const fits = ({ piece, cells, beside }) =>
    counts[piece] < highs[piece] && cells.every((at) => owner[at] < 0) && (known || !beside.some((at) => pieces[piece].shuns.includes(owner[at])));

  let [first, room] = [null, mostRemembered];
  const stack = [];
  // Returns the ways to finish from here; or null, if it has put the node on the stack to find out.
  function enter(at, code, left, owed, lack) {
    if (owed > left || lack * cellsAWorth > left) return 0n;
    if (!left) return (first ??= stack.map(({ taken }) => taken.move).filter(Boolean)), 1n;
    while (owner[at] >= 0) at++;
    const [key, untried] = [known && code.toString(32), options[at].filter(fits)];
    if (!untried.length || known?.has(key)) return known?.get(key) ?? 0n;
    stack.push({ at, code, left, owed, lack, key, untried: untried.reverse(), taken: null, ways: 0n });
    return null;
  }

  const owed = pieces.reduce((sum, { low, paint }, n) => sum + Math.max(low - used[n], 0) * paint.length, 0);
  let ways = enter(0, 0n, free.length, owed, lack);
  for (let steps = 1; stack.length; steps++) {
    const node = stack.at(-1);
    if (node.taken) {
      node.ways += ways;
      counts[node.taken.piece]--;
      for (const at of node.taken.cells) owner[at] = -1;
    }
    if (steps % stepsAYield === 0) yield { ways: stack.reduce((sum, own) => sum + own.ways, 0n), first };
    if ((node.taken = node.untried.pop())) {
      const { piece, cells, code, worth } = node.taken;
      const paid = counts[piece]++ < lows[piece] ? cells.length : 0;
      for (const at of cells) owner[at] = piece;
      ways = enter(node.at, node.code + code, node.left - cells.length, node.owed - paid, node.lack - worth);
    } else {
      ways = stack.pop().ways;
      if (known && (room -= node.key.length + 20) > 0) known.set(node.key, ways);
    }
  }
  yield { ways, first, isDone: true };
}
