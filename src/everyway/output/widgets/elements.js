"use strict";
// Makes elements for the web page and for the editor. Text is always set as text, never as markup.
const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const plus = (a, b) => a.map((value, axis) => value + b[axis]);
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const times = (factor, vector) => vector.map((value) => factor * value);
const mean = (points) => times(1 / points.length, points.reduce(plus));
// For each arrow key, its step in rows and columns.
const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const darkInk = "#1c1c22";

// Appends a new HTML or SVG element to the parent, and returns it.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = ["svg", "g", "use", "path", "circle", "text"].includes(tag);
  const node = document.createElementNS(
    `http://www.w3.org/${inSvg ? "2000/svg" : "1999/xhtml"}`,
    tag,
  );
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Buttons are made anew whenever they change. The key lets the new one take over the focus.
function addButton(parent, key, text, onclick, attributes = {}) {
  return Object.assign(add(parent, "button", { "data-key": key, ...attributes }, text), {
    onclick,
  });
}

// Calls a function that replaces elements, and gives the focus to the one with the same key.
function keepingFocus(redraw) {
  const key = document.activeElement?.dataset.key;
  redraw();
  if (key)
    document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// Returns the levels of red, green and blue in #rrggbb.
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

// Returns the lightness of #rrggbb, from 0 to 255.
function lightness(colour) {
  const [red, green, blue] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}
const isDark = (colour) => lightness(colour) < 125;
const isFaintInTheDark = (colour) => lightness(colour) < 80; // Such a piece needs a light border.
const inkOn = (colour) => (isDark(colour) ? "#fff" : darkInk);

// Returns the index of the point that lies nearest in a direction, or `from` if none lies that way.
// A step aside counts for more than one ahead.
function nearestBeyond(points, from, [down, right]) {
  const costs = points.map((point) => {
    const [x, y] = minus(point, points[from]);
    const ahead = x * right + y * down;
    return ahead > 1 ? ahead + 2 * Math.abs(x * down + y * right) : Infinity;
  });
  return costs.reduce((best, cost, index) => (cost < costs[best] ? index : best), from);
}

function centreOnScreen(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

// Returns the path data for the border of some polygons: the sides that only one of them has.
function borderOf(polygons) {
  const sides = polygons.flatMap((corners) =>
    corners.map((corner, n) => [corner, corners.at(n - 1)]),
  );
  const drawn = new Set(sides.map(String));
  return sides
    .filter(([start, end]) => !drawn.has(`${[end, start]}`))
    .map((side) => `M${side.join(" ")}`)
    .join("");
}
const areaOf = (polygons) => polygons.map((corners) => `M${corners.join(" ")}Z`).join("");

// Returns the point that lies nearest to the middle of them all.
function middlemost(points) {
  const middle = mean(points);
  const away = (point) => Math.hypot(...minus(point, middle));
  return points.reduce((best, point) => (away(point) < away(best) - 1e-6 ? point : best));
}

// Returns the least and the greatest corner of the box round some points.
function boxOf(points) {
  const corner = (pick) => points.reduce((a, b) => a.map((value, axis) => pick(value, b[axis])));
  return [corner(Math.min), corner(Math.max)];
}
