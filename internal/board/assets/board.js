"use strict";
const [board, line, spoken] = ["board", "line", "spoken"].map(id => document.getElementById(id));
let updates, retry, gone;

function report(state) {
  line.className = line.textContent = state;
}

function leave() {
  gone = true;
  updates.close();
  report("");
  spoken.textContent = "";
  document.title = board.textContent = "This link no longer works. Ask the bot for a new one.";
}

function show(event) {
  report("live");
  board.innerHTML = event.data;
  const turn = [...board.querySelectorAll(".who")].map(who => who.textContent).join(". ");
  if (turn !== spoken.textContent) spoken.textContent = turn;
}

async function recover() {
  report("reconnecting");
  if (updates.readyState !== EventSource.CLOSED) return;
  const answer = await fetch(location.pathname, {method: "HEAD"}).catch(() => null);
  if (answer?.status === 404) leave();
  else retry = setTimeout(watch, 10000);
}

// A tab that is out of sight gives its seat back.
function watch() {
  clearTimeout(retry);
  updates?.close();
  if (gone || document.hidden) return;
  updates = new EventSource("?live");
  updates.onmessage = show;
  updates.onerror = recover;
  updates.addEventListener("gone", leave);
}

document.addEventListener("visibilitychange", watch);
watch();
