// The tab Filter, which narrows the gallery to the views that have some pinned patches. page.js
// defines the terms.

// Returns a function that gives, for a view, the patch that lies on this cell in the end.
function finalPatchOn(cell) {
  const topOf = (patches) => patches.findLast((patch) => cellsOf(patch).includes(cell));
  const tops = data.steps.map(([, patches]) => topOf(patches));
  const bare = topOf(data.board);
  // A page may have millions of views, so the symmetries are applied to this table, not to each.
  const topsUnder = data.motions.map((motion) => tops.map((_, step) => tops[motion[step]]));
  return (view) => {
    const image = data.images[indexOf(view)]?.[imageOf(view)] ?? imageOf(view);
    const isListed = Array.isArray(image);
    const steps = isListed ? image : data.solutions[indexOf(view)];
    const table = image && !isListed ? topsUnder[image] : tops;
    return table[steps.findLast((step) => table[step] !== undefined)] ?? bare;
  };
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

const pinnedPatches = () => state.pins.now;
const matchesOf = (pinned) => (pinned.length ? matching(pinned) : listed);

// Takes on a new history of pins. The player keeps its place if its solution still matches.
function setPins(pins) {
  if (pins === state.pins) return update({ cell: null, kind: null });
  const matches = matchesOf(pins.now);
  const changes = { pins, matches, cell: null, kind: null };
  if (pins.now.length && !matches.includes(state.solution)) {
    const index = indexOf(state.solution);
    const solution = matches.find((view) => indexOf(view) === index) ?? matches[0] ?? 0;
    Object.assign(changes, { solution, step: solvedAt(solution) });
  }
  update(changes);
  if (isGalleryBeside()) scrollTo(0, 0); // The first matches and their number come into sight.
  drawGallery(true);
}
const filter = (pinned) => setPins(recorded(state.pins, pinned));

// Removes the patch that is pinned on the cell, or else offers what could lie there.
function clickInFilter(cell) {
  const kept = pinnedPatches().filter((patch) => !cellsOf(patch).includes(cell));
  if (kept.length < pinnedPatches().length) filter(kept);
  else update({ cell, kind: null });
}

// Fills in the tab, and returns its status line and its help text.
function showFilter() {
  showBoard(pinnedPatches());
  if (state.cell !== null) offerChoices();
  const incomplete = data.imagesLeftOut
    ? `Incomplete: ${data.imagesLeftOut} solutions are matched only as drawn. `
    : "";
  const ways = pinnedPatches().length
    ? `${state.matches.length.toLocaleString("en")} of ${plural(allImages, "way")} match. `
    : "";
  const next =
    state.cell === null
      ? "Click a cell to see what can go there."
      : "Click a choice to put it in place.";
  return [
    ways + next,
    `${incomplete}The gallery keeps every image of a solution that has all that you place. ` +
      "Click a placed piece to remove it.",
  ];
}

// A cell may have a thousand choices, so each is drawn only when it is about to be seen.
const choicesInSight = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
      choicesInSight.unobserve(target);
      const patch = Number(target.dataset.patch);
      if (solid) solid.addChoice(target, pinnedPatches(), patch);
      else paint(add(target, "svg"), [...pinnedPatches(), patch]);
    }
  },
  { rootMargin: "200px" },
);

// Offers what can lie on the chosen cell: piece by piece, and for each the commonest place first.
function offerChoices() {
  const counts = new Map();
  const views = pinnedPatches().length ? state.matches : matching([]);
  for (const patch of views.map(finalPatchOn(state.cell)))
    if (patch !== undefined) counts.set(patch, (counts.get(patch) ?? 0) + 1);
  const byKind = Map.groupBy(counts, ([patch]) => labelOf(patch) || "empty");
  const kinds = [...byKind.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const isLong = counts.size > kinds.length && kinds.length > 1;
  choicesInSight.disconnect();
  byId("choices").style.setProperty("--aspect", solid ? "13 / 12" : `${width} / ${height}`);
  for (const kind of kinds) {
    const choices = byKind.get(kind).sort((a, b) => b[1] - a[1]);
    const narrow = () => update({ kind: kind === state.kind ? null : kind });
    if (isLong)
      addButton(byId("kinds"), `kind ${kind}`, kind, narrow, {
        "aria-pressed": kind === state.kind,
      });
    if (state.kind !== null && kind !== state.kind) continue;
    const solutions = choices.reduce((sum, [, count]) => sum + count, 0);
    const heading = `${kind}: ${plural(choices.length, "place")}, ${plural(solutions, "solution")}`;
    if (isLong) add(byId("choices"), "h2", {}, heading);
    for (const [patch, count] of choices) {
      const pin = () => filter([...pinnedPatches(), patch]);
      const button = addButton(byId("choices"), `choice ${patch}`, `${kind}: ${count}`, pin);
      choicesInSight.observe(add(button, "span", { "data-patch": patch }));
    }
  }
}

// Returns the sentence that states the filter on paper.
function filterInWords() {
  const pins = pinnedPatches().map(
    (patch) => `${labelOf(patch) || "nothing"} on ${cellsOf(patch).map(cellName).join(" ")}`,
  );
  return `Only the ${state.matches.length} of ${plural(allImages, "way")} with ${pins.join("; ")}.`;
}
