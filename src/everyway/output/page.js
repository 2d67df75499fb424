// Runs the web page: its three tabs (player, filter and play by hand), its keys and its address.
// page.py writes the data, and joins this file with the other scripts that the puzzle needs.
//
// The data refers to everything by number:
// - A stamp is [depth, shape, x, y, fill]: one use of an SVG shape.
// - A patch is [label, cells, stamps]: one drawn thing. A piece also has stamps that highlight it.
// - A cell is [name, outline, centre].
// - A step is [caption, patches]: one move. A solution is a list of steps.
// - A view is one symmetric image of a listed solution, as index * mostImages + image.
const data = JSON.parse(byId("data").textContent);
const [width, height] = data.size;
const symmetric = new Set(data.symmetric);
// These four are there only if the puzzle needs them.
let hand; // a family's rules and pictures for playing by hand, which hands/playing.js describes
let playing; // the tab in which the user plays
let solid; // the 3D view and the layers, in place of the flat board
let stage; // the slides that take an assembly apart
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
  pins: historyFrom([]), // the patches that the filter requires
  cell: null, // whose choices the filter offers
  kind: null, // the label to which those are narrowed
  cursor: 0, // the cell that the Tab key leads to
  complaint: "",
};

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

function addStamps(parent, stamps) {
  for (const [, shape, x, y, fill] of stamps.sort((a, b) => a[0] - b[0])) {
    const use = add(parent, "use", { href: `#s${shape}`, x, y, fill });
    if (fill.length === 7 && isFaintInTheDark(fill)) use.classList.add("dark");
  }
}

// Draws the board with the laid patches on it, and highlights the marked ones.
function paint(svg, laid, marked = []) {
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren();
  const stamps = visible([...data.board, ...laid]).flatMap((patch) => data.patches[patch][2]);
  stamps.push(...data.backdrop, ...marked.flatMap((patch) => data.patches[patch][3] ?? []));
  addStamps(svg, stamps);
}

// Draws the large board. `all` are the patches of the whole solution, by which a solid names
// copies.
function showBoard(laid, marked, all) {
  if (solid) solid.show(laid, marked, all);
  else paint(byId("board"), laid, marked);
}

// Writes the numbers of the rows and columns beside the board, since messages name cells by them.
function addCoordinates() {
  const margin = 11;
  const board = byId("board");
  board.setAttribute("viewBox", `${-margin} ${-margin} ${width + margin} ${height + margin}`);
  for (const axis of [0, 1])
    for (const [number, cells] of Map.groupBy(data.cells, ([name]) => name.split(",")[axis])) {
      const [x, y] = mean(cells.map(([, , centre]) => centre));
      const place = axis ? { x, y: -margin / 2 } : { x: -margin / 2, y };
      add(board, "text", { ...place, class: "coordinate" }, number);
    }
}

// Makes the cells clickable. The Tab key stops at one of them, and the arrow keys reach the others.
// Where the arrow keys move blocks instead, the Tab key stops at every cell.
let cellNodes = [];
function addCells() {
  cellNodes = data.cells.map(([name, outline], cell) => {
    const [svg, d] = solid ? solid.placeOf(cell) : [byId("board"), outline];
    const isStop = cell === state.cursor || (state.tab === "play" && hand.takesArrows);
    const node = add(svg, "path", {
      d,
      class: cell === state.cell && state.tab === "filter" ? "cell picked" : "cell",
      tabindex: isStop ? 0 : -1,
      role: "button",
      "aria-label": `cell ${name}`,
      "data-key": `cell ${cell}`,
    });
    node.onclick = (event) => clickCell(cell, event);
    return node;
  });
  if (!solid) addCoordinates();
}

function clickCell(cell, event) {
  state.cursor = cell;
  if (state.tab === "play") playing.click(cell, event);
  else clickInFilter(cell);
}

function focusCell(cell) {
  cellNodes[state.cursor].tabIndex = -1;
  state.cursor = cell;
  cellNodes[cell].tabIndex = 0;
  cellNodes[cell].focus({ preventScroll: !solid });
  if (state.tab === "play") playing.aim(cell);
}

// The filter and the play each have a history. These return and replace that of the current tab.
const currentHistory = () => (state.tab === "play" ? playing.history() : state.pins);
const setHistory = (history) => (state.tab === "play" ? playing.setHistory : setPins)(history);
const undo = () => setHistory(undone(currentHistory()));
const redo = () => setHistory(redone(currentHistory()));
const clear = () => setHistory(recorded(currentHistory(), state.tab === "play" ? hand.start : []));

// Applies the changes to the state, and redraws the page.
function update(changes) {
  Object.assign(state, { complaint: "" }, changes);
  keepingFocus(redraw);
  remember();
}

function redraw() {
  const { tab } = state;
  const pins = pinnedPatches().length;
  stage?.stop();
  document.body.classList.toggle("playing", tab === "play"); // which hides the answers
  for (const id of ["hand-actions", "marbles", "tray", "goal", "kinds", "choices"])
    byId(id).replaceChildren();
  for (const name of ["player", "filter", "play"])
    byId(`tab-${name}`).setAttribute("aria-pressed", name === tab);
  byId("tab-filter").textContent = pins ? `Filter (${pins})` : "Filter";
  byId("controls").hidden = byId("browse").hidden = tab !== "player" || !data.solutions.length;
  byId("directions").hidden = !stage || tab !== "player";
  byId("actions").hidden = tab === "player";
  byId("undo").disabled = !currentHistory().past.length;
  byId("redo").disabled = !currentHistory().future.length;
  byId("filtered").hidden = tab !== "player" || !pins;
  byId("rules").textContent = tab === "play" ? hand.rules : "";
  const show = { player: showPlayer, filter: showFilter, play: playing?.show }[tab];
  const [status, help, isSolved] = show();
  byId("status").textContent = state.complaint || status;
  byId("status").className = state.complaint ? "complaint" : isSolved ? "solved" : "";
  const turning =
    " Drag the 3D view to turn it, or press Shift and an arrow. + and - zoom, E explodes, and 0 " +
    "resets. Click a name to see through that piece, and again to hide it.";
  byId("help").textContent = help + (solid ? turning : "");
  cellNodes = [];
  if (tab !== "player") addCells();
  drawGallery(false);
}

// The space bar presses a button that the Tab key has reached, and not one that was last clicked.
let isTabbing = false;

// Whether the focused control acts on this key itself.
function belongsToControl(key, target) {
  if (target.matches("#number")) return true;
  if (target.matches("select")) return !/^[a-z]$/.test(key);
  const isForSlider = target.matches(".viewer input") && (key in arrows || /Home|End/.test(key));
  return (
    isTabbing && (isForSlider || (key === " " && target.matches("button:not(.tile), summary")))
  );
}

// Acts on a key, and returns whether it had a use.
function press(event) {
  const { key: typed, target, altKey, shiftKey } = event;
  const key = typed.length === 1 ? typed.toLowerCase() : typed;
  const isCommand = event.ctrlKey || event.metaKey;
  isTabbing ||= key === "Tab";
  if (altKey || belongsToControl(key, target)) return false;
  if (state.tab !== "player" && (key === "y" || key === (isCommand ? "z" : "u"))) {
    (key === "y" || (isCommand && shiftKey) ? redo : undo)();
    return true;
  }
  if (isCommand) return false;
  if (solid?.viewer.press(event)) return true;
  if (state.tab === "player") {
    if (!Object.hasOwn(playerKeys, key)) return false;
    playerKeys[key]();
    return true;
  }
  if (state.tab === "play" && playing.press(key)) return true;
  const cell = cellNodes.indexOf(target);
  const movesCursor =
    Object.hasOwn(arrows, key) && cellNodes.length && (cell >= 0 || state.tab === "play");
  if (movesCursor && cell < 0) focusCell(state.cursor);
  else if (movesCursor) focusCell(nearestBeyond(cellNodes.map(centreOnScreen), cell, arrows[key]));
  else if (cell >= 0 && ["Enter", " "].includes(key)) clickCell(cell);
  else return false;
  return true;
}

// The digest tells whether a saved state belongs to this page, and not to an earlier file.
const { digest } = byId("data").dataset;

// Saves the state for a reload, and puts the solution's number in the address so it can be shared.
function remember() {
  const { tab, solution, step, pins } = state;
  const image = imageOf(solution) ? `.${imageOf(solution) + 1}` : "";
  const address = tab === "player" && listed.length ? `#${indexOf(solution) + 1}${image}` : "#";
  const parts = [playing, stage, solid?.viewer].map((part) => part?.save());
  try {
    history.replaceState({ digest, place: { tab, solution, step, pins }, parts }, "", address);
  } catch {} // some browsers allow only a few calls a second
}

function restore() {
  const saved = history.state;
  if (saved?.digest === digest) {
    [playing, stage, solid?.viewer].forEach((part, n) => part?.load(saved.parts[n]));
    return update({ ...saved.place, matches: matchesOf(saved.place.pins.now) });
  }
  const number = location.hash.slice(1);
  update({ step: solvedAt(0) });
  if (number) selectNumber(number);
}

// In a frame named "preview", as in the editor, the page has only a few solutions. It then leaves
// out its heading and its filter, and tells the page around it how tall it is.
const isPreview = window.name === "preview";
function reportHeight() {
  parent.postMessage({ height: document.body.offsetHeight }, "*");
}

function start() {
  hand = data.game && makeHand(data.game);
  playing = hand && makePlaying();
  solid = data.solid && makeSolid(data.solid);
  stage = data.solid?.stage && makeStage(data.solid.stage);
  for (const tab of ["player", "filter", "play"])
    byId(`tab-${tab}`).onclick = () => {
      goTo(state.step); // which stops the player
      byId("all-layers").open ||= tab === "filter";
      update({ tab });
      drawGallery(true);
    };
  byId("tab-play").hidden = !hand;
  byId("board").toggleAttribute("hidden", Boolean(solid));
  byId("solid").hidden = byId("all-layers").hidden = !solid;
  byId("all-layers").open = !stage; // The layers of a burr would fill the screen.
  // The picture of a user's model has no board.
  byId("board").classList.toggle("bare", !data.board.length);
  byId("tabs").hidden = Boolean(byId("sheets").firstChild);
  for (const [id, onclick] of Object.entries({ undo, redo, clear, unfilter: () => filter([]) }))
    byId(id).onclick = onclick;
  addEventListener("keydown", (event) => press(event) && event.preventDefault());
  addEventListener("pointerdown", () => (isTabbing = false));
  addEventListener("beforeunload", remember); // The 3D view turns without an update.
  startPlayer();
  startGallery();
  document.body.classList.toggle("preview", isPreview);
  restore();
  drawGallery(true); // a second time, since the first may have added a scroll bar
  if (!isPreview) return;
  new ResizeObserver(reportHeight).observe(document.body);
  reportHeight();
}
