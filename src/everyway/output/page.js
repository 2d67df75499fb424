"use strict";
// Runs the web page: its three tabs (player, filter and play by hand), its keys and its history.
// page.py writes the data, and joins this file with the other scripts that the puzzle needs.
//
// The data refers to everything by number:
// - A stamp is [depth, shape, x, y, fill]: one use of an SVG shape.
// - A patch is [label, cells, stamps]: one drawn thing. A piece also has stamps that highlight it.
// - A cell is [name, outline, centre].
// - A step is [caption, patches]: one move. A solution is a list of steps.
// - A view is one symmetric image of a listed solution, as index * mostImages + image.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [width, height] = data.size;
const symmetric = new Set(data.symmetric);
// The hand lets the user play. It is made by `makeHand`, which each family defines in hands/.
// - `rules` is the text of the rules, and `laid()` returns the patches to draw on the board.
// - `show()` draws everything else, and returns the status line and the help text.
// - `click(cell)` makes a move, and returns "" or the reason why the move is refused.
// - `keep(end)` takes moves back, and `save()` and `load(saved)` carry them over a reload.
// - `drag`, `key` and `hover` are optional input, and `annotate` adds to the player's picture.
let hand;
// The stage animates taking an assembly apart, in place of the board. slides.js makes it.
let stage;
const millisecondsPerMove = 600; // in the player; slow enough to follow each move
const mostImages = data.orbits.reduce((a, b) => Math.max(a, b), 1);
const allImages = data.orbits.reduce((a, b) => a + b, 0);
const listed = data.solutions.map((_, index) => index * mostImages);
const indexOf = (view) => Math.floor(view / mostImages);
const imageOf = (view) => view % mostImages;
const nameOf = (view) =>
  `${indexOf(view) + 1}` + (imageOf(view) ? `, image ${imageOf(view) + 1}` : "");

function stepsOf(view) {
  const index = indexOf(view);
  // An image is given either as its steps, or as the symmetry that maps the listed steps to them.
  const image = data.images[index]?.[imageOf(view)] ?? imageOf(view);
  if (Array.isArray(image)) return image;
  const steps = data.solutions[index] ?? [];
  return image ? steps.map((step) => data.motions[image][step]) : steps;
}

// A turned solid needs another order of its steps, and may have none. `makeOrder` works it out.
function playOf(view) {
  const isTurned = data.building && imageOf(view);
  return isTurned
    ? makeOrder(stepsOf(view))
    : { steps: stepsOf(view), remark: data.remarks[indexOf(view)] };
}

const lengthOf = (view) => (stage ? stage.lengthOf(view) : stepsOf(view).length);
const solvedAt = (view) => Math.min(stage?.assembledAt() ?? Infinity, lengthOf(view));

const state = {
  tab: data.solutions.length || !data.game ? "player" : "play",
  matches: listed, // the views in the gallery
  solution: 0, // the view in the player
  step: 0,
  timer: null,
  pinned: [], // patches that the filter requires
  cell: null, // whose choices the filter offers
  kind: null, // the label to which those are narrowed
  cursor: 0, // the cell that the Tab key leads to
  complaint: "",
};

// Appends a new HTML or SVG element to the parent, and returns it.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = ["svg", "g", "use", "path", "circle", "text"].includes(tag);
  const node = document.createElementNS(
    `http://www.w3.org/${inSvg ? "2000/svg" : "1999/xhtml"}`,
    tag,
  );
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Buttons are made anew at each update. The key lets the new one take over the focus.
function addButton(parent, key, text, onclick, attributes = {}) {
  return Object.assign(add(parent, "button", { "data-key": key, ...attributes }, text), {
    onclick,
  });
}

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;
const cellName = (cell) => data.cells[cell][0];
const labelOf = (patch) => data.patches[patch][0];
const cellsOf = (patch) => data.patches[patch][1];
const laidBy = (steps) => steps.flatMap((step) => data.steps[step][1]);

// The patches that later ones do not hide.
function visible(patches) {
  const covered = new Set();
  return [...patches]
    .reverse()
    .filter((patch) => {
      const isEdge = !cellsOf(patch).length;
      const shows = isEdge || cellsOf(patch).some((cell) => !covered.has(cell));
      cellsOf(patch).forEach((cell) => covered.add(cell));
      return shows;
    })
    .reverse();
}

// Draws the board with the laid patches on it, and highlights the marked ones.
function paint(svg, laid, marked = []) {
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren();
  const stamps = visible([...data.board, ...laid]).flatMap((patch) => data.patches[patch][2]);
  stamps.push(...data.backdrop, ...marked.flatMap((patch) => data.patches[patch][3] ?? []));
  for (const [, shape, x, y, fill] of stamps.sort((a, b) => a[0] - b[0]))
    add(svg, "use", { href: `#s${shape}`, x, y, fill });
}

function clickCell(cell) {
  if (state.tab === "play") return update({ cursor: cell, complaint: hand.click(cell) });
  const kept = state.pinned.filter((patch) => !cellsOf(patch).includes(cell));
  const removes = kept.length < state.pinned.length;
  filter(kept);
  update({ cursor: cell, cell: removes ? null : cell });
}

// Each of the next three functions fills in its tab, and returns its status line and help text.
function showPlayer() {
  if (!data.solutions.length) {
    paint(byId("board"), []);
    return ["There is no solution to show.", ""];
  }
  const { solution, step } = state;
  const { steps, remark } = playOf(solution);
  const laid = laidBy(steps.slice(0, step));
  const [caption, latest] = data.steps[steps[step - 1]] ?? ["", []];
  paint(byId("board"), stage ? [] : laid, latest);
  const move = stage ? stage.show(solution, step) : caption;
  byId("run").textContent = state.timer ? "Pause" : "Play";
  Object.assign(byId("step"), { max: lengthOf(solution), value: step });
  if (document.activeElement !== byId("number")) byId("number").value = indexOf(solution) + 1;
  byId("previous").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
  byId("filtered").firstChild.textContent =
    `A filter is on: ${state.matches.length} of ${allImages} match.`;
  const name = `${nameOf(solution)}${remark ? ` (${remark})` : ""}`;
  const help = hand?.annotate?.(laid, laidBy(steps.slice(step, step + 1)), latest) ?? "";
  return [
    `Solution ${name}, move ${step} of ${lengthOf(solution)}${move && `: ${move}`}`,
    `${help}Keys: ← → step, Home and End, P or the space bar plays, N and B change the solution.`,
  ];
}

function showFilter() {
  paint(byId("board"), state.pinned);
  if (state.cell !== null) offerChoices();
  const incomplete = data.imagesLeftOut
    ? `Incomplete: ${data.imagesLeftOut} solutions are matched only as drawn. `
    : "";
  return [
    state.cell === null
      ? "Click a cell to see what can go there."
      : "Click a choice to put it in place.",
    `${incomplete}The gallery keeps every image of a solution that has all that you place. ` +
      "Click a placed piece to remove it.",
  ];
}

function showHand() {
  paint(byId("board"), hand.laid());
  return hand.show();
}

// Applies the changes to the state, and redraws the page.
function update(changes) {
  Object.assign(state, { complaint: "" }, changes);
  const { tab } = state;
  const board = byId("board");
  const focused = document.activeElement?.dataset.key;
  const isOnStage = Boolean(stage) && tab === "player";
  board.toggleAttribute("hidden", isOnStage);
  for (const id of ["solid", "layers", "directions"]) byId(id).hidden = !isOnStage;
  board.classList.toggle("dragged", tab === "play" && Boolean(hand.drag));
  document.body.classList.toggle("playing", tab === "play"); // which hides the answers
  for (const id of ["hand-actions", "marbles", "tray", "goal", "kinds", "choices"])
    byId(id).replaceChildren();
  for (const name of ["player", "filter", "play"])
    byId(`tab-${name}`).setAttribute("aria-pressed", name === tab);
  byId("tab-filter").textContent = state.pinned.length
    ? `Filter (${state.pinned.length})`
    : "Filter";
  byId("controls").hidden = byId("browse").hidden = tab !== "player" || !data.solutions.length;
  byId("actions").hidden = tab === "player";
  byId("filtered").hidden = tab !== "player" || !state.pinned.length;
  byId("rules").textContent = tab === "play" ? hand.rules : "";
  const [status, help] = { player: showPlayer, filter: showFilter, play: showHand }[tab]();
  byId("status").textContent = state.complaint || status;
  byId("help").textContent = help;
  if (tab !== "player") addCells();
  drawGallery(false);
  if (focused) document.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  remember();
}

// Makes the cells clickable. The Tab key stops at one of them, and the arrow keys reach the others.
// Where the arrow keys move blocks instead, the Tab key stops at every cell.
function addCells() {
  data.cells.forEach(([name, d], cell) => {
    const style = cell === state.cell && state.tab === "filter" ? "cell picked" : "cell";
    const tabindex = cell === state.cursor || (state.tab === "play" && hand.takesArrows) ? 0 : -1;
    const attributes = {
      d,
      class: style,
      tabindex,
      role: "button",
      "aria-label": `cell ${name}`,
      "data-key": `cell ${cell}`,
    };
    add(byId("board"), "path", attributes).onclick = () => clickCell(cell);
  });
}

const cellNodes = () => [...byId("board").querySelectorAll(".cell")];
const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function focusCell(cell) {
  const nodes = cellNodes();
  nodes[state.cursor].tabIndex = -1;
  state.cursor = cell;
  nodes[cell].tabIndex = 0;
  nodes[cell].focus();
  if (state.tab === "play") hand.hover?.(cell);
}

// The nearest cell in a direction, where a step aside counts for more than one ahead.
function cellBeyond(from, [down, right]) {
  const costs = data.cells.map(([, , centre]) => {
    const [x, y] = centre.map((value, axis) => value - data.cells[from][2][axis]);
    const ahead = x * right + y * down;
    const aside = Math.abs(x * down + y * right);
    return ahead > 1 ? ahead + 2 * aside : Infinity;
  });
  return costs.reduce((best, cost, cell) => (cost < costs[best] ? cell : best), from);
}

function goTo(step, keepRunning = false) {
  const last = lengthOf(state.solution);
  if (!keepRunning || step >= last) {
    clearInterval(state.timer);
    state.timer = null;
  }
  update({ step: Math.min(Math.max(step, 0), last) });
}

function select(solution) {
  if (solution === undefined) return;
  Object.assign(state, { solution, tab: "player" });
  goTo(solvedAt(solution));
  reveal(solution);
}

// Shows the solution with this number, even if the filter leaves it out.
function selectNumber(text) {
  const index = Number(text) - 1;
  if (!(index in listed))
    return update({ complaint: `There are solutions 1 to ${listed.length}.` });
  select(state.matches.find((view) => indexOf(view) === index) ?? listed[index]);
}

// Returns the next matching view if `way` is positive, or else the previous one.
function neighbour(way) {
  const { matches, solution } = state;
  return way > 0
    ? matches.find((view) => view > solution)
    : matches.findLast((view) => view < solution);
}

function toggleRun() {
  if (state.timer) return goTo(state.step);
  state.timer = setInterval(() => goTo(state.step + 1, true), millisecondsPerMove);
  goTo(state.step < lengthOf(state.solution) ? state.step : 0, true);
}

// Takes back the moves or filters from index `end` on: -1 undoes the last, and 0 clears all.
function keep(end) {
  if (state.tab !== "play") return filter(state.pinned.slice(0, end));
  hand.keep(end);
  update({});
}

const playerKeys = {
  ArrowLeft: () => goTo(state.step - 1),
  ArrowRight: () => goTo(state.step + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  " ": toggleRun,
  p: toggleRun,
  n: () => select(neighbour(1)),
  b: () => select(neighbour(-1)),
};

// The space bar presses a button that the Tab key has reached, and not one that was last clicked.
let isTabbing = false;

// Whether the focused control acts on this key itself.
function belongsToControl(key, target) {
  if (target.matches("#number")) return true;
  if (target.matches("select")) return !/^[a-z]$/.test(key);
  return key === " " && isTabbing && target.matches("button:not(.tile)");
}

// Acts on a key, and returns whether it had a use.
function press({ key: typed, target, ctrlKey, metaKey, altKey }) {
  const key = typed.length === 1 ? typed.toLowerCase() : typed;
  isTabbing ||= key === "Tab";
  if (altKey || belongsToControl(key, target)) return false;
  if (state.tab !== "player" && key === (ctrlKey || metaKey ? "z" : "u")) {
    keep(-1);
    return true;
  }
  if (ctrlKey || metaKey) return false;
  if (state.tab === "player") {
    if (!Object.hasOwn(playerKeys, key)) return false;
    playerKeys[key]();
    return true;
  }
  const complaint = state.tab === "play" ? (hand.key?.(key) ?? null) : null;
  const cell = cellNodes().indexOf(target);
  const movesCursor =
    Object.hasOwn(arrows, key) && data.cells.length && (cell >= 0 || state.tab === "play");
  if (complaint !== null) update({ complaint });
  else if (movesCursor) focusCell(cell < 0 ? state.cursor : cellBeyond(cell, arrows[key]));
  else if (cell >= 0 && ["Enter", " "].includes(key)) clickCell(cell);
  else return false;
  return true;
}

// The digest tells whether a saved state belongs to this page, and not to an earlier file.
const { digest } = byId("data").dataset;

// Saves the state for a reload, and puts the solution's number in the address so it can be shared.
function remember() {
  const { tab, solution, step, pinned } = state;
  const address = tab === "player" && listed.length ? `#${indexOf(solution) + 1}` : "#";
  try {
    history.replaceState(
      { digest, place: { tab, solution, step, pinned }, hand: hand?.save(), stage: stage?.save() },
      "",
      address,
    );
  } catch {} // some browsers allow only a few calls a second
}

function restore() {
  const { digest: savedDigest, place, hand: played, stage: direction } = history.state ?? {};
  if (savedDigest === digest) {
    hand?.load(played);
    stage?.load(direction);
    return update({ ...place, matches: place.pinned.length ? matching(place.pinned) : listed });
  }
  const number = location.hash.slice(1);
  update({ step: solvedAt(0) });
  if (Number(number) - 1 in listed) selectNumber(number);
}

function listenToPointer() {
  const cellUnder = ({ clientX, clientY }) =>
    cellNodes().indexOf(document.elementFromPoint(clientX, clientY));
  let pressed = -1; // the cell on which a drag began
  addEventListener("pointerdown", (event) => {
    pressed = cellUnder(event);
    isTabbing = false;
  });
  addEventListener("pointerup", (event) => {
    const cell = cellUnder(event);
    const complaint =
      state.tab === "play" && cell !== pressed ? hand.drag?.(pressed, cell) : undefined;
    if (complaint !== undefined) update({ complaint });
    pressed = -1;
  });
  addEventListener(
    "pointermove",
    (event) => state.tab === "play" && hand.hover?.(cellUnder(event), pressed),
  );
}

function start() {
  hand = data.game && makeHand(data.game);
  stage = data.stage && makeStage(data.stage);
  for (const tab of ["player", "filter", "play"])
    byId(`tab-${tab}`).onclick = () => {
      goTo(state.step); // which stops the player
      update({ tab });
      drawGallery(true);
    };
  byId("tab-play").hidden = !hand;
  // The picture of a user's model has no board.
  byId("board").classList.toggle("bare", !data.board.length);
  byId("tabs").hidden = Boolean(byId("sheets").firstChild);
  byId("number").max = listed.length;
  byId("total").textContent = `of ${listed.length}`;
  const { ArrowLeft: back, ArrowRight: forward, p: run, b: previous, n: next } = playerKeys;
  const clicks = {
    back,
    forward,
    run,
    previous,
    next,
    undo: () => keep(-1),
    clear: () => keep(0),
    unfilter: () => filter([]),
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
  byId("step").oninput = (event) => goTo(Number(event.target.value));
  byId("number").onchange = (event) => selectNumber(event.target.value);
  addEventListener("keydown", (event) => press(event) && event.preventDefault());
  addEventListener("hashchange", () => location.hash && selectNumber(location.hash.slice(1)));
  addEventListener("scroll", () => drawGallery(false), { passive: true });
  addEventListener("resize", () => drawGallery(true));
  addEventListener("beforeprint", drawForPrint);
  addEventListener("afterprint", () => {
    byId("printed").replaceChildren();
    drawGallery(true);
  });
  listenToPointer();
  restore();
  drawGallery(true); // a second time, since the first may have added a scroll bar
}
