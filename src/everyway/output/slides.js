// Plays the slides that take an assembly apart or put it together, in the 3D view and on paper. A
// slide is [pieces, by, leaves]. page.js defines the other terms.
//
// `slides` has the slides of each listed solution, and `turns` says how each symmetry turns them.
// `ways` has the name of each direction along each axis.
function makeStage({ slides, turns, ways }) {
  const millisecondsPerSlide = 450;
  const mostNamed = 4; // as in pictures/slides.py, whose captions these repeat
  const slidesPerSheet = 12;
  let apart = false;
  let shown = {}; // the view, the direction and the step that are on the screen
  let animation = 0;

  // Returns a frame for each slide. It has the slide, the `part` of the assembly in which that
  // happens, the pieces of that part that are `staying`, and the `shifts` of all pieces before it.
  function framesOf(view) {
    const turn = turns[data.images[indexOf(view)]?.[imageOf(view)] ?? imageOf(view)];
    let shifts = stepsOf(view).map(() => [0, 0, 0]);
    let parts = [[...shifts.keys()]];
    return slides[indexOf(view)].map(([pieces, listedBy, leaves]) => {
      const by = turn ? listedBy.map((n, axis) => times(n, turn[axis])).reduce(plus) : listedBy;
      const part = parts.find((candidate) => candidate.includes(pieces[0]));
      const staying = part.filter((piece) => !pieces.includes(piece));
      const frame = { pieces, by, leaves, part, staying, shifts };
      if (leaves) parts = [pieces, staying, ...parts];
      else
        shifts = shifts.map((shift, piece) => (pieces.includes(piece) ? plus(shift, by) : shift));
      return frame;
    });
  }

  let cached = {};
  // Returns the view's bodies, its frames, and the region in which each of its parts slides.
  function assemblyOf(view) {
    if (cached.view !== view) {
      const bodies = solid.bodiesOf(laidBy(stepsOf(view)));
      const frames = framesOf(view);
      // Each part of the assembly has a fixed camera, which keeps all its slides in view.
      const regions = new Map();
      for (const [part, ofPart] of Map.groupBy(frames, (frame) => frame.part)) {
        const places = ofPart.flatMap(({ shifts }) =>
          part.map((piece) => [
            `${[piece, shifts[piece]]}`,
            { ...bodies[piece], shift: shifts[piece] },
          ]),
        );
        const different = [...new Map(places).values()];
        regions.set(part, frameRound(different));
      }
      cached = { view, bodies, frames, regions };
    }
    return cached;
  }

  // Returns the caption of each slide, in the order in which they are played.
  function captionsOf({ bodies, frames }) {
    const nameOfPiece = (piece) => bodies[piece].name;
    const groups = (listed, without) =>
      listed
        .filter((group) => group.length > 1 && !without.some((other) => `${other}` === `${group}`))
        .map((group) => {
          const names = group.map(nameOfPiece);
          if (names.length > mostNamed)
            names.splice(mostNamed - 1, Infinity, `${names.length - mostNamed + 1} others`);
          return `the group of ${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
        });
    let inHand = apart ? [[...bodies.keys()]] : [];
    return (apart ? frames : [...frames].reverse()).map(({ pieces, by, leaves, part, staying }) => {
      const halves = leaves ? [staying, pieces] : [part];
      const needed = apart ? [part] : halves;
      const sentences = [
        ...groups(inHand, needed).map((group) => `Set ${group} aside.`),
        ...groups(needed, inHand).map((group) => `Take up ${group}.`),
      ];
      if (needed.every((group) => group.length === 1))
        sentences.push(`Start with ${nameOfPiece(staying[0])}.`);
      inHand = apart ? halves : [part];
      const axis = by.findIndex(Boolean);
      const way = ways[axis][Number(by[axis] > 0 === apart)];
      const extent = leaves ? `and ${apart ? "out" : "in"}` : Math.abs(by[axis]);
      return [...sentences, `${pieces.map(nameOfPiece).join(", ")}: ${way} ${extent}`].join(" ");
    });
  }

  // Returns the scene of a frame. `progress` runs from 0 to 1 in the direction of taking apart.
  function sceneOf({ bodies, regions }, frame, progress) {
    const { pieces, by, leaves, part, staying, shifts } = frame;
    const corners = (group) =>
      group.flatMap((piece) => cornersOf({ ...bodies[piece], shift: shifts[piece] }));
    // Pieces that leave go on until there is an empty cell between them and the others.
    const axis = by.findIndex(Boolean);
    const along = (group) => corners(group).map((corner) => corner[axis] * Math.sign(by[axis]));
    const clearance = Math.max(Math.max(...along(staying)) - Math.min(...along(pieces)) + 2, 1);
    const whole = leaves ? times(clearance, by.map(Math.sign)) : by;
    return {
      bodies: part.map((piece) => {
        const isMarked = pieces.includes(piece);
        const shift = plus(shifts[piece], times(isMarked ? progress : 0, whole));
        return { ...bodies[piece], isMarked, shift };
      }),
      legend: bodies,
      frame: regions.get(part),
      arrow: times(apart ? 1 : -1, by),
    };
  }

  // Returns the frame of the slide with this number, which counts from 1 in the order of play.
  const frameOf = ({ frames }, number) => frames.at(apart ? number - 1 : -number);

  // Returns the scene when a slide has been played up to a fraction.
  const sceneDuring = (assembly, number, fraction) =>
    sceneOf(assembly, frameOf(assembly, number), apart ? fraction : 1 - fraction);

  // Plays one slide forwards or backwards, and then shows the last scene.
  function animate(assembly, number, isForwards, last) {
    const started = performance.now();
    const next = () => {
      const time = (performance.now() - started) / millisecondsPerSlide;
      if (time >= 1) return solid.viewer.show(last);
      const eased = time * time * (3 - 2 * time);
      solid.viewer.show(sceneDuring(assembly, number, isForwards ? eased : 1 - eased), "moving");
      animation = requestAnimationFrame(next);
    };
    next();
  }

  // Draws the view after this many slides, and returns the caption of the last one.
  function show(view, step) {
    const assembly = assemblyOf(view);
    const { bodies, frames, regions } = assembly;
    const number = Math.max(step, 1);
    const frame = frameOf(assembly, number);
    const isWhole = !frames.length || (apart && !step);
    const scene = isWhole
      ? { bodies, frame: regions.get(frames[0]?.part) }
      : sceneDuring(assembly, number, step ? 1 : 0);
    const stride = shown.view === view && shown.apart === apart ? step - shown.step : 0;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (Math.abs(stride) === 1 && !isCalm)
      animate(assembly, Math.max(step, shown.step), stride > 0, scene);
    else solid.viewer.show(scene);
    shown = { view, apart, step };
    // The layers show pieces that leave or come in where they lie in the assembly.
    solid.drawLayers((frame?.leaves && !isWhole ? sceneOf(assembly, frame, 0) : scene).bodies);
    for (const name of ["together", "apart"])
      byId(name).setAttribute("aria-pressed", apart === (name === "apart"));
    return step ? captionsOf(assembly)[step - 1] : "";
  }

  // Adds the view's key and all its slides for printing, seen from the same side as on the screen.
  function print(parent, view) {
    const assembly = assemblyOf(view);
    add(
      parent,
      "h2",
      {},
      `Solution ${nameOf(view)}: ${apart ? "taking it apart" : "putting it together"}`,
    );
    const key = add(parent, "p", { class: "row" });
    for (const { name, fill } of assembly.bodies) {
      const entry = add(key, "span", { class: "swatched" });
      add(entry, "i", { class: "swatch" }).style.background = fill;
      entry.append(name);
    }
    let sheet;
    captionsOf(assembly).forEach((caption, n) => {
      // The heading and the key take the room of one row on the first sheet.
      if (!n || (n + 3) % slidesPerSheet === 0)
        sheet = add(parent, "div", { class: "printed-slides" });
      const figure = add(sheet, "figure");
      // Pieces that leave or come in are shown outside, where it can be seen how they are turned.
      const fraction = frameOf(assembly, n + 1).leaves && !apart ? 0 : 1;
      solid.viewer.addPicture(figure, sceneDuring(assembly, n + 1, fraction), 230, 200, "#ffffff");
      add(figure, "figcaption", {}, `${n + 1}. ${caption}`);
    });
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
    print,
    stop: () => cancelAnimationFrame(animation),
    save: () => apart,
    load: (saved) => (apart = saved),
    lengthOf: (view) => slides[indexOf(view)]?.length ?? 0,
    assembledAt: () => (apart ? 0 : Infinity),
  };
}
