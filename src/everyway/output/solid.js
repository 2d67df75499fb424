// Shows a packing of cubes or balls in the player and the filter: in the 3D view, and layer by
// layer. `points` has the place in space of each cell, and `colours` has the fill and the dots of
// each patch.
function makeSolid({ hasBalls, points, colours }) {
  const unit = 22; // the side of a cell in the layers, in pixels, which keeps the names legible
  const shadeOfCopies = 0.7; // as in pictures/slides.py
  const layerOf = (cell) => Number(cellName(cell).split(",")[0]);
  const isPiece = (patch) => data.patches[patch].length > 3;
  const boardCells = data.board.flatMap(cellsOf);
  const paintOn = new Map(data.board.map((patch) => [cellsOf(patch)[0], colours[patch][1][0]]));
  const bodyOn = (cells, look) => ({
    cells,
    look,
    points: cells.map((cell) => points[cell]),
    paints: cells.map((cell) => paintOn.get(cell)),
    fill: "#a5a5b0",
  });
  const walls = bodyOn(boardCells, "walls");
  const viewer = makeViewer(byId("solid"), ({ cells }, index) => {
    if (state.tab === "filter") clickCell(cells[index]);
  });

  // Returns a body for each patch. Copies of a piece get names and shades of their own.
  function bodiesOf(patches) {
    const names = patches.map(labelOf);
    return patches.map((patch, n) => {
      const copies = names.filter((name) => name === names[n]).length;
      const copy = names.slice(0, n).filter((name) => name === names[n]).length;
      const [colour, paints] = colours[patch];
      const part = (shadeOfCopies * copy) / copies;
      const shade = (level) => Math.round(level * (1 - part) + 255 * isDark(colour) * part);
      const digits = channels(colour).map((level) => shade(level).toString(16).padStart(2, "0"));
      const name = copies > 1 ? `${names[n]}#${copy + 1}` : names[n];
      return { ...bodyOn(cellsOf(patch)), patch, name, paints, fill: `#${digits.join("")}` };
    });
  }

  let layers = new Map(); // the picture of each layer
  const planOf = (point, shift = [0, 0, 0]) => times(unit, plus(point, shift).slice(1).reverse());
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]]; // prettier-ignore
  const squareAt = (centre) => corners.map((corner) => plus(centre, times(unit / 2, corner)));
  const circleAt = ([x, y], radius = unit * 0.46) =>
    `M${x - radius},${y}a1,1 0 0 0 ${2 * radius},0a1,1 0 0 0 ${-2 * radius},0Z`;
  const shapeAt = (centres) =>
    hasBalls ? centres.map((centre) => circleAt(centre)).join("") : areaOf(centres.map(squareAt));

  // Draws the part of a body that lies in one layer, at these of its cells.
  function drawSlice(svg, { name, fill, points, paints, shift, isMarked }, indices) {
    const centres = indices.map((n) => planOf(points[n], shift));
    const d = shapeAt(centres);
    if (name === undefined) add(svg, "path", { d, class: "vacant" });
    else {
      add(svg, "path", { d, fill, "data-name": name });
      const border = hasBalls ? d : borderOf(centres.map(squareAt));
      const rim = add(svg, "path", { d: border, class: isMarked ? "latest" : "rim" });
      rim.classList.toggle("dark", isFaintInTheDark(fill));
    }
    indices.forEach((n, at) => {
      const dot = circleAt(plus(centres[at], [unit / 4, unit / 4]), unit / 7);
      if (paints[n]) add(svg, "path", { d: dot, fill: paints[n], class: "dot" });
    });
    if (name === undefined) return;
    const [x, y] = middlemost(centres);
    const style = `font-size:${clamp(40 / name.length, 9, 12)}px;stroke:${fill}`;
    add(svg, "text", { x, y, style, fill: inkOn(fill), class: "name" }, name);
  }

  // Draws each layer from above.
  function drawLayers(bodies) {
    const everywhere = bodies.flatMap(({ cells, points, shift = [0, 0, 0] }) =>
      cells.map((cell, n) => [...planOf(points[n], shift), layerOf(cell) + shift[0]]),
    );
    const [[left, top, first], [right, bottom, last]] = boxOf(everywhere);
    const [wide, tall] = [right - left + unit + 4, bottom - top + unit + 4];
    const viewBox = `${left - unit / 2 - 2} ${top - unit / 2 - 2} ${wide} ${tall}`;
    byId("layers").replaceChildren();
    layers = new Map();
    for (let layer = first; layer <= last; layer++) {
      const figure = add(byId("layers"), "figure", {}, `layer ${layer}`);
      layers.set(layer, add(figure, "svg", { viewBox, width: wide, height: tall }));
    }
    for (const body of [...bodies].sort((a, b) => Boolean(a.isMarked) - Boolean(b.isMarked))) {
      const layerAt = (n) => layerOf(body.cells[n]) + (body.shift?.[0] ?? 0);
      for (const [layer, indices] of Map.groupBy(body.cells.keys(), layerAt))
        drawSlice(layers.get(layer), body, indices);
    }
  }

  return {
    viewer,
    bodiesOf,
    drawLayers,
    // Shows the board with the laid pieces, of which `all` are those of the whole solution.
    show(laid, marked = [], all = laid) {
      const pieces = (patches) => visible([...data.board, ...patches]).filter(isPiece);
      const legend = bodiesOf(pieces(all));
      const present = new Set(pieces(laid));
      const bodies = legend
        .filter(({ patch }) => present.has(patch))
        .map((body) => ({ ...body, isMarked: marked.includes(body.patch) }));
      const covered = new Set([...bodies.flatMap(({ cells }) => cells), ...laid.flatMap(cellsOf)]);
      // In the filter, a bead stands in each open cell, so that one can be clicked in space too.
      const open = state.tab === "filter" ? boardCells.filter((cell) => !covered.has(cell)) : [];
      const beads = bodyOn(
        open.filter((cell) => cell !== state.cell),
        "beads",
      );
      const chosen = {
        ...bodyOn(
          open.filter((cell) => cell === state.cell),
          "beads",
        ),
        fill: "#e6007e",
        isMarked: true,
      };
      viewer.show({ bodies: [walls, ...bodies, beads, chosen], legend, hasBalls });
      drawLayers([walls, ...bodies]);
    },
    // Adds a small picture of a patch in the board, among pinned pieces that can be seen through.
    addChoice(parent, pinned, patch) {
      const body = (drawn, look) => ({ ...bodiesOf([drawn])[0], name: undefined, look });
      const others = pinned.filter(isPiece).map((other) => body(other, "glass"));
      const choice = isPiece(patch) ? body(patch) : bodyOn(cellsOf(patch), "glass");
      viewer.addPicture(parent, { bodies: [walls, ...others, choice], hasBalls }, 130, 120);
    },
    // Returns the picture that has the cell, and the cell's outline in it.
    placeOf: (cell) => [layers.get(layerOf(cell)), shapeAt([planOf(points[cell])])],
  };
}
