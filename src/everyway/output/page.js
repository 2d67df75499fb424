"use strict";
// A patch is [label, cells, stamps], a step is [caption, patches], and a solution lists its steps.
// A piece also has the stamps that mark it.
// A listed solution stands for its images under the symmetries. A view is one image, as a number.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [width, height] = data.size;
const symmetric = new Set(data.symmetric);
// A puzzle that can be tried by hand brings `makeHand`. Its methods return a complaint, if any.
// Assemblies that come apart bring `makeStage`, which the player then uses in place of the board.
let hand, stage;
const mostImages = data.orbits.reduce((a, b) => Math.max(a, b), 1);
const allImages = data.orbits.reduce((a, b) => a + b, 0);
const listed = data.solutions.map((_, index) => index * mostImages);
const indexOf = (view) => Math.floor(view / mostImages);
const nameOf = (view) => `${indexOf(view) + 1}${view % mostImages ? `, image ${(view % mostImages) + 1}` : ""}`;

function stepsOf(view) {
  const [index, k] = [indexOf(view), view % mostImages];
  const image = data.images[index]?.[k] ?? k; // its own steps, or the symmetry that gives it
  if (Array.isArray(image)) return image;
  return image ? data.solutions[index].map((step) => data.motions[image][step]) : (data.solutions[index] ?? []);
}

// A turned solid needs another order of its steps, and may have none. `makeOrder` works it out.
function playOf(view) {
  const isTurned = data.building && view % mostImages;
  return isTurned ? makeOrder(stepsOf(view)) : { steps: stepsOf(view), remark: data.remarks[indexOf(view)] };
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

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = ["svg", "g", "use", "path", "circle", "text"].includes(tag);
  const node = document.createElementNS(`http://www.w3.org/${inSvg ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// A button that is made anew at each update keeps the focus by its key.
function addButton(parent, key, text, onclick, attributes = {}) {
  return Object.assign(add(parent, "button", { "data-key": key, ...attributes }, text), { onclick });
}

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;
const cellName = (cell) => data.cells[cell][0];
const labelOf = (patch) => data.patches[patch][0];
const cellsOf = (patch) => data.patches[patch][1];
const laidBy = (steps) => steps.flatMap((step) => data.steps[step][1]);

// The patches that later ones do not hide.
function visible(patches) {
  const covered = new Set();
  return [...patches].reverse().filter((patch) => {
    const isEdge = !cellsOf(patch).length;
    const shows = isEdge || cellsOf(patch).some((cell) => !covered.has(cell));
    cellsOf(patch).forEach((cell) => covered.add(cell));
    return shows;
  }).reverse();
}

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

// Each of these fills in its tab, and returns the status and the help.
function showPlayer() {
  if (!data.solutions.length) return paint(byId("board"), []), ["There is no solution to show.", ""];
  const { solution, step } = state;
  const { steps, remark } = playOf(solution);
  const [laid, [caption, latest]] = [laidBy(steps.slice(0, step)), data.steps[steps[step - 1]] ?? ["", []]];
  paint(byId("board"), stage ? [] : laid, latest);
  const move = stage ? stage.show(solution, step) : caption;
  byId("run").textContent = state.timer ? "Pause" : "Play";
  Object.assign(byId("step"), { max: lengthOf(solution), value: step });
  if (document.activeElement !== byId("number")) byId("number").value = indexOf(solution) + 1;
  [byId("previous").disabled, byId("next").disabled] = [-1, 1].map((way) => neighbour(way) === undefined);
  byId("filtered").firstChild.textContent = `A filter is on: ${state.matches.length} of ${allImages} match.`;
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
  const incomplete = data.imagesLeftOut ? `Incomplete: ${data.imagesLeftOut} solutions are matched only as drawn. ` : "";
  return [
    state.cell === null ? "Click a cell to see what can go there." : "Click a choice to put it in place.",
    `${incomplete}The gallery keeps every image of a solution that has all that you place. Click a placed piece to remove it.`,
  ];
}

function showHand() {
  paint(byId("board"), hand.laid());
  return hand.show();
}

function update(changes) {
  Object.assign(state, { complaint: "" }, changes);
  const [{ tab }, board, focused] = [state, byId("board"), document.activeElement?.dataset.key];
  const isOnStage = Boolean(stage) && tab === "player";
  board.toggleAttribute("hidden", isOnStage);
  for (const id of ["solid", "layers", "directions"]) byId(id).hidden = !isOnStage;
  board.classList.toggle("dragged", tab === "play" && Boolean(hand.drag));
  document.body.classList.toggle("playing", tab === "play"); // which hides the answers
  for (const id of ["own", "marbles", "tray", "goal", "kinds", "choices"]) byId(id).replaceChildren();
  for (const name of ["player", "filter", "play"]) byId(`tab-${name}`).setAttribute("aria-pressed", name === tab);
  byId("tab-filter").textContent = state.pinned.length ? `Filter (${state.pinned.length})` : "Filter";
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

// The cells are one stop for the Tab key, and the arrow keys go among them, unless they move blocks.
function addCells() {
  data.cells.forEach(([name, d], cell) => {
    const style = cell === state.cell && state.tab === "filter" ? "cell picked" : "cell";
    const tabindex = cell === state.cursor || (state.tab === "play" && hand.takesArrows) ? 0 : -1;
    const attributes = { d, class: style, tabindex, role: "button", "aria-label": `cell ${name}`, "data-key": `cell ${cell}` };
    add(byId("board"), "path", attributes).onclick = () => clickCell(cell);
  });
}

const cellNodes = () => [...byId("board").querySelectorAll(".cell")];
const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function focusCell(cell) {
  const nodes = cellNodes();
  nodes[state.cursor].tabIndex = -1;
  Object.assign(nodes[(state.cursor = cell)], { tabIndex: 0 }).focus();
  if (state.tab === "play") hand.hover?.(cell);
}

// The nearest cell in a direction, where a step aside counts for more than one ahead.
function cellBeyond(from, [down, right]) {
  const costs = data.cells.map(([, , centre]) => {
    const [x, y] = centre.map((own, axis) => own - data.cells[from][2][axis]);
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > 1 ? ahead + 2 * aside : Infinity;
  });
  return costs.reduce((best, cost, cell) => (cost < costs[best] ? cell : best), from);
}

function goTo(step, keepRunning = false) {
  const last = lengthOf(state.solution);
  if (!keepRunning || step >= last) clearInterval(state.timer), (state.timer = null);
  update({ step: Math.min(Math.max(step, 0), last) });
}

function select(solution) {
  if (solution === undefined) return;
  Object.assign(state, { solution, tab: "player" });
  goTo(solvedAt(solution));
  reveal(solution);
}

// A solution that the filter leaves out is shown all the same.
function selectNumber(text) {
  const index = Number(text) - 1;
  if (!(index in listed)) return update({ complaint: `There are solutions 1 to ${listed.length}.` });
  select(state.matches.find((view) => indexOf(view) === index) ?? listed[index]);
}

function neighbour(way) {
  const { matches, solution } = state;
  return way > 0 ? matches.find((view) => view > solution) : matches.findLast((view) => view < solution);
}

function toggleRun() {
  if (state.timer) return goTo(state.step);
  state.timer = setInterval(() => goTo(state.step + 1, true), 600);
  goTo(state.step < lengthOf(state.solution) ? state.step : 0, true);
}

const keep = (end) => (state.tab === "play" ? (hand.keep(end), update({})) : filter(state.pinned.slice(0, end)));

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

// Acts on a key, and says whether it had a use.
function press({ key: typed, target, ctrlKey, metaKey, altKey }) {
  const key = typed.length === 1 ? typed.toLowerCase() : typed;
  isTabbing ||= key === "Tab";
  const isItsOwn = target.matches("select") ? !/^[a-z]$/.test(key) : key === " " && isTabbing && target.matches("button:not(.tile)");
  if (altKey || isItsOwn || target.matches("#number")) return false;
  if (state.tab !== "player" && key === (ctrlKey || metaKey ? "z" : "u")) return keep(-1), true;
  if (ctrlKey || metaKey) return false;
  if (state.tab === "player") return Object.hasOwn(playerKeys, key) && (playerKeys[key](), true);
  const complaint = state.tab === "play" ? (hand.key?.(key) ?? null) : null;
  if (complaint !== null) return update({ complaint }), true;
  const cell = cellNodes().indexOf(target);
  if (Object.hasOwn(arrows, key) && data.cells.length && (cell >= 0 || state.tab === "play"))
    return focusCell(cell < 0 ? state.cursor : cellBeyond(cell, arrows[key])), true;
  return cell >= 0 && ["Enter", " "].includes(key) && (clickCell(cell), true);
}

// The browser keeps this over a reload. The address has the solution's number, to pass on.
const { digest } = byId("data").dataset;
function remember() {
  const { tab, solution, step, pinned } = state;
  const address = tab === "player" && listed.length ? `#${indexOf(solution) + 1}` : "#";
  try {
    history.replaceState({ digest, place: { tab, solution, step, pinned }, hand: hand?.save(), stage: stage?.save() }, "", address);
  } catch {} // some browsers allow only a few calls a second
}

function restore() {
  const { digest: theirs, place, hand: played, stage: direction } = history.state ?? {};
  if (theirs === digest) {
    hand?.load(played), stage?.load(direction);
    return update({ ...place, matches: place.pinned.length ? matching(place.pinned) : listed });
  }
  const number = location.hash.slice(1);
  update({ step: solvedAt(0) });
  if (Number(number) - 1 in listed) selectNumber(number);
}

function listenToPointer() {
  const cellUnder = ({ clientX, clientY }) => cellNodes().indexOf(document.elementFromPoint(clientX, clientY));
  let pressed = -1; // the cell on which a drag began
  addEventListener("pointerdown", (event) => ([pressed, isTabbing] = [cellUnder(event), false]));
  addEventListener("pointerup", (event) => {
    const cell = cellUnder(event);
    const complaint = state.tab === "play" && cell !== pressed ? hand.drag?.(pressed, cell) : undefined;
    if (complaint !== undefined) update({ complaint });
    pressed = -1;
  });
  addEventListener("pointermove", (event) => state.tab === "play" && hand.hover?.(cellUnder(event), pressed));
}

function start() {
  hand = data.game && makeHand(data.game);
  stage = data.stage && makeStage(data.stage);
  for (const tab of ["player", "filter", "play"]) byId(`tab-${tab}`).onclick = () => (goTo(state.step), update({ tab }), drawGallery(true));
  byId("tab-play").hidden = !hand;
  byId("board").classList.toggle("bare", !data.board.length); // a model's picture begins with nothing
  byId("tabs").hidden = Boolean(byId("sheets").firstChild);
  byId("total").textContent = `of ${(byId("number").max = listed.length)}`;
  const { ArrowLeft: back, ArrowRight: forward, p: run, b: previous, n: next } = playerKeys;
  const clicks = { back, forward, run, previous, next, undo: () => keep(-1), clear: () => keep(0), unfilter: () => filter([]) };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
  byId("step").oninput = (event) => goTo(Number(event.target.value));
  byId("number").onchange = (event) => selectNumber(event.target.value);
  addEventListener("keydown", (event) => press(event) && event.preventDefault());
  addEventListener("hashchange", () => location.hash && selectNumber(location.hash.slice(1)));
  addEventListener("scroll", () => drawGallery(false), { passive: true });
  addEventListener("resize", () => drawGallery(true));
  addEventListener("beforeprint", drawForPrint);
  addEventListener("afterprint", () => (byId("printed").replaceChildren(), drawGallery(true)));
  listenToPointer();
  restore();
  drawGallery(true); // again, now that there may be a scroll bar
}
