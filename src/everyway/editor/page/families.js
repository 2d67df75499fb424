// What the editor shows for each family of puzzles. canvas.js defines a shape.
//
// `shapes(drawing)` returns the canvases. Each is a shape with these further fields:
// - `id` and `caption` name it, and `help` says how to draw on it.
// - `brushes` have an `id`, a `text`, perhaps a `fill`, and the `mark` that they put into the
//   picture which `picture(drawing)` returns. `paint` replaces the usual way of doing that, and
//   `within` returns a picture to whose cells the brush keeps.
// - `owner(drawing)` returns the object with its `size`, and `layers(drawing)` all that lies on it.
// - `addProperties(parent)` adds its own controls.
// `addShapeButtons` and `addSettings` add the family's other controls, and `tidy` follows a stroke.
const boardFill = "#c9c9d1";
const byMark = (picture) => Map.groupBy(Object.keys(picture), (cell) => picture[cell]);
const colourNames = "red blue yellow green orange purple pink brown cyan grey black white".split(
  " ",
);
const capitals = [..."ABCDEFGHIJKLMNPQRSTUVWYZ"]; // O and X could be taken for a gap or a wall.
const toggleHelp = "Click or drag to paint. Painting a cell again clears it.";

// Returns the first letter that is not taken, or else a letter with a number.
function freeName(taken) {
  for (let round = 0; ; round++) {
    const free = capitals
      .map((letter) => letter + (round || ""))
      .find((name) => !taken.includes(name));
    if (free) return free;
  }
}

const setting = (key) => (value) => change(({ settings }) => (settings[key] = value));

// The brushes for the colours of single cells, which lie only where the shape has a cell.
const paintBrushes = (picture, within) =>
  view.paints.map(([mark, fill]) => ({
    id: `paint ${mark}`,
    text: mark,
    title: `colour ${mark}`,
    fill,
    mark,
    picture,
    within,
  }));

// Returns the name of the piece that a mark of the picture `placed` stands for.
const placedName = (mark, names) =>
  names.includes(mark) ? mark : names.find((name) => name.toLowerCase() === mark.toLowerCase());

function boardShape({ size, pictures, pieces }) {
  const names = pieces.map(({ name }) => name);
  const cells = byMark(pictures.board);
  const onBoard = (drawing) => drawing.pictures.board;
  const placed = [...byMark(pictures.placed)].map(([mark, covered]) => ({
    cells: covered,
    name: mark,
    fill: view.fills[names.indexOf(placedName(mark, names))] ?? boardFill,
  }));
  const fixed = pieces.flatMap(({ name, cells, is_fixed }, n) =>
    is_fixed ? [{ cells: Object.keys(cells), name, fill: view.fills[n] ?? boardFill }] : [],
  );
  const covered = new Set([...placed, ...fixed].flatMap((part) => part.cells));
  const free = (mark) => (cells.get(mark) ?? []).filter((cell) => !covered.has(cell));
  // A second brush, in the other letter case, tells apart two copies that touch.
  const placing = pieces.flatMap(({ name, high, cells, is_fixed }, n) => {
    const twin = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
    const marks = high !== 1 && !names.includes(twin) ? [name, twin] : [name];
    return (is_fixed || !Object.keys(cells).length ? [] : marks).map((mark) => ({
      id: `place ${mark}`,
      text: mark === name ? name : `${name}, a copy that touches another`,
      menu: "Place a piece",
      fill: view.fills[n],
      mark,
      picture: (drawing) => drawing.pictures.placed,
      within: onBoard,
    }));
  });
  return {
    id: "board",
    caption: "Board",
    help: `${toggleHelp} To place a piece in advance, choose it and paint its cells.`,
    size,
    lattice: latticeOf(pictures.board),
    parts: [
      { cells: free("#"), fill: boardFill },
      { cells: free("?"), fill: boardFill, isOptional: true, hasNoRim: true },
      ...placed,
      ...fixed,
    ],
    dots: pictures.colours,
    words: pictures.labels,
    brushes: [
      { id: "cell", text: "Cell", mark: "#", picture: onBoard },
      { id: "optional", text: "Optional cell", mark: "?", picture: onBoard },
      ...paintBrushes((drawing) => drawing.pictures.colours, onBoard),
      ...placing,
    ],
    owner: (drawing) => drawing,
    layers: (drawing) => [
      ...Object.values(drawing.pictures),
      ...drawing.pieces.flatMap((piece) => (piece.is_fixed ? [piece.cells, piece.colours] : [])),
    ],
  };
}

const orients = [
  ["free", "turn and flip"],
  ["rotate", "only turn"],
  ["fixed", "lie as drawn"],
];

function addPieceProperties(parent, piece, index) {
  const edit = (act) => (value) => change((drawing) => act(drawing.pieces[index], value, drawing));
  // Renames the piece in the picture of placed pieces, or with no name takes it off the board.
  function renamePlaced({ pictures: { placed }, pieces }, name) {
    const names = pieces.map((other) => other.name);
    for (const [cell, mark] of Object.entries(placed))
      if (placedName(mark, names) === names[index])
        placed[cell] = mark === names[index] ? name : name.toLowerCase();
  }
  addText(
    parent,
    "Name",
    piece.name,
    edit((own, name, drawing) => {
      renamePlaced(drawing, name.trim());
      own.name = name.trim();
    }),
  );
  if (!piece.is_fixed) {
    // One number is the usual case, so the second field follows the first until it differs.
    addNumber(
      parent,
      "Copies",
      piece.low,
      0,
      edit((own, low) => {
        const follows = own.high !== null && (own.high === own.low || own.high < low);
        Object.assign(own, { low: low ?? 0, high: follows ? (low ?? 0) : own.high });
      }),
    );
    addNumber(
      parent,
      "up to",
      piece.high,
      0,
      edit((own, high) => {
        Object.assign(own, { high, low: Math.min(own.low, high ?? Infinity) });
      }),
      "any",
    );
    addChoice(
      parent,
      "It may",
      piece.orient,
      [["", "move as all do"], ...orients],
      edit((own, orient) => (own.orient = orient)),
    );
  }
  const colours = [["", "automatic"], ...colourNames.map((name) => [name, name])];
  addChoice(
    parent,
    "Colour",
    piece.colour,
    colours,
    edit((own, colour) => (own.colour = colour)),
  );
  addButton(
    parent,
    "remove piece",
    "Remove",
    edit((own, _, drawing) => {
      renamePlaced(drawing, "");
      drawing.pieces.splice(index, 1);
    }),
  );
}

function pieceShape(drawing, piece, index) {
  const { name, cells, colours, low, high, is_fixed } = piece;
  const own = (changed) => changed.pieces[index];
  const range = high === null ? `${low}+` : low < high ? `${low}–${high}` : `${low}`;
  return {
    id: `piece ${index}`,
    caption: range === "1" ? name : `${name} ×${range}`,
    help: toggleHelp + (is_fixed ? " This piece lies on the board just where it is drawn." : ""),
    size: is_fixed ? drawing.size : piece.size,
    lattice: latticeOf(is_fixed ? drawing.pictures.board : cells),
    parts: [{ cells: Object.keys(cells), fill: view.fills[index] ?? boardFill }],
    dots: colours,
    brushes: [
      { id: "cell", text: "Cell", mark: "#", picture: (changed) => own(changed).cells },
      ...paintBrushes(
        (changed) => own(changed).colours,
        (changed) => own(changed).cells,
      ),
    ],
    owner: is_fixed ? null : own,
    layers: (changed) => [own(changed).cells, own(changed).colours],
    addProperties: (parent) => addPieceProperties(parent, piece, index),
  };
}

const flatSets = "dominoes trominoes tetrominoes pentominoes hexominoes";
const namedSets = {
  square: `${flatSets} heptominoes one-sided-tetrominoes one-sided-pentominoes`,
  hex: "dihexes trihexes tetrahexes pentahexes hexahexes one-sided-tetrahexes",
  triangle:
    "diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds one-sided-hexiamonds",
  cube: `soma dicubes tricubes tetracubes pentacubes ${flatSets}`,
  sphere: flatSets,
};

const packing = {
  shapes: (drawing) => [
    boardShape(drawing),
    ...drawing.pieces.map((piece, n) => pieceShape(drawing, piece, n)),
  ],
  addShapeButtons(parent, { settings }) {
    addButton(parent, "new piece", "New piece", () => {
      choose({ shape: `piece ${drawn().pieces.length}` });
      change(({ pieces, size }) => {
        const name = freeName(pieces.map((piece) => piece.name));
        const canvas = size.map((side, axis) =>
          clamp(side, 3, axis < size.length - 1 ? 5 : 5 * view.step),
        );
        const usual = { low: 1, high: 1, orient: "", colour: "", is_fixed: false };
        pieces.push({ name, size: canvas, cells: {}, colours: {}, ...usual });
      });
    });
    const sets = namedSets[settings.grid ?? "square"].split(" ");
    addMenu(parent, "Add a set", sets, (name) => act("add set", name));
  },
  addSettings(parent, { size, settings, pictures }) {
    const usual = size.length > 2 ? "rotate" : "free";
    addChoice(parent, "Pieces may", settings.orient ?? usual, orients, setting("orient"));
    const aims = [
      ["", "fill the board"],
      ["pieces", "most pieces"],
      ["cells", "most cells"],
    ];
    addChoice(parent, "Aim", settings.maximise ?? "", aims, setting("maximise"));
    const wraps = [
      ["", "no"],
      ["columns", "left to right"],
      ["rows", "top to bottom"],
      ["both", "both ways"],
    ];
    if (!settings.grid) addChoice(parent, "Wraps", settings.wrap ?? "", wraps, setting("wrap"));
    if (settings.open || Object.keys(pictures.labels).length)
      addText(parent, "Labels left uncovered", settings.open, setting("open"));
    if (settings.grid === "cube")
      addSwitch(parent, "Count only what comes apart", view.takeApart, (isOn) =>
        act("take apart", isOn),
      );
  },
};

// Puts a whole piece into the goal, with its first cell as near to the chosen one as the board
// allows.
function placeInGoal({ pictures: { start, goal }, size }, cells, isWanted, name) {
  for (const cell of byMark(goal).get(name) ?? []) delete goal[cell];
  if (!isWanted) return;
  const spots = byMark(start).get(name).map(numbersOf);
  const [low, high] = boxOf(spots);
  const wanted = minus(numbersOf(cells.at(-1)), spots[0]);
  const shift = wanted.map((n, axis) => clamp(n, -low[axis], size[axis] - 1 - high[axis]));
  const covered = spots.map((spot) => `${plus(spot, shift)}`);
  const displaced = covered.map((cell) => goal[cell]);
  for (const cell of Object.keys(goal)) if (displaced.includes(goal[cell])) delete goal[cell];
  for (const cell of covered) goal[cell] = name;
}

const sliding = {
  shapes({ size, pictures: { start, goal }, settings }) {
    const names = [...byMark(start).keys()].filter((mark) => mark !== "#");
    names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const fillOf = (name) => view.palette[names.indexOf(name) % view.palette.length] ?? boardFill;
    const walls = { cells: byMark(start).get("#") ?? [], fill: "#62626b" };
    const partsOf = (picture) => [
      walls,
      ...names.flatMap((name) => {
        const cells = byMark(picture).get(name) ?? [];
        const groups = settings.tiles ? cells.map((cell) => [cell]) : [cells];
        return groups.map((group) => ({ cells: group, name, fill: fillOf(name) }));
      }),
    ];
    const brushes = (key) =>
      names.map((name) => ({
        id: `piece ${name}`,
        text: name,
        title: `piece ${name}`,
        fill: fillOf(name),
        mark: name,
        picture: (drawing) => drawing.pictures[key],
        paint:
          key === "goal" &&
          !settings.tiles &&
          ((drawing, cells, mark) => placeInGoal(drawing, cells, mark, name)),
      }));
    const inStart = (drawing) => drawing.pictures.start;
    const shared = {
      size,
      lattice: 0,
      owner: (drawing) => drawing,
      layers: (drawing) => Object.values(drawing.pictures),
    };
    return [
      {
        ...shared,
        id: "start",
        caption: "Start",
        help: "Drag over empty cells to draw a new piece. Drag from a piece to clear cells.",
        parts: partsOf(start),
        brushes: [
          {
            id: "new",
            text: "New piece",
            mark: freeName(names),
            picture: inStart,
            clearsAny: true,
          },
          { id: "wall", text: "Wall", mark: "#", picture: inStart },
          ...brushes("start"),
        ],
      },
      {
        ...shared,
        id: "goal",
        caption: "Goal",
        help: "Choose a piece, and click where it must end. Click it again to set it free.",
        parts: partsOf(goal),
        brushes: brushes("goal"),
      },
    ];
  },
  // A piece that has gone from the start goes from the goal, and one that has grown grows there.
  tidy(drawing) {
    const { start, goal } = drawing.pictures;
    const pieces = byMark(start);
    for (const [name, cells] of byMark(goal)) {
      const hasChanged = !drawing.settings.tiles && pieces.get(name)?.length !== cells.length;
      if (!pieces.has(name) || hasChanged) placeInGoal(drawing, [cells[0]], pieces.has(name), name);
    }
  },
  addSettings(parent, { settings }) {
    const metrics = [
      ["piece", "one piece by any route"],
      ["straight", "a straight slide"],
      ["step", "one cell"],
    ];
    addChoice(parent, "A move is", settings.metric ?? "piece", metrics, setting("metric"));
    addSwitch(parent, "Bars move only lengthwise", settings.lengthwise, setting("lengthwise"));
    addSwitch(parent, "Each cell is a tile", settings.tiles, setting("tiles"));
    addNumber(parent, "Most moves", settings.most_moves, 0, setting("most_moves"), "any");
  },
};

const neighbours = {
  shapes({ size, pictures, marbles }) {
    const names = marbles.map(([name]) => name);
    const fillOf = (name) => view.fills[names.indexOf(name)] ?? boardFill;
    const picture = (drawing) => drawing.pictures.board;
    const addProperties = (parent) => {
      marbles.forEach(([name, number], index) => {
        const set = (value) => change((drawing) => (drawing.marbles[index][1] = value ?? 0));
        addNumber(parent, `${name} marbles`, number ?? 0, 0, set);
      });
      const unused = colourNames.filter((name) => !names.includes(name));
      addMenu(parent, "Add a colour", unused, (name) =>
        change((drawing) => drawing.marbles.push([name, 0])),
      );
    };
    const holes = Object.entries(pictures.board);
    return [
      {
        id: "board",
        caption: "Board",
        help: `${toggleHelp} Each painted cell is a hole of that colour.`,
        size,
        lattice: 0,
        parts: holes.map(([cell, name]) => ({ cells: [cell], name, fill: fillOf(name) })),
        brushes: names.map((name) => ({
          id: name,
          text: name,
          fill: fillOf(name),
          mark: name,
          picture,
        })),
        owner: (drawing) => drawing,
        layers: (drawing) => [picture(drawing)],
        addProperties,
      },
    ];
  },
  addSettings(parent, { settings }) {
    const adjacencies = [
      ["king", "at a side or a corner"],
      ["rook", "at a side"],
    ];
    addChoice(
      parent,
      "Holes touch",
      settings.adjacency ?? "king",
      adjacencies,
      setting("adjacency"),
    );
  },
};

const families = { packing, sliding, neighbours };
