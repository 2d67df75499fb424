// Finds a building order for a solid that the filter has turned, by the rules of
// families/packing/order.py. A page may stand for millions of images, so an order is worked out
// only when its image is shown.
const coordinatesOf = data.cells.map(([name]) => name.split(",").map(Number));

// A piece comes out along a straight path. For each direction, this has a function that says
// whether a cell at this offset from a cube or a ball is in its path.
const pathTests = data.building.cubes
  ? [
      [0, 1],
      [1, 1],
      [1, -1],
      [2, 1],
      [2, -1],
    ].map(
      ([axis, sign]) =>
        (offset) =>
          offset.every((n, index) => (index === axis ? n * sign > 0 : n === 0)),
    )
  : [([up, ...aside]) => up > 0 && aside.every((n) => Math.abs(2 * n + up) <= 1)];
const isBeneath = ([up, ...aside]) =>
  up === -1 && aside.every((n) => n === 0 || (n === 1 && !data.building.cubes));

// Returns the steps in an order that can be built, or else from the bottom up with a remark.
function makeOrder(steps) {
  const cellsIn = new Map(
    steps.map((step) => [
      step,
      laidBy([step])
        .flatMap(cellsOf)
        .map((cell) => coordinatesOf[cell]),
    ]),
  );
  const bottomOf = (step) => cellsIn.get(step)[0][0];
  // Returns the other pieces that have a cell whose offset from a cell of this one passes the test.
  const meeting = (step, test) =>
    steps.filter(
      (other) =>
        other !== step &&
        cellsIn
          .get(step)
          .some((from) =>
            cellsIn
              .get(other)
              .some((to) => test([to[0] - from[0], to[1] - from[1], to[2] - from[2]])),
          ),
    );
  // For each piece, the pieces that are in its path in each direction.
  const blockers = new Map(
    steps.map((step) => [step, pathTests.map((test) => meeting(step, test))]),
  );
  // For each piece, the pieces that it rests on, or null if it rests on the table.
  const carriers = new Map(
    steps.map((step) => [
      step,
      bottomOf(step) === data.building.table ? null : meeting(step, isBeneath),
    ]),
  );
  const failed = new Set();
  let isLocked = false; // some pieces block each other, so that no order can work

  // Returns a building order of the pieces in `left`, which are sorted from the bottom up, or null.
  // It takes one piece off, and orders the others.
  function order(left) {
    if (!left.length) return [];
    const isLeft = Set.prototype.has.bind(new Set(left));
    if (
      isLocked ||
      failed.has(left.join()) ||
      left.some((step) => carriers.get(step)?.some(isLeft) === false)
    )
      return null;
    const free = left
      .filter((step) => blockers.get(step).some((way) => !way.some(isLeft)))
      .reverse();
    const unburdened = free.find(
      (step) => !left.some((other) => carriers.get(other)?.includes(step)),
    );
    isLocked = !free.length;
    for (const last of unburdened === undefined ? free : [unburdened]) {
      const before = order(left.filter((step) => step !== last));
      if (before) return [...before, last];
    }
    failed.add(left.join());
    return null;
  }

  const rising = [...steps].sort((a, b) => bottomOf(a) - bottomOf(b));
  const found = order(rising);
  return found ? { steps: found } : { steps: rising, remark: data.building.remark };
}
