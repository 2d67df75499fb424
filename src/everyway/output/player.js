// The tab Player, which steps through the moves of one solution. page.js defines the terms.
const millisecondsPerMove = 700; // slow enough to follow each move

// Fills in the tab, and returns its status line and its help text.
function showPlayer() {
  if (!data.solutions.length) {
    showBoard([]);
    return ["There is no solution to show.", ""];
  }
  const { solution, step } = state;
  const { steps, remark } = playOf(solution);
  const laid = laidBy(steps.slice(0, step));
  const [caption, latest] = data.steps[steps[step - 1]] ?? ["", []];
  if (!stage) showBoard(laid, latest, laidBy(steps));
  const move = stage ? stage.show(solution, step) : caption;
  byId("run").textContent = state.timer ? "Pause" : "Play";
  Object.assign(byId("step"), { max: lengthOf(solution), value: step });
  if (document.activeElement !== byId("number")) byId("number").value = indexOf(solution) + 1;
  byId("previous").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
  byId("filtered").firstChild.textContent =
    `A filter is on: ${state.matches.length} of ${allImages} match.`;
  const name = `${nameOf(solution)}${remark ? ` (${remark})` : ""}`;
  const help = hand?.annotate?.(laid, laidBy(steps.slice(step, step + 1)), latest) ?? "";
  const keys =
    "Keys: ← → step, Home and End, P or the space bar plays, N and B change the solution.";
  return [
    `Solution ${name}, move ${step} of ${lengthOf(solution)}${move && `: ${move}`}`,
    help + keys,
  ];
}

function goTo(step, keepRunning = false) {
  const last = lengthOf(state.solution);
  if (!keepRunning || step >= last) {
    clearInterval(state.timer);
    state.timer = null;
  }
  update({ step: clamp(step, 0, last) });
}

function select(solution) {
  if (solution === undefined) return;
  Object.assign(state, { solution, tab: "player" });
  goTo(solvedAt(solution));
  reveal(solution);
}

// Shows the solution that a text such as "21" or "21.4" names, even if the filter leaves it out.
function selectNumber(text) {
  const [, number, image] = /^(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  const index = number - 1;
  if (!(index in listed)) {
    const range = listed.length ? `There are solutions 1 to ${listed.length}.` : "";
    return update({ complaint: `There is no solution ${text}. ${range}` });
  }
  if (!image) return select(state.matches.find((view) => indexOf(view) === index) ?? listed[index]);
  select(listed[index] + (image >= 1 && image <= data.orbits[index] ? image - 1 : 0));
  if (imageOf(state.solution) !== image - 1)
    update({ complaint: `Solution ${number} has only ${plural(data.orbits[index], "image")}.` });
}

// Returns the next matching view if `way` is positive, or else the previous one.
function neighbour(way) {
  const { matches, solution } = state;
  return way > 0
    ? matches.find((view) => view > solution)
    : matches.findLast((view) => view < solution);
}

function toggleRun() {
  if (state.timer) return goTo(state.step);
  state.timer = setInterval(() => goTo(state.step + 1, true), millisecondsPerMove);
  goTo(state.step < lengthOf(state.solution) ? state.step : 0, true);
}

const playerKeys = {
  ArrowLeft: () => goTo(state.step - 1),
  ArrowRight: () => goTo(state.step + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  " ": toggleRun,
  p: toggleRun,
  n: () => select(neighbour(1)),
  b: () => select(neighbour(-1)),
};

function startPlayer() {
  const { ArrowLeft: back, ArrowRight: forward, p: run, b: previous, n: next } = playerKeys;
  for (const [id, onclick] of Object.entries({ back, forward, run, previous, next }))
    byId(id).onclick = onclick;
  byId("total").textContent = `of ${listed.length}`;
  byId("step").oninput = (event) => goTo(Number(event.target.value));
  const number = byId("number");
  number.max = listed.length;
  number.onchange = () => number.value && selectNumber(number.value);
  number.onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    number.onchange();
    number.blur(); // The keys go back to the player.
  };
  addEventListener("hashchange", () => location.hash && selectNumber(location.hash.slice(1)));
}
