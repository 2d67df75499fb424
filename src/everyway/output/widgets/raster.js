// Draws cubes and balls into pixels, with a depth buffer and a parallel projection. It needs no
// graphics card, so it works in every browser and on paper. viewer.js moves the camera.
//
// A point is [up, forward, right], in the order of layers, rows and columns. A body is a piece or a
// board, with these fields:
// - `points` are the centres of its cells, and `shift` is how far it has moved from there.
// - `fill` is its colour, and `paints` has the colour of a dot for each cell that has one.
// - `look` is "solid" (the default), "glass", "hidden", "walls" for an open box, or "beads" for a
//   small ball in each cell.
// - `isMarked` gives it bright edges, which also show through whatever is in front of it.
const packed = (colour) =>
  channels(colour).reduceRight((pixel, level) => (pixel << 8) | level, 255);
const [black, white, bright] = ["#000000", "#ffffff", "#e6007e"].map(packed);

// Returns the first colour with this many 256ths of the second in it.
function blend(a, b, part) {
  const redAndBlue = ((a & 0xff00ff) * (256 - part) + (b & 0xff00ff) * part) >>> 8;
  const green = ((a & 0xff00) * (256 - part) + (b & 0xff00) * part) >>> 8;
  return 0xff000000 | (redAndBlue & 0xff00ff) | (green & 0xff00);
}

// Returns, for each axis, where one step along it is seen: right, down and towards the viewer.
function axesSeenFrom({ turn, tilt }) {
  const level = (right, near) => [right, near * Math.sin(tilt), near * Math.cos(tilt)];
  return [
    [0, -Math.cos(tilt), Math.sin(tilt)],
    level(-Math.sin(turn), Math.cos(turn)),
    level(Math.cos(turn), Math.sin(turn)),
  ];
}

// Returns the outer faces of some cubes for each of the six directions. A face is the index of its
// cube, and four flags for the sides at which the flat surface ends.
const knownFaces = new WeakMap();
function facesOf(points) {
  if (knownFaces.has(points)) return knownFaces.get(points);
  const cubes = new Set(points.map(String));
  const has = (point) => cubes.has(`${point}`);
  const step = (axis, sign) => [0, 1, 2].map((other) => (other === axis % 3 ? sign : 0));
  const faces = [0, 1, 2].map((axis) =>
    [-1, 1].map((sign) => {
      const normal = step(axis, sign);
      const sides = [1, 2].flatMap((next) => [step(axis + next, -1), step(axis + next, 1)]);
      return points.flatMap((point, index) => {
        if (has(plus(point, normal))) return [];
        const beside = sides.map((side) => plus(point, side));
        return [[index, beside.map((cube) => !has(cube) || has(plus(cube, normal)))]];
      });
    }),
  );
  knownFaces.set(points, faces);
  return faces;
}

// An image that is being drawn. `scale` is the pixels for one cell, and `centre` the point that is
// seen in the middle.
class Raster {
  // In 256ths: how much of a pixel a surface and its edges cover, if they can be seen through.
  static cover = { glass: [44, 150], behind: [56, 190] };
  static cellsPerBody = 2 ** 17; // The owner of a pixel is one number for its body and its cell.
  static dotRadius = 0.22;
  static beadRadius = 0.15;

  constructor(width, height) {
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.depths = new Float32Array(width * height);
    this.owners = new Int32Array(width * height);
  }

  // Draws the bodies, and returns for each the places on the image at which it can be seen.
  draw(bodies, { hasBalls, background, camera, centre, scale, lineWidth }) {
    Object.assign(this, { centre, scale, lineWidth, axes: axesSeenFrom(camera) });
    this.background = packed(background);
    this.isOnDark = isDark(background);
    this.pixels.fill(this.background);
    this.depths.fill(-Infinity);
    this.owners.fill(-1);
    const places = bodies.map(() => []);
    const pass = (mode, isDrawn) =>
      bodies.forEach((body, number) => {
        if (!isDrawn(body.look ?? "solid", body)) return;
        const drawn = this[hasBalls || body.look === "beads" ? "balls" : "cubes"](
          body,
          number,
          mode,
        );
        if (mode === "solid") places[number] = drawn;
      });
    pass("walls", (look) => look === "walls");
    pass("solid", (look) => look === "solid" || look === "beads");
    pass("glass", (look) => look === "glass");
    pass("behind", (look, { isMarked }) => isMarked && look === "solid");
    return places.map((all, number) => all.filter(([x, y]) => this.at(x, y)?.body === number));
  }

  // Returns the numbers of the body and of its cell that are seen at a pixel, or null.
  at(x, y) {
    const { width, height } = this.image;
    const isInside = x >= 0 && y >= 0 && x < width && y < height;
    const owner = isInside ? this.owners[Math.floor(y) * width + Math.floor(x)] : -1;
    const { cellsPerBody } = Raster;
    return owner < 0
      ? null
      : { body: Math.floor(owner / cellsPerBody), cell: owner % cellsPerBody };
  }

  // Returns where a point is seen: its column and row of pixels, and its nearness in cells.
  project(point, shift = [0, 0, 0]) {
    const { axes, centre, scale, image } = this;
    const seen = [image.width / 2, image.height / 2, 0];
    for (let axis = 0; axis < 3; axis++) {
      const along = point[axis] + shift[axis] - centre[axis];
      for (let n = 0; n < 3; n++) seen[n] += along * axes[axis][n] * (n < 2 ? scale : 1);
    }
    return seen;
  }

  // Returns the colours of a body's surface and of its edges.
  inksOf({ fill, isMarked }, mode) {
    if (mode === "walls")
      return [22, 96].map((part) => blend(this.background, this.isOnDark ? white : black, part));
    const isFaint = this.isOnDark && isFaintInTheDark(fill);
    return [packed(fill), isMarked ? bright : packed(isFaint ? "#d5d5db" : darkInk)];
  }

  // Draws one pixel of a surface. Walls hide nothing, and only solid surfaces have a depth.
  plot(at, depth, colour, isEdge, owner, mode) {
    const isInFront = depth >= this.depths[at];
    if (mode === "solid" || mode === "walls") {
      if (!isInFront) return;
      if (mode === "solid") this.depths[at] = depth;
      this.pixels[at] = colour;
      this.owners[at] = owner;
    } else if (mode === "glass" ? isInFront : (owner ^ this.owners[at]) >= Raster.cellsPerBody) {
      this.pixels[at] = blend(this.pixels[at], colour, Raster.cover[mode][isEdge ? 1 : 0]);
    }
  }

  // Draws the faces that a body turns to the viewer, or its far ones as walls. Returns their
  // centres.
  cubes(body, number, mode) {
    const { axes, scale, lineWidth } = this;
    const [plain, edge] = this.inksOf(body, mode);
    const centres = [];
    axes.forEach((normal, axis) => {
      const [u, v] = [axes[(axis + 1) % 3], axes[(axis + 2) % 3]];
      const area = (u[0] * v[1] - u[1] * v[0]) * scale;
      if (Math.abs(area) < 0.05) return; // These faces are seen edge on.
      const facing = Math.sign(normal[2]);
      const side = mode === "walls" ? -facing : facing;
      // The light comes from above the viewer's left shoulder.
      const light = facing * (-0.3 * normal[0] - 0.75 * normal[1] + 0.59 * normal[2]);
      const shade = (mode === "walls" ? 24 : 96) * clamp(0.9 - light, 0, 1.3);
      const fill = blend(plain, black, Math.round(shade));
      // A pixel's place on a face is (a, b), each from -0.5 to 0.5. These are their gradients.
      const a = [v[1] / area, -v[0] / area];
      const b = [-u[1] / area, u[0] / area];
      const style = {
        a, b, fill, edge, mode,
        slopes: [u[2], v[2]],
        seam: blend(fill, edge, mode === "walls" ? 128 : 40),
        pixel: [a, b].map((gradient) => Math.hypot(...gradient) * lineWidth),
        reach: ((Math.abs(u[1]) + Math.abs(v[1])) * scale) / 2,
        thickness: body.isMarked ? 1.5 : 0.8,
      }; // prettier-ignore
      const shift = (body.shift ?? [0, 0, 0]).map(
        (n, other) => n + (other === axis ? side / 2 : 0),
      );
      for (const [cell, ends] of facesOf(body.points)[axis][side > 0 ? 1 : 0]) {
        const centre = this.project(body.points[cell], shift);
        centre[2] += number * 1e-4; // Where two bodies overlap, one of them must win throughout.
        const dot = body.paints?.[cell] ? packed(body.paints[cell]) : 0;
        this.face(centre, ends, dot, number * Raster.cellsPerBody + cell, style);
        centres.push(centre);
      }
    });
    return centres;
  }

  // Fills the parallelogram of one face, row by row.
  face([x, y, depth], ends, dot, owner, style) {
    const { a, b, fill, edge, seam, mode, slopes, pixel, reach, thickness } = style;
    const { width, height } = this.image;
    // Beyond these limits a pixel belongs to an edge, or to the thinner seam between two cubes.
    const [lowA, highA, lowB, highB] = ends.map(
      (isEnd, n) => (n % 2 ? 1 : -1) * (0.5 - pixel[n >> 1] * (isEnd ? thickness : 0.35)),
    );
    const dotSquared = dot ? Raster.dotRadius ** 2 : 0;
    const [perA, perB] = [a[0] || 1e-12, b[0] || 1e-12];
    const [halfA, halfB] = [0.5001 / Math.abs(perA), 0.5001 / Math.abs(perB)];
    const bottom = Math.min(y + reach, height - 1);
    for (let row = Math.max(Math.ceil(y - reach), 0); row <= bottom; row++) {
      const rowA = a[1] * (row - y);
      const rowB = b[1] * (row - y);
      const left = Math.max(x - rowA / perA - halfA, x - rowB / perB - halfB, 0);
      const right = Math.min(x - rowA / perA + halfA, x - rowB / perB + halfB, width - 1);
      for (let column = Math.ceil(left); column <= right; column++) {
        const atA = rowA + perA * (column - x);
        const atB = rowB + perB * (column - x);
        let colour = atA * atA + atB * atB < dotSquared ? dot : fill;
        let isEdge = false;
        if (atA < lowA || atA > highA || atB < lowB || atB > highB) {
          isEdge =
            (atA < lowA && ends[0]) ||
            (atA > highA && ends[1]) ||
            (atB < lowB && ends[2]) ||
            (atB > highB && ends[3]);
          colour = isEdge ? edge : seam;
        }
        const nearness = depth + atA * slopes[0] + atB * slopes[1];
        this.plot(row * width + column, nearness, colour, isEdge, owner, mode);
      }
    }
  }

  // Draws a ball for each of a body's cells, and returns their centres.
  balls(body, number, mode) {
    const { width, height } = this.image;
    const size = body.look === "beads" ? Raster.beadRadius : 0.5;
    const radius = size * this.scale;
    const [plain, edge] = this.inksOf(body, mode);
    const rim = (1 - ((body.isMarked ? 2.4 : 1) * this.lineWidth) / radius) ** 2;
    return body.points.map((point, cell) => {
      const [x, y, depth] = this.project(point, body.shift);
      const dot = body.paints?.[cell] ? packed(body.paints[cell]) : plain;
      const owner = number * Raster.cellsPerBody + cell;
      const bottom = Math.min(y + radius, height - 1);
      for (let row = Math.max(Math.ceil(y - radius), 0); row <= bottom; row++) {
        const down = (row - y) / radius;
        const half = Math.sqrt(Math.max(1 - down * down, 0)) * radius;
        const right = Math.min(x + half, width - 1);
        for (let column = Math.max(Math.ceil(x - half), 0); column <= right; column++) {
          const across = (column - x) / radius;
          const squared = across * across + down * down;
          const out = Math.sqrt(Math.max(1 - squared, 0));
          const light = mode === "walls" ? 0.85 : -0.35 * across - 0.5 * down + 0.79 * out;
          const fill = squared * size * size < Raster.dotRadius ** 2 ? dot : plain;
          const lit =
            light > 0.85
              ? blend(fill, white, ((light - 0.85) * 560) | 0)
              : blend(fill, black, ((0.85 - light) * 110) | 0);
          const isEdge = squared > rim;
          this.plot(
            row * width + column,
            depth + out * size,
            isEdge ? edge : lit,
            isEdge,
            owner,
            mode,
          );
        }
      }
      return [x, y];
    });
  }
}
