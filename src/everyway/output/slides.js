// Animates the slides that take an assembly apart or put it together. A slide is [pieces, by,
// leaves]. The pieces move off the board, so they are drawn in separate pictures, with their stamps
// shifted. page.js defines the other terms.
//
// `slides` has the slides of each listed solution, and `turns` says how each symmetry turns them.
// `ways` and `arrows` have the name and the shape for each direction along each axis. `axes` and
// `origin` project a cell into the isometric picture, whose stamps have at least `leastDepth`.
function makeStage({ slides, turns, ways, arrows, axes, origin, unit, leastDepth, depthPerStep }) {
  let apart = false;
  const plus = (a, b) => a.map((value, axis) => value + b[axis]);
  const times = (factor, vector) => vector.map((value) => factor * value);
  const along = (directions, by) =>
    by.map((value, axis) => times(value, directions[axis])).reduce(plus);
  const pointOf = (cell) => data.cells[cell][0].split(",").map(Number);

  // Returns the frame of the whole assembly, and a frame for each slide. A frame has the pieces
  // that are still together before the slide, and how far each piece has gone by then.
  function framesOf(view) {
    const turn = turns[data.images[indexOf(view)]?.[imageOf(view)] ?? imageOf(view)];
    let shifts = stepsOf(view).map(() => [0, 0, 0]);
    let parts = [shifts.map((_, piece) => piece)];
    const whole = { part: parts[0], shifts, pieces: [] };
    const frames = slides[indexOf(view)].map(([pieces, listedBy, leaves]) => {
      const by = turn ? along(turn, listedBy) : listedBy;
      const part = parts.find((candidate) => candidate.includes(pieces[0]));
      const frame = { part, shifts, pieces, by, leaves };
      if (leaves) parts = [pieces, part.filter((piece) => !pieces.includes(piece)), ...parts];
      else
        shifts = shifts.map((shift, piece) => (pieces.includes(piece) ? plus(shift, by) : shift));
      return frame;
    });
    return [whole, frames];
  }

  // Returns the frame to show after this many slides. If the last slide takes pieces away, they are
  // shown where it starts, with its arrow.
  function frameAt(whole, frames, step) {
    if (apart) {
      if (!step) return whole;
      const last = frames[step - 1];
      return last.leaves ? last : { ...last, shifts: frames[step].shifts };
    }
    if (!frames.length) return whole;
    const frame = frames.at(-Math.max(step, 1));
    if (!step)
      return {
        ...frame,
        part: frame.part.filter((piece) => !frame.pieces.includes(piece)),
        pieces: [],
        by: null,
      };
    return { ...frame, by: times(-1, frame.by) };
  }

  // Returns the frame's stamps, each preceded by the number of the layer in which it is drawn, or
  // by null if it belongs to the isometric picture.
  function stampsOf({ part, shifts, pieces }, patches) {
    return part
      .flatMap((piece) => {
        const [, cells, stamps, marks] = data.patches[patches[piece]];
        const shift = shifts[piece];
        const [right, down] = along(axes, shift);
        return [...stamps, ...(pieces.includes(piece) ? marks : [])].map(
          ([depth, shape, x, y, fill]) => {
            if (depth >= leastDepth)
              return [
                null,
                depth + depthPerStep * shift.reduce((a, b) => a + b),
                shape,
                x + right,
                y + down,
                fill,
              ];
            const away = (cell) => Math.hypot(...plus(data.cells[cell][2], [-x, -y]));
            const cell = cells.reduce((a, b) => (away(b) < away(a) ? b : a));
            const [layer, row, column] = plus(pointOf(cell), shift);
            const [centreX, centreY] = data.cells[cell][2];
            return [
              layer,
              depth,
              shape,
              column * unit + x - centreX,
              row * unit + y - centreY,
              fill,
            ];
          },
        );
      })
      .sort((a, b) => a[1] - b[1]);
  }

  // The least and the greatest coordinates of the pieces in any of the frames, flat and isometric.
  function boundsOf(frames, patches) {
    const bounds = [0, 1, 2, 3, 4].map(() => [Infinity, -Infinity]);
    for (const { part, shifts } of frames)
      for (const piece of part)
        for (const cell of cellsOf(patches[piece])) {
          const point = plus(pointOf(cell), shifts[piece]);
          [...point, ...plus(along(axes, point), origin)].forEach((value, n) => {
            bounds[n] = [Math.min(bounds[n][0], value), Math.max(bounds[n][1], value)];
          });
        }
    return bounds;
  }

  function draw(parent, stamps, layer, [[left, right], [top, bottom]], margin) {
    const viewBox = [
      left - margin,
      top - margin,
      right - left + 2 * margin,
      bottom - top + 2 * margin,
    ];
    const svg = add(parent, "svg", { viewBox: viewBox.join(" ") });
    for (const [stampLayer, , shape, x, y, fill] of stamps)
      if (stampLayer === layer) add(svg, "use", { href: `#s${shape}`, x, y, fill });
    return svg;
  }

  let cached = {};
  // Draws the view after this many slides, and returns the caption of the last one.
  function show(view, step) {
    const patches = laidBy(stepsOf(view));
    if (cached.view !== view) {
      const [whole, frames] = framesOf(view);
      cached = { view, whole, frames, bounds: boundsOf([whole, ...frames], patches) };
    }
    const frame = frameAt(cached.whole, cached.frames, step);
    const [layers, rows, columns, across, down] = cached.bounds;
    const stamps = stampsOf(frame, patches);
    byId("solid").replaceChildren();
    byId("layers").replaceChildren();
    const solid = draw(byId("solid"), stamps, null, [across, down], unit);
    byId("layers").style.setProperty(
      "--wide",
      `${Math.min((columns[1] - columns[0] + 1) * 20, 120)}px`,
    );
    const flat = {};
    for (let layer = layers[0]; layer <= layers[1]; layer++)
      flat[layer] = draw(
        add(byId("layers"), "figure", {}, `layer ${layer}`),
        stamps,
        layer,
        [times(unit, columns), times(unit, rows)],
        unit / 2 + 2,
      );
    for (const piece of frame.part) {
      const [layer, row, column] = plus(pointOf(cellsOf(patches[piece])[0]), frame.shifts[piece]);
      add(
        flat[layer],
        "text",
        { x: (column - 0.4) * unit, y: (row - 0.15) * unit, class: "number" },
        piece + 1,
      );
    }
    for (const name of ["together", "apart"])
      byId(name).setAttribute("aria-pressed", apart === (name === "apart"));
    if (!frame.by) return "";
    const axis = frame.by.findIndex(Boolean);
    const forwards = Number(frame.by[axis] > 0);
    add(solid, "use", {
      href: `#s${arrows[axis][forwards]}`,
      x: across[0] - unit / 3,
      y: down[0] - unit / 3,
    });
    const extent = frame.leaves ? `and ${apart ? "out" : "in"}` : Math.abs(frame.by[axis]);
    const names = frame.pieces.map((piece) => `${labelOf(patches[piece])} (${piece + 1})`);
    return `${names.join(", ")}: ${ways[axis][forwards]} ${extent}`;
  }

  // Changing the direction keeps the pieces where they are.
  for (const name of ["together", "apart"])
    byId(name).onclick = () => {
      const step =
        apart === (name === "apart") ? state.step : lengthOf(state.solution) - state.step;
      apart = name === "apart";
      goTo(step);
    };
  return {
    show,
    save: () => apart,
    load: (saved) => (apart = saved),
    lengthOf: (view) => slides[indexOf(view)]?.length ?? 0,
    assembledAt: () => (apart ? 0 : Infinity),
  };
}
