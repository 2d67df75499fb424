// Plays the slides of an assembly, either way. A slide is [pieces, by, leaves]. The pieces leave the
// board, so they get a view of their own, in which their stamps are shifted.
function makeStage({ slides, turns, ways, arrows, axes, origin, unit, nearestFlat, depthAStep }) {
  let apart = false;
  const plus = (a, b) => a.map((own, axis) => own + b[axis]);
  const times = (factor, vector) => vector.map((own) => factor * own);
  const along = (directions, by) => by.map((own, axis) => times(own, directions[axis])).reduce(plus);
  const pointOf = (cell) => data.cells[cell][0].split(",").map(Number);

  // Before each slide: the pieces that are together, and how far each piece has gone.
  function framesOf(view) {
    const turn = turns[data.images[indexOf(view)]?.[view % mostImages] ?? view % mostImages];
    let shifts = stepsOf(view).map(() => [0, 0, 0]);
    let parts = [shifts.map((_, piece) => piece)];
    const whole = { part: parts[0], shifts, pieces: [] };
    const frames = slides[indexOf(view)].map(([pieces, listedBy, leaves]) => {
      const [by, part] = [turn ? along(turn, listedBy) : listedBy, parts.find((own) => own.includes(pieces[0]))];
      const frame = { part, shifts, pieces, by, leaves };
      if (leaves) parts = [pieces, part.filter((piece) => !pieces.includes(piece)), ...parts];
      else shifts = shifts.map((shift, piece) => (pieces.includes(piece) ? plus(shift, by) : shift));
      return frame;
    });
    return [whole, frames];
  }

  // The picture after so many slides. One that leaves is shown as it starts, with its arrow.
  function frameAt(whole, frames, step) {
    if (apart) return step ? { ...frames[step - 1], shifts: frames[step - Boolean(frames[step - 1].leaves)].shifts } : whole;
    if (!frames.length) return whole;
    const frame = frames.at(-Math.max(step, 1));
    if (!step) return { ...frame, part: frame.part.filter((piece) => !frame.pieces.includes(piece)), pieces: [], by: null };
    return { ...frame, by: times(-1, frame.by) };
  }

  // Each stamp of the frame with its layer; or with null, if it is of the isometric view.
  function stampsOf({ part, shifts, pieces }, patches) {
    return part.flatMap((piece) => {
      const [, cells, stamps, marks] = data.patches[patches[piece]];
      const [shift, [right, down]] = [shifts[piece], along(axes, shifts[piece])];
      return [...stamps, ...(pieces.includes(piece) ? marks : [])].map(([depth, shape, x, y, fill]) => {
        if (depth >= nearestFlat) return [null, depth + depthAStep * shift.reduce((a, b) => a + b), shape, x + right, y + down, fill];
        const away = (cell) => Math.hypot(...plus(data.cells[cell][2], [-x, -y]));
        const cell = cells.reduce((a, b) => (away(b) < away(a) ? b : a));
        const [[layer, row, column], [middle, centre]] = [plus(pointOf(cell), shift), data.cells[cell][2]];
        return [layer, depth, shape, column * unit + x - middle, row * unit + y - centre, fill];
      });
    }).sort((a, b) => a[1] - b[1]);
  }

  // The least and the greatest coordinates of the pieces in any of the frames, flat and isometric.
  function boundsOf(frames, patches) {
    const bounds = [0, 1, 2, 3, 4].map(() => [Infinity, -Infinity]);
    for (const { part, shifts } of frames)
      for (const piece of part)
        for (const cell of cellsOf(patches[piece])) {
          const point = plus(pointOf(cell), shifts[piece]);
          [...point, ...plus(along(axes, point), origin)].forEach((own, n) => {
            bounds[n] = [Math.min(bounds[n][0], own), Math.max(bounds[n][1], own)];
          });
        }
    return bounds;
  }

  function draw(parent, stamps, layer, [[left, right], [top, bottom]], margin) {
    const viewBox = [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
    const svg = add(parent, "svg", { viewBox: viewBox.join(" ") });
    for (const [own, , shape, x, y, fill] of stamps) if (own === layer) add(svg, "use", { href: `#s${shape}`, x, y, fill });
    return svg;
  }

  let known = {};
  function show(view, step) {
    const patches = laidBy(stepsOf(view));
    if (known.view !== view) {
      const [whole, frames] = framesOf(view);
      known = { view, whole, frames, bounds: boundsOf([whole, ...frames], patches) };
    }
    const frame = frameAt(known.whole, known.frames, step);
    const [layers, rows, columns, across, down] = known.bounds;
    const stamps = stampsOf(frame, patches);
    byId("solid").replaceChildren(), byId("layers").replaceChildren();
    const solid = draw(byId("solid"), stamps, null, [across, down], unit);
    byId("layers").style.setProperty("--wide", `${Math.min((columns[1] - columns[0] + 1) * 20, 120)}px`);
    const flat = {};
    for (let layer = layers[0]; layer <= layers[1]; layer++)
      flat[layer] = draw(add(byId("layers"), "figure", {}, `layer ${layer}`), stamps, layer, [times(unit, columns), times(unit, rows)], unit / 2 + 2);
    for (const piece of frame.part) {
      const [layer, row, column] = plus(pointOf(cellsOf(patches[piece])[0]), frame.shifts[piece]);
      add(flat[layer], "text", { x: (column - 0.4) * unit, y: (row - 0.15) * unit, class: "number" }, piece + 1);
    }
    for (const name of ["together", "apart"]) byId(name).setAttribute("aria-pressed", apart === (name === "apart"));
    if (!frame.by) return "";
    const axis = frame.by.findIndex(Boolean);
    const forwards = Number(frame.by[axis] > 0);
    add(solid, "use", { href: `#s${arrows[axis][forwards]}`, x: across[0] - unit / 3, y: down[0] - unit / 3 });
    const extent = frame.leaves ? `and ${apart ? "out" : "in"}` : Math.abs(frame.by[axis]);
    return `${frame.pieces.map((piece) => `${labelOf(patches[piece])} (${piece + 1})`).join(", ")}: ${ways[axis][forwards]} ${extent}`;
  }

  // Turning round keeps the place.
  for (const name of ["together", "apart"])
    byId(name).onclick = () => {
      const step = apart === (name === "apart") ? state.step : lengthOf(state.solution) - state.step;
      (apart = name === "apart"), goTo(step);
    };
  const [save, load] = [() => apart, (saved) => (apart = saved)];
  return { show, save, load, lengthOf: (view) => slides[indexOf(view)]?.length ?? 0, assembledAt: () => (apart ? 0 : Infinity) };
}
