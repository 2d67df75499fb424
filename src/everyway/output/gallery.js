// Draws the page's gallery of solutions, on the screen and on paper, and runs its filter. page.js
// defines the terms.

// Returns the number of the first move in which two plays differ. Shortest plays mostly end in the
// same position, so a tile shows that move instead.
function forkOf(view, neighbour) {
  const other = stepsOf(neighbour);
  return stepsOf(view).findIndex((step, n) => step !== other[n]) + 1 || undefined;
}

// Draws the view in this slot of the gallery, with its caption.
function drawTile(tile, slot) {
  const view = state.matches[slot];
  const fork = data.plays
    ? forkOf(view, state.matches[slot - 1] ?? state.matches[1] ?? view)
    : undefined;
  const remarks = [
    fork && `move ${fork}`,
    symmetric.has(indexOf(view)) && "symmetric",
    playOf(view).remark,
  ];
  tile.textContent = [nameOf(view), ...remarks.filter(Boolean)].join(" • ");
  paint(add(tile, "svg"), laidBy(stepsOf(view).slice(0, fork)));
}

// In pixels. A tile is smaller than the board, within bounds that keep it legible.
const tileWidth = Math.min(Math.max(width * 0.75, 120), 330);

// Returns the gallery's columns, the size of a tile, and how far the gallery is scrolled.
function layout() {
  const columns = Math.max(1, Math.floor(byId("gallery").clientWidth / tileWidth));
  const wide = byId("gallery").clientWidth / columns;
  return {
    columns,
    wide,
    tall: ((wide - 16) * height) / width + 34,
    top: -byId("gallery").getBoundingClientRect().top,
  };
}

// Only the tiles that are in view exist, so a large gallery is as fast as a small one. They are
// kept in order in the document, because the Tab key follows that.
const tiles = new Map();
function drawGallery(afresh) {
  const gallery = byId("gallery");
  if (afresh) {
    gallery.replaceChildren();
    tiles.clear();
  }
  byId("count").textContent =
    `${state.matches.length} of ${state.pinned.length ? allImages : listed.length} shown`;
  if (!gallery.clientWidth) return;
  const { columns, wide, tall, top } = layout();
  gallery.style.height = `${Math.ceil(state.matches.length / columns) * tall}px`;
  const first = Math.max(0, Math.floor(top / tall) - 1) * columns;
  const last = Math.min(
    state.matches.length,
    (Math.max(Math.ceil((top + innerHeight) / tall), 0) + 1) * columns,
  );
  for (const [slot, tile] of tiles) {
    if (slot >= first && slot < last) continue;
    tile.remove();
    tiles.delete(slot);
  }
  for (let slot = last - 1; slot >= first; slot--) {
    const view = state.matches[slot];
    if (!tiles.has(slot)) {
      const onclick = () => {
        select(view);
        byId("panel").scrollIntoView({ block: "nearest" });
      };
      const tile = addButton(gallery, `tile ${slot}`, "", onclick, { class: "tile" });
      gallery.insertBefore(tile, tiles.get(slot + 1) ?? null);
      const [left, down] = [(slot % columns) * wide, Math.floor(slot / columns) * tall];
      tile.style.cssText = `left:${left}px;top:${down}px;width:${wide - 6}px;height:${tall - 6}px`;
      drawTile(tile, slot);
      tiles.set(slot, tile);
    }
    tiles.get(slot).setAttribute("aria-pressed", view === state.solution);
  }
}

// Scrolls to the view's tile, if the player stays in sight meanwhile.
function reveal(view) {
  const slot = state.matches.indexOf(view);
  const { columns, tall, top } = layout();
  const down = Math.floor(slot / columns) * tall - top;
  const isBeside = getComputedStyle(byId("panel")).position === "sticky";
  if (slot >= 0 && isBeside && (down + tall < 0 || down > innerHeight))
    scrollBy(0, down - innerHeight / 3);
}

// On paper every tile is there, up to a number that a browser can still lay out.
const mostPrinted = 5000;
function drawForPrint() {
  const printed = byId("printed");
  for (const answers of document.querySelectorAll("#sheets details")) answers.open = true;
  printed.replaceChildren();
  printed.style.setProperty("--wide", `${100 / Math.floor(720 / tileWidth)}%`);
  if (state.matches.length > mostPrinted)
    add(printed, "p", {}, `Only the first ${mostPrinted} are printed.`);
  state.matches
    .slice(0, mostPrinted)
    .forEach((_, slot) => drawTile(add(printed, "figure"), slot));
}

// Returns a function that gives, for a view, the patch that lies on this cell in the end.
function finalPatchOn(cell) {
  const topOf = (patches) => patches.findLast((patch) => cellsOf(patch).includes(cell));
  const tops = data.steps.map(([, patches]) => topOf(patches));
  const bare = topOf(data.board);
  return (view) => tops[stepsOf(view).findLast((step) => tops[step] !== undefined)] ?? bare;
}

// Returns every view that has all the pinned patches.
function matching(pinned) {
  const views = [];
  data.orbits.forEach((orbit, index) => {
    for (let k = 0; k < orbit; k++) views.push(listed[index] + k);
  });
  return pinned.reduce((kept, patch) => {
    const patchIn = finalPatchOn(cellsOf(patch)[0]);
    return kept.filter((view) => patchIn(view) === patch);
  }, views);
}

// Narrows the gallery to the views with these patches, and keeps the player on a matching one.
function filter(pinned) {
  const matches = pinned.length ? matching(pinned) : listed;
  const index = indexOf(state.solution);
  const kept = matches.includes(state.solution);
  const solution = kept
    ? state.solution
    : (matches.find((view) => indexOf(view) === index) ?? matches[0] ?? 0);
  update({ pinned, matches, cell: null, kind: null, solution, step: solvedAt(solution) });
  drawGallery(true);
}

// Offers what can lie on the chosen cell: piece by piece, and for each the commonest place first.
function offerChoices() {
  const counts = new Map();
  for (const patch of (state.pinned.length ? state.matches : matching([])).map(
    finalPatchOn(state.cell),
  ))
    if (patch !== undefined) counts.set(patch, (counts.get(patch) ?? 0) + 1);
  const kindOf = (patch) => labelOf(patch) || "empty";
  const kinds = [...new Set([...counts.keys()].map(kindOf))].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const isLong = counts.size > kinds.length && kinds.length > 1;
  kinds.forEach((kind, number) => {
    const choices = [...counts]
      .filter(([patch]) => kindOf(patch) === kind)
      .sort((a, b) => b[1] - a[1]);
    const narrow = () => update({ kind: kind === state.kind ? null : kind });
    if (isLong)
      addButton(byId("kinds"), `kind ${number}`, kind, narrow, {
        "aria-pressed": kind === state.kind,
      });
    if (state.kind !== null && kind !== state.kind) return;
    const solutions = choices.reduce((sum, [, count]) => sum + count, 0);
    if (isLong)
      add(
        byId("choices"),
        "h2",
        {},
        `${kind}: ${plural(choices.length, "place")}, ${plural(solutions, "solution")}`,
      );
    for (const [patch, count] of choices) {
      const button = addButton(byId("choices"), `choice ${patch}`, `${kind}: ${count}`, () =>
        filter([...state.pinned, patch]),
      );
      paint(add(button, "svg"), [...state.pinned, patch]);
    }
  });
}
