// The tab "Try it": one history, and one way to pick things up and to drop them, for every family.
//
// A *position* is the state of a play, and a *thing* is whatever the player can hold. Both are
// plain data that is never changed. An *outcome* is a position, or a sentence that refuses a move.
// A *target* is where a thing is aimed: a `cell`, which is -1 off the board, and during a drag the
// `offset` by which the pointer has moved on the board.
//
// A family's `makeHand` returns its `hand`, which has `rules`, `help`, a `start` position, the
// `noun` for its things, and:
// - `draw(position, held)` draws the board and the tray, and returns the status line.
// - `isSolved(position)`, `mayHold(position, thing)` and `nameOf(thing)` do what their names say.
// - `thingAt(position, cell)` returns the thing on a cell, null, or a sentence if it cannot be
//   taken.
// - `drop(position, thing, target)` returns the outcome of putting the thing there.
// - `preview(position, thing, target)` shows where the thing would land. The thing may be null.
// - `touch(position, cell, held)` returns the outcome of a click that neither takes nor drops, if
//   it is one.
// - `lift(position, thing)` returns the position and the thing in hand after a click on a thing.
// - `actions` has its buttons and keys, and `annotate` adds to the player's picture.
// The last five are optional, as is `firstHeld`.
function makePlaying() {
  const pixelsForDrag = 6; // A pointer that moves less than this has clicked.
  const millisecondsForDoubleTap = 350;
  // Each challenge of a booklet has its own history. Any other page has one.
  let histories = (data.challenges.length ? data.challenges : [0]).map(() =>
    historyFrom(hand.start),
  );
  let challenge = 0;
  let held = hand.firstHeld ?? null;
  let aimed = -1; // the cell under the pointer, or at the keyboard's cursor
  let gesture = null; // the press of a pointer, which may become a drag
  let lastDrop = {};
  const position = () => histories[challenge].now;

  function setHistory(history) {
    histories[challenge] = history;
    update({});
  }

  // Plays an outcome, or shows why it is refused.
  function play(outcome) {
    if (typeof outcome === "string") update({ complaint: outcome });
    else setHistory(recorded(histories[challenge], outcome));
  }

  function hold(thing) {
    held = thing;
    lastDrop = {};
    update({});
  }

  function click(cell, event) {
    // The second half of a double click or tap would take up what the first has dropped.
    const isQuick = performance.now() < lastDrop.time + millisecondsForDoubleTap;
    if (event && isQuick && cell === lastDrop.cell) return;
    lastDrop = {};
    const found = hand.thingAt(position(), cell);
    const touched = found === null ? hand.touch?.(position(), cell, held) : undefined;
    if (typeof found === "string" || touched) return play(touched ?? found);
    if (found) {
      const [after, thing] = hand.lift?.(position(), found) ?? [position(), found];
      held = thing;
      return play(after);
    }
    if (!held) return play(`Pick a ${hand.noun} first.`);
    lastDrop = { cell, time: performance.now() };
    play(hand.drop(position(), held, { cell }));
  }

  function aim(cell) {
    aimed = cell;
    hand.preview?.(position(), held, { cell });
  }

  const cellUnder = ({ clientX, clientY }) =>
    cellNodes.indexOf(document.elementFromPoint(clientX, clientY));

  function targetOf(event) {
    const moved = minus([event.clientX, event.clientY], gesture.origin);
    return { cell: cellUnder(event), offset: times(1 / byId("board").getScreenCTM().a, moved) };
  }

  // A press takes hold of a thing in the tray or on the board. On a free cell it aims the one in
  // hand.
  function beginGesture(event) {
    gesture = null;
    if (state.tab !== "play" || event.button || !event.isPrimary) return;
    const cell = cellUnder(event);
    const inTray = event.target.closest("[data-thing]:enabled")?.dataset.thing;
    const found = cell < 0 ? null : hand.thingAt(position(), cell);
    const thing = inTray ? JSON.parse(inTray) : cell < 0 ? null : (found ?? held);
    if (thing && typeof thing !== "string")
      gesture = { thing, cell, isOnBoard: Boolean(found), origin: [event.clientX, event.clientY] };
  }

  function continueGesture(event) {
    if (state.tab !== "play" || !event.isPrimary) return;
    if (!gesture) return aim(cellUnder(event));
    const moved = minus([event.clientX, event.clientY], gesture.origin);
    gesture.isDrag ||= Math.hypot(...moved) > pixelsForDrag;
    if (!gesture.isDrag) return;
    const target = targetOf(event);
    hand.preview?.(position(), gesture.thing, gesture.isOnBoard ? target : { cell: target.cell });
  }

  function endGesture(event) {
    if (!gesture || !event.isPrimary) return;
    const { thing, cell, isDrag, isOnBoard } = gesture;
    const target = targetOf(event);
    gesture = null;
    // The browser cancels a gesture when it takes it for scrolling.
    if (event.type === "pointercancel") return aim(-1);
    if (!isDrag) return; // The click that follows does the work.
    if (isOnBoard) {
      const outcome = hand.drop(position(), thing, target);
      if (outcome === position() && target.cell === cell) return aim(cell); // It was a shaky click.
      held = hand.lift ? held : thing;
      play(outcome);
    } else if (target.cell !== cell) {
      held = thing;
      play(target.cell < 0 ? position() : hand.drop(position(), thing, { cell: target.cell }));
    }
  }

  // Each action is a key, the text of its button if it has one, and a function. That returns
  // false if it leaves the key to the page.
  const actions = [...(hand.actions ?? []), ["Escape", "Put back", () => hold(null)]];

  function showChallenges() {
    const current = challenge;
    data.challenges.forEach(([caption], number) => {
      challenge = number; // The hand asks which clues belong to the position.
      byId("challenge")[number].textContent = caption + (hand.isSolved(position()) ? " ✓" : "");
    });
    challenge = byId("challenge").selectedIndex = current;
  }

  for (const _ of data.challenges) add(byId("challenge"), "option");
  byId("challenge").hidden = !data.challenges.length;
  byId("challenge").onchange = ({ target }) => {
    challenge = target.selectedIndex;
    update({});
    focusCell(state.cursor); // The arrow keys now aim, and do not choose another challenge.
  };
  addEventListener("pointerdown", beginGesture);
  addEventListener("pointermove", continueGesture);
  addEventListener("pointerup", endGesture);
  addEventListener("pointercancel", endGesture);

  return {
    position,
    setHistory,
    play,
    hold,
    click,
    aim,
    history: () => histories[challenge],
    held: () => held,
    clues: () => data.challenges[challenge]?.[1] ?? [],
    save: () => ({ histories, challenge, held }),
    load: (saved) => ({ histories, challenge, held } = saved),
    // Adds a button from which a thing is picked up, by a click or by a drag.
    addSource(parent, thing, attributes = {}) {
      const key = JSON.stringify(thing);
      const isHeld = held !== null && hand.nameOf(held) === hand.nameOf(thing);
      const pick = () => hold(isHeld ? held : thing);
      const button = addButton(parent, `thing ${hand.nameOf(thing)}`, "", pick, attributes);
      button.setAttribute("aria-pressed", isHeld);
      button.dataset.thing = key;
      button.disabled = !hand.mayHold(position(), thing);
      return button;
    },
    show() {
      if (held && !hand.mayHold(position(), held)) held = null;
      showChallenges();
      const status = hand.draw(position(), held);
      aim(aimed);
      for (const [key, text, act] of actions.filter(([, text]) => text))
        addButton(byId("hand-actions"), `action ${key}`, text, act).disabled =
          key === "Escape" && !held;
      const help = `${hand.help} U undoes, Y redoes, and Esc puts back.`;
      return [status, help, hand.isSolved(position())];
    },
    // Acts on a key, and returns whether it had a use.
    press(key) {
      const act = actions.find(([shortcut]) => shortcut === key)?.[2];
      return Boolean(act) && act() !== false;
    },
  };
}
