// Runs the editor's page. The server holds the drawing and its history, and answers each request
// with a new `view`, which session.py describes. families.js says what there is to draw.
let view;
// Changes that the server has not yet confirmed, each a function that edits a copy of the drawing.
const waiting = [];
let stroke = null; // the change that the pointer is still painting
let queue = Promise.resolve(); // Requests go one at a time, since each builds on the last.
const viewer = makeViewer(byId("solid"));

// The canvas and the brush that the user has chosen, and any text that is typed but not yet
// applied. They survive a reload.
const chosen = history.state ?? { shape: "", brush: "", typed: null };
const isTyped = () => chosen.typed !== null;
function choose(changes) {
  history.replaceState(Object.assign(chosen, changes), "");
  draw();
  showResults();
}

// Returns the drawing as the user sees it.
function drawn() {
  const drawing = structuredClone(view.drawing);
  for (const edit of [...waiting, stroke]) edit?.(drawing);
  return drawing;
}

function currentShape(drawing = drawn()) {
  const shapes = families[drawing.family].shapes(drawing);
  const shape = shapes.find(({ id }) => id === chosen.shape) ?? shapes[0];
  const brush = shape.brushes.find(({ id }) => id === chosen.brush) ?? shape.brushes[0];
  return { shapes, shape, brush };
}

function showMessage(text, offersReading = false) {
  byId("message").hidden = !text;
  byId("message").firstElementChild.textContent = text;
  byId("read").hidden = !offersReading;
}

// Sends one request, after those before it. `valueOf` is called when its turn has come.
function send(action, valueOf, edit = () => {}) {
  waiting.push(edit);
  showResults();
  queue = queue.then(async () => {
    let answer;
    try {
      const body = JSON.stringify({ action, revision: view.revision, value: valueOf() });
      answer = await (await fetch("act", { method: "POST", body })).json();
    } catch {
      answer = { error: "the editor does not answer. If it has ended, Download keeps your puzzle" };
    }
    waiting.shift();
    view = answer.view ?? view;
    const advice = " Download your version, or open that one; Undo then leads back to yours.";
    const refusal = answer.error && `That was not done: ${asSentence(answer.error)}`;
    showMessage(refusal ? refusal + (answer.hasChanged ? advice : "") : "", answer.hasChanged);
    if (action === "type" && !answer.error) choose({ typed: null });
    // A field whose value was refused must show the old one again.
    if (answer.error) for (const id of ["kind", "size", "properties"]) byId(id).replaceChildren();
    showResults();
    draw();
  });
}
const act = (action, value = null) => send(action, () => value);

// Changes the drawing with a function that edits it in place.
function change(edit) {
  const edited = () => {
    const drawing = structuredClone(view.drawing);
    edit(drawing);
    return drawing;
  };
  send("draw", edited, edit);
}

// Returns the change that paints some cells. It clears them if the first has the brush's mark
// already.
function strokeFrom(cells) {
  const before = drawn();
  const { shape, brush } = currentShape(before);
  if (!brush) return null;
  const found = brush.picture(before)[cells[0]];
  const mark = found === brush.mark || (found && brush.clearsAny) ? "" : brush.mark;
  return (drawing) => {
    const picture = brush.picture(drawing);
    const allowed = cells.filter((cell) => !brush.within || brush.within(drawing)[cell]);
    if (brush.paint) brush.paint(drawing, cells, mark);
    else if (mark) for (const cell of allowed) picture[cell] = mark;
    else for (const cell of allowed) clearCell(drawing, shape, picture, cell);
    families[drawing.family].tidy?.(drawing);
  };
}

// Clears a cell of a picture. A cell that leaves a board or a piece takes its colour and label
// along.
function clearCell(drawing, shape, picture, cell) {
  const [first, ...others] = shape.layers(drawing);
  delete picture[cell];
  if (picture === first && drawing.family === "packing")
    for (const other of others) delete other[cell];
}

// Adds the controls for the size of the canvas, and for moving or clearing all that is on it.
function addSizeControls(parent, shape) {
  const axes = ["Layers", "Rows", "Columns"].slice(-shape.size.length);
  axes.forEach((label, axis) =>
    addNumber(parent, label, shape.size[axis], 1, (side) =>
      send("draw", () => {
        // This change is not shown in advance, since the server must first give the new outlines.
        const drawing = structuredClone(view.drawing);
        shape.owner(drawing).size[axis] = side ?? 1;
        return drawing;
      }),
    ),
  );
  const move = (axis, sign) => (drawing) => {
    const { size } = shape.owner(drawing);
    const shift = size.map((_, other) => (other === axis ? sign * view.step : 0));
    const moved = (cell) => plus(numbersOf(cell), shift);
    const pictures = shape.layers(drawing);
    const ends = pictures.flatMap(Object.keys).map((cell) => moved(cell)[axis]);
    if (ends.some((end) => end < 0)) return;
    size[axis] = ends.reduce((side, end) => Math.max(side, end + 1), size[axis]);
    for (const picture of pictures) {
      const entries = Object.entries(picture);
      for (const [cell] of entries) delete picture[cell];
      for (const [cell, mark] of entries) picture[moved(cell)] = mark;
    }
  };
  const ways = [
    ["↧ down a layer", "↥ up a layer"],
    ["↑ up", "↓ down"],
    ["← left", "→ right"],
  ];
  ways.slice(-axes.length).forEach((pair, axis) =>
    pair.forEach((way, forwards) => {
      const label = `Move the drawing ${way.slice(2)}`;
      const onclick = () => change(move(axis, forwards ? 1 : -1));
      addButton(parent, label, way[0], onclick, { "aria-label": label, title: label });
    }),
  );
  addButton(parent, "clear", "Clear", () =>
    change((drawing) => {
      for (const picture of shape.layers(drawing))
        for (const cell of Object.keys(picture)) delete picture[cell];
    }),
  );
}

function draw() {
  keepingFocus(() => {
    const drawing = drawn();
    const family = families[drawing.family];
    const { shapes, shape, brush } = currentShape(drawing);
    byId("solid").hidden = shape.size.length < 3;
    drawCanvas(shape);
    if (stroke) return;
    const isSaved = view.isSaved && !isTyped();
    document.title = `${isSaved ? "" : "• "}${view.file} – everyway`;
    byId("file").textContent = view.file;
    byId("saved").textContent = isSaved ? "saved" : "not saved";
    byId("undo").disabled = !view.canUndo || isTyped();
    byId("redo").disabled = !view.canRedo || isTyped();
    byId("help").textContent = shape.help;
    refill("kind", (parent) => addKind(parent, drawing));
    refill("shapes", (parent) => {
      for (const each of shapes) {
        const button = addButton(parent, `shape ${each.id}`, "", () => choose({ shape: each.id }), {
          class: "shape",
          "aria-pressed": each === shape,
        });
        addThumbnail(button, each);
        button.append(each.caption);
      }
    });
    refill("adding", (parent) => family.addShapeButtons?.(parent, drawing));
    refill("brushes", (parent) => addBrushes(parent, shape, brush));
    // These controls act on one shape, so those of another must not be kept.
    const owner = `${drawing.family} ${shape.id}`;
    if (owner !== byId("size").dataset.owner)
      for (const id of ["size", "properties"]) byId(id).replaceChildren();
    byId("size").dataset.owner = owner;
    refill("size", (parent) => shape.owner && addSizeControls(parent, shape));
    refill("properties", (parent) => shape.addProperties?.(parent));
    refill("settings", (parent) => family.addSettings(parent, drawing));
    refill("others", (parent) => addOtherKeys(parent));
    viewer.show(shape.size.length > 2 ? sceneOf(shape) : { bodies: [] });
    // While the user has typed a text that is not applied yet, nothing else can be changed.
    const text = chosen.typed ?? view.text;
    if (byId("text").value !== text) byId("text").value = text;
    for (const part of byId("work").children) part.inert = isTyped() && part.tagName !== "DETAILS";
    byId("apply").disabled = byId("discard").disabled = !isTyped();
    byId("text").parentElement.open ||= isTyped();
  });
}

function addKind(parent, { family, settings }) {
  const kinds = [
    ["square", "Packing of squares"],
    ["hex", "Packing of hexagons"],
    ["triangle", "Packing of triangles"],
    ["cube", "Packing of cubes"],
    ["sphere", "Packing of balls"],
    ["sliding", "Sliding blocks"],
    ["neighbours", "Neighbours"],
  ];
  const kind = family === "packing" ? (settings.grid ?? "square") : family;
  const select = addChoice(parent, "Kind", kind, kinds, (value) => act("start", value));
  select.title = "Another kind starts a new puzzle. Undo brings this one back.";
  addText(parent, "Title", settings.title, setting("title"));
}

function addBrushes(parent, { brushes }, current) {
  for (const { id, text, title, fill } of brushes.filter(({ menu }) => !menu)) {
    const attributes = {
      class: "swatched",
      "aria-pressed": id === current.id,
      "aria-label": title ?? text,
    };
    const button = addButton(parent, `brush ${id}`, "", () => choose({ brush: id }), attributes);
    if (fill) add(button, "i", { class: "swatch" }).style.background = fill;
    button.append(text);
  }
  const inMenu = brushes.filter(({ menu }) => menu);
  const choices = [["", "none"], ...inMenu.map(({ id, text }) => [id, text])];
  if (inMenu.length)
    addChoice(parent, inMenu[0].menu, current.menu ? current.id : "", choices, (brush) =>
      choose({ brush }),
    );
}

// Lists the keys that cannot be drawn. Most of them change the count, so they must be in sight.
function addOtherKeys(parent) {
  for (const [key, value] of view.others) {
    const line = add(parent, "p");
    const remark = key === "expect" ? " (for `everyway verify`; drawing does not update it)" : "";
    add(line, "code", {}, `${key} = ${value}${remark}`);
    const remove = () =>
      change((drawing) => (drawing.others = drawing.others.filter((other) => other !== key)));
    addButton(line, `remove ${key}`, "Remove", remove, { "aria-label": `Remove ${key}` });
  }
  for (const note of view.notes) add(parent, "p", {}, `Note on the file that was opened: ${note}.`);
}

// Applies any typed text first, and saves nothing if that is refused.
function save() {
  if (isTyped()) act("type", chosen.typed);
  queue.then(() => isTyped() || act("save"));
}

function download() {
  const href = URL.createObjectURL(
    new Blob([chosen.typed ?? view.text], { type: "application/toml" }),
  );
  add(document.createElement("div"), "a", {
    href,
    download: view.file.split(/[\\/]/).at(-1),
  }).click();
}

function press(event) {
  const key = event.key.toLowerCase();
  const isTyping = event.target.matches("textarea, input[type=text], input[type=number]");
  if (!(event.ctrlKey || event.metaKey))
    return !isTyping && !event.altKey && event.target.matches(".viewer *") && viewer.press(event);
  if (key === "s") {
    event.target.blur?.(); // A field that is being typed in takes effect first.
    save();
  } else if (!isTyping && !isTyped() && (key === "z" || key === "y"))
    act("step", key === "z" && !event.shiftKey ? -1 : 1);
  else return false;
  return true;
}

async function start() {
  ({ view } = await (await fetch("view")).json());
  const clicks = {
    undo: () => act("step", -1),
    redo: () => act("step", 1),
    save,
    discard: () => choose({ typed: null }),
    read: () => act("read"),
    stop: () => act("stop"),
    again: () => act("count"),
    apply: () => act("type", byId("text").value),
    download: () => queue.then(download),
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
  byId("text").oninput = ({ target: { value } }) =>
    choose({ typed: value === view.text ? null : value });
  let cells = [];
  listenToCanvas({
    begin(cell) {
      stroke = strokeFrom((cells = [cell]));
      draw();
    },
    extend(passed) {
      const before = cells.at(-1);
      for (const cell of passed) if (cell !== cells.at(-1)) cells.push(cell);
      if (cells.at(-1) !== before) draw();
    },
    end() {
      const painted = stroke;
      stroke = null;
      if (painted) change(painted);
    },
  });
  addEventListener("keydown", (event) => press(event) && event.preventDefault());
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  draw();
  showResults();
  followCount();
}

start();
