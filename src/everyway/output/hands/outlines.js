// Draws the pieces of a flat packing in any place and pose. packing.js defines the terms.
function makeOutlines(game) {
  const { pieces, board } = game;

  // Returns a spot's corners. They are whole numbers, so that neighbours share theirs exactly.
  function spotCorners([row, column]) {
    return game.outlines[Math.abs(row + column) % 2].map(([x, y]) => [column + x, 3 * row + y]);
  }
  const scaled = (corner) => corner.map((n, axis) => n * game.scale[axis]);
  const centreOf = (spot) => mean(spotCorners(spot).map(scaled));
  const origin = centreOf(board[0].at).map((n, axis) => data.cells[board[0].number][2][axis] - n);

  // Draws a piece. `place` says where each spot is drawn. The outline stays open where the piece
  // wraps round the board.
  function drawPiece(parent, piece, spots, place, style) {
    const { name, fill, paint } = pieces[piece];
    const group = add(parent, "g", { class: `piece ${style}`, transform: `translate(${origin})` });
    const edgesOf = (spot) => spotCorners(spot).map((corner, n, all) => [corner, all.at(n - 1)]);
    const edges = new Set(spots.flatMap(edgesOf).map(String));
    const border = spots.flatMap((spot) =>
      edgesOf(place(spot)).filter((_, n) => !edges.has(`${edgesOf(spot)[n].reverse()}`)),
    );
    const line = (corners) => `M${corners.map(scaled).join(" ")}`;
    add(group, "path", {
      d: spots.map((spot) => `${line(spotCorners(place(spot)))}Z`).join(""),
      fill,
    });
    const rim = add(group, "path", { d: border.map(line).join(""), class: "rim" });
    rim.classList.toggle("dark", isFaintInTheDark(fill));
    const middle = fromMiddle(spots)[0];
    spots.forEach((spot, n) => {
      const [x, y] = centreOf(place(spot));
      const aside = n === middle ? 7 : 0; // a dot makes way for the name
      const size = Math.min(11, 30 / name.length);
      if (n === middle)
        add(group, "text", { x, y: y + size * 0.36, fill: inkOn(fill) }, name).style.fontSize =
          `${size}px`;
      if (paint[n] === null) return;
      add(group, "circle", {
        cx: x + aside,
        cy: y + aside,
        r: 4.4,
        fill: "#fff",
        stroke: game.paints[paint[n]],
        "stroke-width": 2,
      });
      add(
        group,
        "text",
        { x: x + aside, y: y + aside + 2, class: "dot", fill: "#1c1c22" },
        paint[n],
      );
    });
    return group;
  }

  // The numbers of the spots, from the middle of them all outwards.
  function fromMiddle(spots) {
    const centres = spots.map(centreOf);
    const middle = mean(centres);
    const away = centres.map(([x, y]) => Math.round(Math.hypot(x - middle[0], y - middle[1])));
    return [...spots.keys()].sort((a, b) => away[a] - away[b]);
  }

  // Returns the box round some spots, in the board's picture.
  const boxRound = (spots) =>
    boxOf(spots.flatMap(spotCorners).map((corner) => plus(scaled(corner), origin)));

  return { drawPiece, fromMiddle, boxRound };
}
