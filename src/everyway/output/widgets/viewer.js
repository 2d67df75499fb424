// The 3D view of cubes or balls, which the user can turn, zoom and explode, and in which each piece
// can be hidden or made see-through. raster.js draws the pixels, and describes a body.
//
// A scene has `bodies`, of which those with a `name` are pieces, and `hasBalls`. It may also have:
// - `legend`, the pieces to list in the key, if they are more than those that are drawn;
// - `frame`, a region from `frameRound` that stays in view, so that the camera holds still while
//   pieces move;
// - `arrow`, the direction in which the marked pieces move.
// `onPick` is called with a body and the index of its cell when the user clicks on one.
function makeViewer(parent, onPick = () => {}) {
  const firstCamera = { turn: 0.55, tilt: 0.5, zoom: 1 };
  const radiansPerPixel = 0.011;
  const radiansPerKey = Math.PI / 12;
  const zoomPerStep = 1.25;
  const pixelsForDrag = 5; // A pointer that moves less than this has clicked.
  // A still picture has more pixels than the screen, which smooths its lines. A moving one has
  // fewer.
  const mostPixels = { still: 1.5e6, moving: 0.35e6 };
  const millisecondsUntilStill = 120;
  const nextLook = { solid: "glass", glass: "hidden", hidden: "solid" };
  const lookInWords = { solid: "", glass: "see-through", hidden: "hidden" };

  const camera = { ...firstCamera };
  const looks = new Map(); // for each piece's name, unless it is solid
  const lookOf = (name) => looks.get(name) ?? "solid";
  let scene = { bodies: [] };
  let raster = null;
  let explosion = { key: "" };
  let stillTimer;
  let isFramePending = false;

  parent.classList.add("viewer");
  const canvas = add(parent, "canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "The 3D view. The arrow keys turn it, + and - zoom, and E explodes it.",
  });
  const tools = add(parent, "div", { class: "row" });
  addButton(tools, "zoom out", "−", () => zoomBy(1 / zoomPerStep), { "aria-label": "Zoom out" });
  addButton(tools, "zoom in", "+", () => zoomBy(zoomPerStep), { "aria-label": "Zoom in" });
  const sliderLabel = add(tools, "label", {}, "Explode");
  const slider = add(sliderLabel, "input", { type: "range", min: 0, max: 1, step: 0.02, value: 0 });
  addButton(tools, "reset view", "Reset view", reset);
  const legend = add(parent, "div", { class: "row legend", "aria-label": "Pieces", role: "group" });

  // Returns how far each piece moves in a full explosion. The pieces of a burr have nearly the same
  // centre, so they start in different directions, and push each other away until their boxes part.
  function scatter(pieces) {
    const boxes = pieces.map(({ points }) => boxOf(points));
    const sizes = boxes.map(([low, high]) => minus(high, low));
    const homes = boxes.map(mean);
    const middle = mean(homes);
    const places = homes.map((home, n) => {
      const height = 1 - (2 * n + 1) / pieces.length;
      const spiral = [height, Math.cos(2.4 * n), Math.sin(2.4 * n)];
      return plus(times(1.6, minus(home, middle)), times(0.3, spiral));
    });
    for (let round = 0, isCrowded = true; isCrowded && round < 100; round++) {
      isCrowded = false;
      for (const a of places.keys())
        for (let b = 0; b < a; b++) {
          const apart = minus(places[a], places[b]);
          if (apart.some((n, axis) => Math.abs(n) > (sizes[a][axis] + sizes[b][axis]) / 2 + 2))
            continue;
          const push = times(0.4 / (Math.hypot(...apart) || 1), apart);
          [places[a], places[b]] = [plus(places[a], push), minus(places[b], push)];
          isCrowded = true;
        }
    }
    return places.map((place, n) => minus(plus(middle, place), homes[n]));
  }

  // Returns the scene's bodies with the looks and the explosion that the user has chosen.
  function arranged() {
    const pieces = scene.bodies.filter(({ name }) => name !== undefined);
    const amount = pieces.length > 1 ? Number(slider.value) : 0;
    const key = amount && JSON.stringify(pieces.map(({ name, points }) => [name, boxOf(points)]));
    if (amount && key !== explosion.key) explosion = { key, shifts: scatter(pieces) };
    return scene.bodies.map((body) => {
      const piece = pieces.indexOf(body);
      if (piece < 0) return amount ? { ...body, look: "hidden" } : body;
      const burst = amount ? times(amount, explosion.shifts[piece]) : [0, 0, 0];
      return { ...body, look: lookOf(body.name), shift: plus(body.shift ?? [0, 0, 0], burst) };
    });
  }

  // Returns the middle of the bodies and the frame, and the cells that they take on the screen.
  // That does not depend on the turn, so the picture keeps its size while it spins.
  function extentOf(bodies, frame) {
    const [low, high] = boxOf([...(frame?.box ?? []), ...bodies.flatMap(cornersOf)]);
    const centre = mean([low, high]);
    const [tall, deep, wide] = minus(high, low).map((side) => side + 1);
    const framed = frame ? frame.radius + Math.hypot(...minus(mean(frame.box), centre)) : 0;
    const diameter = 2 * Math.max(framed, radiusOf(bodies, centre)) + Math.sqrt(3);
    const across = Math.min(Math.hypot(deep, wide), diameter);
    const down = across * Math.abs(Math.sin(camera.tilt)) + tall * Math.cos(camera.tilt);
    return { centre, across, down: Math.min(down, diameter) };
  }

  // Draws a scene on a canvas. `density` is the canvas's pixels for one pixel of the page.
  function render(target, into, { bodies, hasBalls, frame, arrow }, density, background, zoom) {
    const { centre, across, down } = extentOf(bodies, frame);
    const scale = 0.96 * zoom * Math.min(target.width / across, target.height / down);
    const lineWidth = Math.max(Math.min(density, scale / 14), 0.8);
    const seen = into.draw(bodies, { hasBalls, background, camera, centre, scale, lineWidth });
    const pen = target.getContext("2d");
    pen.putImageData(into.image, 0, 0);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { lineJoin: "round", lineCap: "round" });
    const write = (text, [x, y], size, ink, halo) => {
      pen.font = `600 ${size * density}px system-ui, sans-serif`;
      Object.assign(pen, { fillStyle: ink, strokeStyle: halo, lineWidth: 3 * density });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    const line = (points, colour, thickness) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth: thickness * density });
      pen.stroke(new Path2D(`M${points.map(([x, y]) => `${x},${y}`).join(" ")}`));
    };
    const onScreen = (way, length) =>
      times(length * density, into.axes.map((axis, n) => times(way[n], axis)).reduce(plus));
    const nameSize = clamp((0.8 * scale) / density, 7, 12); // in pixels of the page
    bodies.forEach(({ name, fill }, n) => {
      if (name && seen[n].length) write(name, middlemost(seen[n]), nameSize, inkOn(fill), fill);
    });
    if (!arrow) return;
    // The captions name directions, so the picture shows where they point as it is turned.
    const origin = [44 * density, target.height - 36 * density, 0];
    ["up", "forward", "right"].forEach((word, axis) => {
      const way = [0, 1, 2].map((other) => Number(other === axis));
      line([origin, plus(origin, onScreen(way, 18))], "#888888", 1.2);
      write(word, plus(origin, onScreen(way, 30)), 10, inkOn(background), background);
    });
    const middle = [target.width - 30 * density, target.height - 30 * density, 0];
    const [x, y] = onScreen(arrow.map(Math.sign), 22);
    const tip = plus(middle, [x, y, 0]);
    const barb = (side) => plus(middle, [x / 2 + (side * y) / 3, y / 2 - (side * x) / 3, 0]);
    line([minus(middle, [x, y, 0]), tip, barb(1), tip, barb(-1)], "#e6007e", 3);
  }

  // Draws the view now. After a moving picture, a still one follows unless the motion goes on.
  function draw(pace = "still") {
    clearTimeout(stillTimer);
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return;
    if (!scene.bodies.length) return canvas.getContext("2d").reset();
    const allowed = Math.sqrt(mostPixels[pace] / (clientWidth * clientHeight));
    const density = Math.min(allowed, Math.max(devicePixelRatio, 2));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * density));
    if (canvas.width !== width || canvas.height !== height || !raster) {
      Object.assign(canvas, { width, height });
      raster = new Raster(width, height);
    }
    const background = getComputedStyle(canvas).getPropertyValue("--card").trim();
    render(canvas, raster, { ...scene, bodies: arranged() }, density, background, camera.zoom);
    if (pace === "moving") stillTimer = setTimeout(draw, millisecondsUntilStill);
  }

  // Draws the view with the browser's next frame, however many events come before that.
  function drawSoon() {
    if (isFramePending) return;
    isFramePending = true;
    requestAnimationFrame(() => {
      isFramePending = false;
      draw("moving");
    });
  }

  function drawLegend() {
    const pieces = scene.legend ?? scene.bodies.filter(({ name }) => name !== undefined);
    sliderLabel.hidden = pieces.length < 2;
    keepingFocus(() => {
      legend.replaceChildren();
      for (const { name, fill } of pieces) {
        const look = lookOf(name);
        const change = () => {
          looks.set(name, nextLook[look]);
          drawLegend();
          draw();
        };
        const title = "Click to see through this piece, again to hide it, and again to show it.";
        const button = addButton(legend, `look ${name}`, "", change, {
          class: `swatched ${look}`,
          title,
        });
        add(button, "i", { class: "swatch" }).style.background = fill;
        button.append(name);
        if (lookInWords[look]) add(button, "small", {}, lookInWords[look]);
      }
    });
  }

  function turnBy(right, down) {
    camera.turn -= right;
    camera.tilt = clamp(camera.tilt + down, -Math.PI / 2, Math.PI / 2);
    drawSoon();
  }

  function zoomBy(factor) {
    camera.zoom = clamp(camera.zoom * factor, 0.4, 6);
    drawSoon();
  }

  function reset() {
    Object.assign(camera, firstCamera);
    slider.value = 0;
    looks.clear();
    drawLegend();
    draw();
  }

  // One pointer turns the view, and two fingers zoom it.
  const pointers = new Map();
  let travelled = 0;
  canvas.onmousedown = (event) => event.preventDefault(); // The arrow keys keep their usual job.
  canvas.onpointerdown = ({ pointerId, clientX, clientY }) => {
    canvas.setPointerCapture(pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(pointerId, [clientX, clientY]);
  };
  canvas.onpointermove = ({ pointerId, clientX, clientY }) => {
    const [before, now] = [pointers.get(pointerId), [clientX, clientY]];
    if (!before) return;
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    const distance = (a, b) => Math.hypot(...minus(a, b));
    pointers.set(pointerId, now);
    travelled += distance(now, before);
    if (other) zoomBy((distance(now, other) || 1) / (distance(before, other) || 1));
    else turnBy(...times(radiansPerPixel, minus(now, before)));
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, pointerId, offsetX, offsetY }) => {
    if (!pointers.delete(pointerId) || type !== "pointerup" || travelled > pixelsForDrag) return;
    const density = canvas.width / canvas.clientWidth;
    const picked = raster?.at(offsetX * density, offsetY * density);
    if (scene.bodies[picked?.body]) onPick(scene.bodies[picked.body], picked.cell);
  };
  const onWheel = (event) => {
    event.preventDefault();
    zoomBy(zoomPerStep ** clamp(-event.deltaY / (event.deltaMode ? 3 : 100), -1, 1));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  slider.oninput = drawSoon;
  new ResizeObserver(() => draw()).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => draw();

  return {
    // Shows a scene. `pace` is "moving" for a frame of an animation.
    show(next, pace = "still") {
      scene = next;
      if (pace === "still") drawLegend();
      draw(pace);
    },
    // Adds a picture of another scene, from the same side, with this size in pixels of the page.
    addPicture(holder, other, width, height, background) {
      const picture = add(holder, "canvas", { width: 2 * width, height: 2 * height });
      background ??= getComputedStyle(canvas).getPropertyValue("--card").trim();
      render(picture, new Raster(picture.width, picture.height), other, 2, background, 1);
    },
    // Acts on a key, and returns whether it had a use. The arrows need Shift or the focus.
    press({ key, shiftKey, target }) {
      if (Object.hasOwn(arrows, key) && (shiftKey || target === canvas))
        turnBy(arrows[key][1] * radiansPerKey, arrows[key][0] * radiansPerKey);
      else if (["+", "=", "-"].includes(key)) zoomBy(key === "-" ? 1 / zoomPerStep : zoomPerStep);
      else if (key.toLowerCase() === "e") {
        slider.value = Number(slider.value) ? 0 : 1;
        draw();
      } else if (key === "0") reset();
      else return false;
      return true;
    },
    save: () => ({ camera, looks: [...looks], explosion: slider.value }),
    load(saved) {
      Object.assign(camera, saved.camera);
      for (const [name, look] of saved.looks) looks.set(name, look);
      slider.value = saved.explosion;
    },
  };
}

// Returns the two corners of the box round a body's cells, where it has moved to.
const cornersOf = ({ points, shift = [0, 0, 0] }) =>
  points.length ? boxOf(points).map((corner) => plus(corner, shift)) : [];

// Returns the greatest distance from the centre to a cell of the bodies.
function radiusOf(bodies, centre) {
  let squared = 0;
  for (const { points, shift = [0, 0, 0] } of bodies) {
    const [a, b, c] = minus(shift, centre);
    for (const [z, y, x] of points)
      squared = Math.max(squared, (z + a) ** 2 + (y + b) ** 2 + (x + c) ** 2);
  }
  return Math.sqrt(squared);
}

// Returns the region that the bodies take, as a box and the radius of a ball with the same centre.
function frameRound(bodies) {
  const box = boxOf(bodies.flatMap(cornersOf));
  return { box, radius: radiusOf(bodies, mean(box)) };
}
