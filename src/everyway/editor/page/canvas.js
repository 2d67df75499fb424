// Draws a shape on its canvas, and lets the user paint on that. The server gives the outline of
// each position, so nothing here knows a grid.
//
// A position is a text such as "0,2", or "1,0,2" in a solid. A *shape* is what one canvas shows:
// its `size`, its `lattice`, and its `parts`. A part has `cells` and a `fill`. It may have a
// `name`, `isOptional` and `hasNoRim`. The shape's `dots` and `words` have a colour or a label for
// single positions.
const unit = 24; // the side of a square in the picture
const numbersOf = (position) => position.split(",").map(Number);
const inLayer = (position) => position.split(",").slice(-2).join();
const outlineOf = (position) =>
  view.outlines[inLayer(position)].map((corner) => times(unit, corner));
const isKnown = (position) => inLayer(position) in view.outlines;
const latticeOf = (cells) => view.lattices[inLayer(Object.keys(cells)[0] ?? "0,0")];

// Returns the positions of a canvas that can be cells, in reading order.
function positionsOf(size, lattice) {
  const extend = (starts, side) =>
    starts.flatMap((start) => Array.from({ length: side }, (_, n) => [...start, n]));
  const all = size.reduce(extend, [[]]).map(String);
  return all.filter((position) => view.lattices[inLayer(position)] === lattice);
}

// Draws the cells of a shape for which `isShown` holds.
function drawParts(svg, { parts, dots = {}, words = {} }, isShown, hasText) {
  const write = ([x, y], text, fill, size) =>
    hasText &&
    add(svg, "text", { x, y, fill, "font-size": Math.min(size, 34 / text.length) }, text);
  for (const { cells, fill, name, isOptional, hasNoRim } of parts) {
    const outlines = cells.filter(isShown).map(outlineOf);
    if (!outlines.length) continue;
    add(svg, "path", { d: areaOf(outlines), fill, class: isOptional ? "optional" : "" });
    const style = isFaintInTheDark(fill) ? "rim dark" : "rim";
    if (!hasNoRim) add(svg, "path", { d: borderOf(outlines), class: style });
    if (name) write(middlemost(outlines.map(mean)), name, inkOn(fill), 11);
    if (isOptional) for (const outline of outlines) write(mean(outline), "?", "currentColor", 11);
  }
  for (const position of Object.keys(dots).filter(isShown)) {
    const [cx, cy] = plus(mean(outlineOf(position)), [4, 4]);
    const fill = new Map(view.paints).get(dots[position]);
    add(svg, "circle", { cx, cy, r: 4.4, fill, class: "dot" });
    write([cx, cy], dots[position], inkOn(fill), 6);
  }
  for (const position of Object.keys(words).filter(isShown))
    write(mean(outlineOf(position)), words[position], darkInk, 8);
}

function addSvg(parent, positions, margin = 0) {
  const [[left, top], [right, bottom]] = boxOf(positions.flatMap(outlineOf));
  const size = [right - left + 4 + margin, bottom - top + 4 + margin];
  return [
    add(parent, "svg", { viewBox: [left - 2 - margin, top - 2 - margin, ...size].join(" ") }),
    size,
  ];
}

// Returns a solid shape as a scene for the 3D view.
function sceneOf({ parts, dots = {} }) {
  const paints = new Map(view.paints);
  const bodies = parts.flatMap(({ cells, fill, name, isOptional }) => {
    const known = cells.filter((cell) => cell in view.centres);
    const points = known.map((cell) => view.centres[cell]);
    const look = isOptional ? "beads" : "solid";
    const body = { points, fill, name, look, paints: known.map((cell) => paints.get(dots[cell])) };
    return known.length ? [body] : [];
  });
  return { bodies, hasBalls: view.drawing.settings.grid === "sphere" };
}

// Adds a small picture of a shape.
function addThumbnail(parent, shape) {
  const cells = shape.parts.flatMap((part) => part.cells).filter(isKnown);
  const scene = shape.size.length > 2 && sceneOf(shape);
  if (scene?.bodies?.length) {
    const bodies = scene.bodies.map((body) => ({ ...body, name: undefined }));
    viewer.addPicture(parent, { ...scene, bodies }, 58, 46);
    // The pixels are not part of the markup, by which `refill` tells whether anything has changed.
    parent.dataset.shape = JSON.stringify([
      scene,
      matchMedia("(prefers-color-scheme: dark)").matches,
    ]);
  } else if (!cells.length) add(parent, "svg");
  else {
    // A small piece is drawn at the scale of a larger one, so that it looks small.
    const [svg, size] = addSvg(parent, cells);
    const [left, top] = svg.getAttribute("viewBox").split(" ").map(Number);
    const [wide, tall] = size.map((side) => Math.max(side, 3 * unit));
    svg.setAttribute(
      "viewBox",
      [left - (wide - size[0]) / 2, top - (tall - size[1]) / 2, wide, tall].join(" "),
    );
    drawParts(svg, shape, isKnown, false);
  }
}

// Numbers the rows and columns from 1, as the messages about a puzzle do.
const coordinateRoom = 9;
function addCoordinates(svg, cells) {
  const edges = svg
    .getAttribute("viewBox")
    .split(" ")
    .map((n) => Number(n) + coordinateRoom / 2);
  for (const axis of [0, 1])
    for (const [number, line] of Map.groupBy(cells, (cell) => numbersOf(cell).at(axis - 2))) {
      const [x, y] = mean(line.flatMap(outlineOf));
      const place = axis ? { x, y: edges[1] } : { x: edges[0], y };
      add(svg, "text", { ...place, class: "coordinate" }, number + 1);
    }
}

let cursor = ""; // the position at which the Tab key stops

// Draws the large canvas, with a picture for each layer.
function drawCanvas(shape) {
  const pixelsPerSquare = { least: 16, most: shape.size.length > 2 ? 30 : 48 };
  const mostHeight = 420;
  const canvas = byId("canvas");
  const room = canvas.clientWidth;
  const positions = positionsOf(shape.size, shape.lattice);
  const filled = new Set(shape.parts.flatMap(({ cells }) => cells));
  const stop = positions.includes(cursor) ? cursor : positions[0];
  const scrolled = [...canvas.children].map((figure) => figure.scrollLeft);
  canvas.replaceChildren();
  for (const [layer, cells] of Map.groupBy(
    positions,
    (cell) => `${numbersOf(cell).slice(0, -2)}`,
  )) {
    const figure = add(canvas, "figure");
    if (layer) add(figure, "figcaption", {}, `layer ${layer}`);
    const [svg, [wide, tall]] = addSvg(figure, cells, coordinateRoom);
    addCoordinates(svg, cells);
    const fitting = unit * Math.min(room / wide, (layer ? mostHeight / 2 : mostHeight) / tall);
    const scale = clamp(fitting, pixelsPerSquare.least, pixelsPerSquare.most) / unit;
    Object.assign(svg.style, { width: `${wide * scale}px`, height: `${tall * scale}px` });
    const inThisLayer = new Set(cells);
    drawParts(svg, shape, (cell) => inThisLayer.has(cell), true);
    for (const cell of cells)
      add(svg, "path", {
        d: areaOf([outlineOf(cell)]),
        class: "position",
        role: "button",
        tabindex: cell === stop ? 0 : -1,
        "aria-label": `cell ${cell}`,
        "aria-pressed": filled.has(cell),
        "data-key": `cell ${cell}`,
        "data-position": cell,
      });
  }
  scrolled.forEach((left, n) => left && canvas.children[n]?.scrollTo(left, 0));
}

// Reports strokes. `begin` gets the first position, `extend` a list of further ones, and `end`
// nothing.
function listenToCanvas({ begin, extend, end }) {
  const canvas = byId("canvas");
  const pixelsPerProbe = 5; // A quick pointer skips cells, so the way between two events is probed.
  const positionAt = (point) => document.elementFromPoint(...point)?.dataset.position;
  let last = null;
  canvas.onpointerdown = (event) => {
    const point = [event.clientX, event.clientY];
    if (event.button || !event.isPrimary || !positionAt(point)) return;
    document.activeElement.blur(); // A field that is being typed in takes effect first.
    canvas.setPointerCapture(event.pointerId);
    last = point;
    begin((cursor = positionAt(point)));
  };
  canvas.onpointermove = (event) => {
    if (!last || !event.isPrimary) return;
    const way = minus([event.clientX, event.clientY], last);
    const probes = Math.ceil(Math.hypot(...way) / pixelsPerProbe);
    const passed = Array.from({ length: probes }, (_, n) =>
      positionAt(plus(last, times((n + 1) / probes, way))),
    );
    last = plus(last, way);
    extend(passed.filter(Boolean));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!last || !event.isPrimary) return;
    last = null;
    end();
  };
  canvas.onkeydown = (event) => {
    const { key, target } = event;
    if (Object.hasOwn(arrows, key)) {
      const nodes = [...canvas.querySelectorAll(".position")];
      const next =
        nodes[nearestBeyond(nodes.map(centreOnScreen), nodes.indexOf(target), arrows[key])];
      [target.tabIndex, next.tabIndex, cursor] = [-1, 0, next.dataset.position];
      next.focus();
    } else if (key === "Enter" || key === " ") {
      begin((cursor = target.dataset.position));
      end();
    } else return;
    event.preventDefault();
  };
}
