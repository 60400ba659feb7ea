"use strict";
const [board, line, spoken] = ["board", "line", "spoken"].map(id => document.getElementById(id));
// The server says something every 15 seconds.
const longestSilence = 35000;
let updates, retry, gone;

function report(state) {
  line.className = line.textContent = state;
}

function leave() {
  gone = true;
  clearTimeout(retry);
  updates.close();
  report("");
  spoken.textContent = "";
  document.title = board.textContent = "This link no longer works. Ask the bot for a new one.";
}

// A line can die without closing.
function expectNews() {
  clearTimeout(retry);
  retry = setTimeout(() => {
    report("reconnecting");
    watch();
  }, longestSilence);
}

function show(event) {
  report("live");
  expectNews();
  const focused = document.activeElement.href;
  board.innerHTML = event.data;
  [...board.querySelectorAll("a")].find(link => link.href === focused)?.focus({preventScroll: true});
  const turn = [...board.querySelectorAll(".who")].map(who => who.textContent).join(". ");
  if (turn !== spoken.textContent) spoken.textContent = turn;
}

async function recover() {
  report("reconnecting");
  if (updates.readyState !== EventSource.CLOSED) return;
  const answer = await fetch(location.pathname, {method: "HEAD"}).catch(() => null);
  if (answer?.status === 404) leave();
  else {
    clearTimeout(retry);
    retry = setTimeout(watch, 10000);
  }
}

// A tab that is out of sight gives its seat back.
function watch() {
  clearTimeout(retry);
  updates?.close();
  if (gone || document.hidden) return;
  updates = new EventSource("?live");
  updates.onmessage = show;
  updates.onerror = recover;
  updates.addEventListener("alive", expectNews);
  updates.addEventListener("gone", leave);
  expectNews();
}

document.addEventListener("visibilitychange", watch);
watch();
