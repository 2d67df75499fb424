// Adds the editor's labelled controls. Each calls `set` with its new value.

function addLabelled(parent, label, tag, attributes, set, valueOf = (node) => node.value) {
  const key = `${parent.id} ${label}`;
  const node = add(add(parent, "label", {}, label), tag, {
    "data-key": key,
    "aria-label": label,
    ...attributes,
  });
  node.onchange = () => set(valueOf(node));
  return node;
}

const addText = (parent, label, value, set) =>
  addLabelled(parent, label, "input", { type: "text", value: value ?? "" }, set);

// An empty field gives null.
const addNumber = (parent, label, value, min, set, placeholder = "") =>
  addLabelled(
    parent,
    label,
    "input",
    { type: "number", value: value ?? "", min, placeholder },
    set,
    ({ value }) => (value === "" ? null : clamp(Math.round(value), min, Number.MAX_SAFE_INTEGER)),
  );

function addSwitch(parent, label, isOn, set) {
  const attributes = { type: "checkbox", ...(isOn && { checked: "" }) };
  addLabelled(parent, label, "input", attributes, set, ({ checked }) => checked);
}

// `choices` has pairs of a value and its text. A current value that is not among them is added.
function addChoice(parent, label, current, choices, set) {
  const select = addLabelled(parent, label, "select", {}, set);
  const isListed = choices.some(([value]) => value === current);
  for (const [value, text] of isListed ? choices : [...choices, [current, current]])
    add(select, "option", { value, ...(value === current && { selected: "" }) }, text);
  return select;
}

// A menu is a choice that does something, and then shows its heading again.
function addMenu(parent, heading, words, act) {
  const select = add(parent, "select", { "data-key": heading, "aria-label": heading });
  for (const word of [heading, ...words]) add(select, "option", { value: word }, word);
  select.onchange = () => {
    act(select.value);
    select.selectedIndex = 0;
  };
}

// Fills a part of the page anew, but keeps each element that has not changed. A control that the
// user is typing in, or has just pressed, thus survives an answer from the server. Its old handler
// survives too, so a handler must look the drawing up when it runs.
const drawnAs = new WeakMap();
function refill(id, fill) {
  const [part, fresh] = [byId(id), document.createElement("div")];
  fresh.id = id;
  fill(fresh);
  const nodes = [...fresh.children];
  nodes.forEach((node, index) => {
    const old = part.children[index];
    drawnAs.set(node, node.outerHTML);
    if (!old) part.append(node);
    else if (drawnAs.get(old) !== drawnAs.get(node)) old.replaceWith(node);
  });
  while (part.children.length > nodes.length) part.lastChild.remove();
}
