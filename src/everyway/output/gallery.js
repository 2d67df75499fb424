// Draws the page's gallery of solutions, on the screen and on paper. page.js defines the terms.

// Returns the number of the first move in which two plays differ. Shortest plays mostly end in the
// same position, so a tile shows that move instead.
function forkOf(view, neighbour) {
  const other = stepsOf(neighbour);
  return stepsOf(view).findIndex((step, n) => step !== other[n]) + 1 || undefined;
}

// Draws the view in this slot of the gallery, with its caption.
function drawTile(tile, slot) {
  const view = state.matches[slot];
  const fork = data.plays
    ? forkOf(view, state.matches[slot - 1] ?? state.matches[1] ?? view)
    : undefined;
  const remarks = [
    fork && `move ${fork}`,
    symmetric.has(indexOf(view)) && "symmetric",
    playOf(view).remark,
  ];
  tile.textContent = [nameOf(view), ...remarks.filter(Boolean)].join(" • ");
  paint(add(tile, "svg"), laidBy(stepsOf(view).slice(0, fork)));
}

// In pixels. A tile is smaller than the board, within bounds that keep it legible.
const tileWidth = Math.min(Math.max(width * 0.75, 120), 330);

// Returns the gallery's columns, the size of a tile, and how far the gallery is scrolled.
function layout() {
  const columns = Math.max(1, Math.floor(byId("gallery").clientWidth / tileWidth));
  const wide = byId("gallery").clientWidth / columns;
  return {
    columns,
    wide,
    tall: ((wide - 16) * height) / width + 34,
    top: -byId("gallery").getBoundingClientRect().top,
  };
}

// Only the tiles that are in view exist, so a large gallery is as fast as a small one. They are
// kept in order in the document, because the Tab key follows that.
const tiles = new Map();
function drawGallery(afresh) {
  const gallery = byId("gallery");
  if (afresh) {
    gallery.replaceChildren();
    tiles.clear();
  }
  byId("count").textContent =
    `${state.matches.length} of ${pinnedPatches().length ? allImages : listed.length} shown`;
  if (!gallery.clientWidth) return;
  const { columns, wide, tall, top } = layout();
  gallery.style.height = `${Math.ceil(state.matches.length / columns) * tall}px`;
  const first = Math.max(0, Math.floor(top / tall) - 1) * columns;
  const last = Math.min(
    state.matches.length,
    (Math.max(Math.ceil((top + innerHeight) / tall), 0) + 1) * columns,
  );
  for (const [slot, tile] of tiles) {
    if (slot >= first && slot < last) continue;
    tile.remove();
    tiles.delete(slot);
  }
  for (let slot = last - 1; slot >= first; slot--) {
    const view = state.matches[slot];
    if (!tiles.has(slot)) {
      const onclick = () => {
        select(view);
        byId("panel").scrollIntoView({ block: "nearest" });
      };
      const tile = addButton(gallery, `tile ${slot}`, "", onclick, { class: "tile" });
      gallery.insertBefore(tile, tiles.get(slot + 1) ?? null);
      const [left, down] = [(slot % columns) * wide, Math.floor(slot / columns) * tall];
      tile.style.cssText = `left:${left}px;top:${down}px;width:${wide - 6}px;height:${tall - 6}px`;
      drawTile(tile, slot);
      tiles.set(slot, tile);
    }
    tiles.get(slot).setAttribute("aria-pressed", view === state.solution);
  }
}

const isGalleryBeside = () => getComputedStyle(byId("panel")).position === "sticky";

// Scrolls to the view's tile, if the player stays in sight meanwhile.
function reveal(view) {
  const slot = state.matches.indexOf(view);
  const { columns, tall, top } = layout();
  const down = Math.floor(slot / columns) * tall - top;
  if (slot >= 0 && isGalleryBeside() && (down + tall < 0 || down > innerHeight))
    scrollBy(0, down - innerHeight / 3);
}

// On paper every tile is there, up to a number that a browser can still lay out.
const mostPrinted = 5000;
let openedForPrint = []; // a booklet's answers, which are closed again afterwards
function drawForPrint() {
  const printed = byId("printed");
  openedForPrint.push(...document.querySelectorAll("#sheets details:not([open])"));
  for (const answers of openedForPrint) answers.open = true;
  printed.replaceChildren();
  stage?.print(printed, state.solution);
  if (stage && state.matches.length === 1) return;
  printed.style.setProperty("--wide", `${100 / Math.floor(720 / tileWidth)}%`);
  if (pinnedPatches().length) add(printed, "p", {}, filterInWords());
  if (state.matches.length > mostPrinted)
    add(printed, "p", {}, `Only the first ${mostPrinted} are printed.`);
  state.matches.slice(0, mostPrinted).forEach((_, slot) => drawTile(add(printed, "figure"), slot));
}

function startGallery() {
  addEventListener("scroll", () => drawGallery(false), { passive: true });
  addEventListener("resize", () => drawGallery(true));
  addEventListener("beforeprint", drawForPrint);
  addEventListener("afterprint", () => {
    for (const answers of openedForPrint) answers.open = false;
    openedForPrint = [];
    byId("printed").replaceChildren();
    drawGallery(true);
  });
}
