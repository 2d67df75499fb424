// The history behind Undo and Redo, for the filter and for every puzzle that can be played. It is
// plain data, so that it survives a reload: the entries before the present one, that, and those
// after.
const mostUndone = 500; // Browsers limit the size of what a page keeps for a reload.
const historyFrom = (first) => ({ past: [], now: first, future: [] });
const areEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function recorded(history, entry) {
  if (areEqual(entry, history.now)) return history;
  return { past: [...history.past, history.now].slice(-mostUndone), now: entry, future: [] };
}

function undone(history) {
  const { past, now, future } = history;
  return past.length
    ? { past: past.slice(0, -1), now: past.at(-1), future: [now, ...future] }
    : history;
}

function redone(history) {
  const { past, now, future } = history;
  return future.length
    ? { past: [...past, now], now: future[0], future: future.slice(1) }
    : history;
}
