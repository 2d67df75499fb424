// Shows the counts and the first solutions, as the server reports them.
let report = {}; // the latest state of the search, which counting.py describes
let previewed = 0; // the job whose solutions are on the page, or on their way

const applyFirst = "Apply the text that you have typed, or discard it.";

// Numbers are shown only if they belong to the drawing on the screen.
function showResults() {
  const isCurrent = !waiting.length && !stroke && !isTyped() && report.job === view.job;
  const {
    counts,
    sentences = [],
    fault,
    isRunning,
    remark,
    fraction,
    stop,
  } = isCurrent ? report : { isRunning: true, sentences: isTyped() ? [applyFirst] : [] };
  for (const name of ["distinct", "rotations", "all"])
    byId(name).textContent = counts?.[name] ?? (isRunning || counts ? "…" : "–");
  const isLong = isRunning && remark !== undefined;
  byId("running").hidden = !isLong;
  const bar = byId("running").querySelector("progress");
  if (fraction) bar.value = fraction;
  else bar.removeAttribute("value");
  const progress = `Still counting, so these are lower bounds${remark ? `: ${remark}` : ""}.`;
  byId("verdict").textContent = isLong
    ? progress
    : fault
      ? asSentence(fault)
      : sentences.join("\n");
  byId("verdict").className = fault ? "fault" : "";
  byId("again").hidden = isRunning || !counts || stop === "exhausted";
  const solutions = byId("solutions");
  if (isCurrent && report.preview && report.preview !== previewed) loadPreview();
  if (isCurrent && !report.preview && !isRunning && !report.hasSolutions)
    solutions.replaceChildren();
  const isShown = isCurrent && report.preview && !solutions.querySelector(".loading");
  solutions.classList.toggle("stale", !isShown);
}

const asSentence = (text) => text + (/[.?]$/.test(text) ? "" : ".");

// The new frame loads out of sight, and replaces the old one when it reports its height.
function loadPreview() {
  previewed = report.preview;
  byId("solutions").querySelector(".loading")?.remove();
  // The attributes must be there before the frame is added to the page.
  const frame = add(document.createElement("div"), "iframe", {
    name: "preview",
    title: "The first solutions",
    sandbox: "allow-scripts",
    class: "loading",
    src: "preview",
  });
  byId("solutions").append(frame);
}

addEventListener("message", ({ source, data }) => {
  const frames = [...byId("solutions").children];
  const frame = frames.find(({ contentWindow }) => contentWindow === source);
  if (!frame) return;
  frame.style.height = `${Math.ceil(data.height) + 1}px`;
  if (!frame.classList.contains("loading")) return;
  for (const other of frames) if (other !== frame) other.remove();
  frame.classList.remove("loading");
  showResults();
});

// Fetches the drawing if another tab of the browser has changed it.
async function catchUp() {
  if (report.job <= view.job) return;
  const answer = await fetch("view").then(
    (response) => response.json(),
    () => ({}),
  );
  view = answer.view ?? view;
  draw();
  showResults();
}

// Each request is answered as soon as the search has news.
async function followCount() {
  const millisecondsUntilRetry = 2000;
  for (;;) {
    try {
      const response = await fetch(`count?${report.serial ?? 0}`);
      if (!response.ok) throw new Error();
      report = await response.json();
      showResults();
      if (report.job > view.job) queue = queue.then(catchUp);
    } catch {
      showMessage("The editor does not answer. If it has ended, Download keeps your puzzle.");
      await new Promise((resume) => setTimeout(resume, millisecondsUntilRetry));
    }
  }
}
