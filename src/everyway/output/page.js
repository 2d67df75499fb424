"use strict";
// A patch is [label, cells, stamps], a step is [caption, patches], and a solution lists its steps.
// A solid piece also has the stamps that mark it.
// A listed solution stands for its images under the symmetries. A view is one image, as a number.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [width, height] = data.size;
const symmetric = new Set(data.symmetric);
// A puzzle that can be tried by hand brings `makeHand`. Its methods return a complaint, if any.
const hand = data.game && makeHand(data.game);
// Assemblies that come apart bring `makeStage`, which the player then uses in place of the board.
const stage = data.stage && makeStage(data.stage);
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

const lengthOf = (view) => (stage ? stage.lengthOf(view) : stepsOf(view).length);
const solvedAt = (view) => Math.min(stage?.assembledAt() ?? Infinity, lengthOf(view));

const state = {
  tab: data.solutions.length || !hand ? "player" : "play",
  matches: listed, // the views in the gallery
  solution: 0, // the view in the player
  step: solvedAt(0),
  timer: null,
  pinned: [], // patches that the filter requires
  cell: null, // whose choices the filter offers
  complaint: "",
};

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = ["svg", "use", "path", "text"].includes(tag);
  const node = document.createElementNS(`http://www.w3.org/${inSvg ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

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

// Shortest plays mostly end alike, so a tile shows the move at which one leaves its neighbour.
function forkOf(view, neighbour) {
  const other = stepsOf(neighbour);
  return stepsOf(view).findIndex((step, n) => step !== other[n]) + 1 || undefined;
}

// The gallery holds only the tiles that are in view, so its size costs nothing.
const tiles = new Map();
function drawGallery(afresh) {
  const gallery = byId("gallery");
  if (afresh) gallery.replaceChildren(), tiles.clear();
  const columns = Math.max(1, Math.floor(gallery.clientWidth / Math.min(Math.max(width * 0.75, 120), 330)));
  const wide = gallery.clientWidth / columns;
  const tall = ((wide - 16) * height) / width + 34;
  gallery.style.height = `${Math.ceil(state.matches.length / columns) * tall}px`;
  const top = -gallery.getBoundingClientRect().top;
  const first = Math.max(0, Math.floor(top / tall) - 1) * columns;
  const last = Math.min(state.matches.length, (Math.ceil((top + innerHeight) / tall) + 1) * columns);
  for (const [place, tile] of tiles) if (place < first || place >= last) tile.remove(), tiles.delete(place);
  for (let place = first; place < last; place++) {
    const view = state.matches[place];
    if (!tiles.has(place)) {
      const fork = data.plays ? forkOf(view, state.matches[place - 1] ?? state.matches[1] ?? view) : undefined;
      const remarks = [fork && `move ${fork}`, symmetric.has(indexOf(view)) && "symmetric", data.remarks[indexOf(view)]].filter(Boolean);
      const tile = add(gallery, "button", { class: "tile" }, [nameOf(view), ...remarks].join(" • "));
      const [left, down] = [(place % columns) * wide, Math.floor(place / columns) * tall];
      tile.style.cssText = `left:${left}px;top:${down}px;width:${wide - 6}px;height:${tall - 6}px`;
      tile.onclick = () => (select(view), byId("panel").scrollIntoView({ block: "nearest" }));
      paint(add(tile, "svg"), laidBy(stepsOf(view).slice(0, fork)));
      tiles.set(place, tile);
    }
    tiles.get(place).setAttribute("aria-pressed", view === state.solution);
  }
  byId("count").textContent = `${state.matches.length} of ${state.pinned.length ? allImages : listed.length} shown`;
}

// A function from a view to the patch that lies on the cell at its end.
function ending(cell) {
  const topOf = (patches) => patches.findLast((patch) => cellsOf(patch).includes(cell));
  const tops = data.steps.map(([, patches]) => topOf(patches));
  const bare = topOf(data.board);
  return (view) => tops[stepsOf(view).findLast((step) => tops[step] !== undefined)] ?? bare;
}

function matching(pinned) {
  const views = [];
  data.orbits.forEach((orbit, index) => {
    for (let k = 0; k < orbit; k++) views.push(listed[index] + k);
  });
  return pinned.reduce((kept, patch) => {
    const patchIn = ending(cellsOf(patch)[0]);
    return kept.filter((view) => patchIn(view) === patch);
  }, views);
}

function filter(pinned) {
  const matches = pinned.length ? matching(pinned) : listed;
  const solution = matches[0] ?? 0;
  update({ pinned, matches, cell: null, solution, step: solvedAt(solution) });
  drawGallery(true);
}

function offerChoices() {
  const counts = new Map();
  for (const patch of (state.pinned.length ? state.matches : matching([])).map(ending(state.cell)))
    if (patch !== undefined) counts.set(patch, (counts.get(patch) ?? 0) + 1);
  for (const [patch, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    const button = add(byId("choices"), "button", {}, `${labelOf(patch) || "empty"}: ${count}`);
    paint(add(button, "svg"), [...state.pinned, patch]);
    button.onclick = () => filter([...state.pinned, patch]);
  }
}

function clickCell(cell) {
  if (state.tab === "play") return update({ complaint: hand.click(cell) });
  const kept = state.pinned.filter((patch) => !cellsOf(patch).includes(cell));
  const removes = kept.length < state.pinned.length;
  filter(kept);
  if (!removes) update({ cell });
}

function update(changes) {
  Object.assign(state, { complaint: "" }, changes);
  const { tab, step } = state;
  const steps = stepsOf(state.solution);
  const laid = { player: laidBy(steps.slice(0, step)), filter: state.pinned, play: hand?.laid() }[tab];
  const board = byId("board");
  const [caption, latest] = (tab === "player" && data.steps[steps[step - 1]]) || ["", []];
  const isOnStage = Boolean(stage) && tab === "player";
  paint(board, isOnStage ? [] : laid, latest);
  board.toggleAttribute("hidden", isOnStage);
  for (const id of ["solid", "layers", "directions"]) byId(id).hidden = !isOnStage;
  board.classList.toggle("dragged", tab === "play" && Boolean(hand.drag));
  for (const id of ["marbles", "goal", "choices"]) byId(id).replaceChildren();
  for (const name of ["player", "filter", "play"]) byId(`tab-${name}`).setAttribute("aria-pressed", name === tab);
  byId("controls").hidden = tab !== "player" || !data.solutions.length;
  byId("actions").hidden = tab === "player";
  byId("run").textContent = state.timer ? "Pause" : "Play";
  Object.assign(byId("step"), { max: lengthOf(state.solution), value: step });
  let status, help;
  if (tab === "player") {
    const [move, remark] = [stage ? stage.show(state.solution, step) : caption, data.remarks[indexOf(state.solution)]];
    const name = `${nameOf(state.solution)}${remark ? ` (${remark})` : ""}`;
    status = `Solution ${name}, move ${step} of ${lengthOf(state.solution)}${move && `: ${move}`}`;
    help = "Keys: ← → step, Home and End, P plays, N and B change the solution.";
    if (hand) help = hand.annotate(laid, latest, laidBy(steps.slice(step, step + 1))) + help;
    if (!data.solutions.length) [status, help] = ["There is no solution to show.", ""];
  } else if (tab === "filter") {
    status = state.cell === null ? "Click a cell to see what can go there." : "Click a choice to put it in place.";
    help = "The gallery keeps every image of a solution that has all that you place. Click a placed piece to remove it.";
    if (data.imagesLeftOut) help = `Incomplete: ${data.imagesLeftOut} solutions are matched only as drawn. ${help}`;
    if (state.cell !== null) offerChoices();
  } else {
    [status, help] = hand.show();
    status = state.complaint || status;
  }
  byId("status").textContent = status;
  byId("help").textContent = help;
  (tab === "player" ? [] : data.cells).forEach(([name, d], cell) => {
    const style = cell === state.cell && tab === "filter" ? "cell picked" : "cell";
    const target = add(board, "path", { d, class: style, tabindex: 0, role: "button", "aria-label": `cell ${name}` });
    target.onclick = () => clickCell(cell);
    target.onkeydown = ({ key }) => key === "Enter" && (clickCell(cell), board.querySelectorAll(".cell")[cell].focus());
  });
  drawGallery(false);
}

function goTo(step, keepRunning = false) {
  const last = lengthOf(state.solution);
  if (!keepRunning || step >= last) clearInterval(state.timer), (state.timer = null);
  update({ step: Math.min(Math.max(step, 0), last) });
}

function select(solution) {
  if (solution !== undefined) update({ solution, tab: "player", step: solvedAt(solution) }), goTo(state.step);
}

function toggleRun() {
  if (state.timer) return goTo(state.step);
  state.timer = setInterval(() => goTo(state.step + 1, true), 600);
  goTo(state.step < lengthOf(state.solution) ? state.step : 0, true);
}

// Painting replaces the cells, so the one that has the focus gets it again.
const cellNodes = () => [...byId("board").querySelectorAll(".cell")];
function updateInFocus(changes) {
  const focused = cellNodes().indexOf(document.activeElement);
  update(changes);
  cellNodes()[focused]?.focus();
}

const cellUnder = ({ clientX, clientY }) => cellNodes().indexOf(document.elementFromPoint(clientX, clientY));
let pressed = -1; // the cell on which a drag began
byId("board").onpointerdown = (event) => (pressed = cellUnder(event));
byId("board").onpointerup = (event) => {
  const cell = cellUnder(event);
  if (state.tab === "play" && hand.drag && cell !== pressed) update({ complaint: hand.drag(pressed, cell) });
};

const neighbour = (distance) => state.matches[state.matches.indexOf(state.solution) + distance];
const keys = {
  ArrowLeft: () => goTo(state.step - 1),
  ArrowRight: () => goTo(state.step + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  p: toggleRun,
  n: () => select(neighbour(1)),
  b: () => select(neighbour(-1)),
};
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const complaint = state.tab === "play" ? (hand.key?.(event.key) ?? null) : null;
  if (complaint !== null) event.preventDefault(), updateInFocus({ complaint });
  if (state.tab !== "player" || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
for (const tab of ["player", "filter", "play"]) byId(`tab-${tab}`).onclick = () => (goTo(state.step), update({ tab }));
byId("tab-play").hidden = !hand;
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("run").onclick = toggleRun;
byId("step").oninput = (event) => goTo(Number(event.target.value));
const keep = (end) => (state.tab === "play" ? (hand.keep(end), update({})) : filter(state.pinned.slice(0, end)));
byId("undo").onclick = () => keep(-1);
byId("clear").onclick = () => keep(0);
addEventListener("scroll", () => drawGallery(false), { passive: true });
addEventListener("resize", () => drawGallery(true));
update({});
drawGallery(true); // again, now that there may be a scroll bar
