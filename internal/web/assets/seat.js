const room = document.title;
const story = byId("story"), passages = byId("passages");
const mostPassages = 400;

function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = String(tab.dataset.tab === name);
  if (name === "sheets" && !byId("sheets").firstChild) openSheets();
  refreshSheets();
  keepAtEnd();
}

// The story follows its end, unless the reader has scrolled back.
let atEnd = true;
story.addEventListener("scroll", () => {
  if (story.clientHeight) atEnd = story.scrollHeight - story.scrollTop - story.clientHeight < 30;
});
function keepAtEnd() {
  if (atEnd) story.scrollTop = story.scrollHeight;
}
new ResizeObserver(keepAtEnd).observe(story);

let troubleTimer;
function showTrouble(text) {
  clearTimeout(troubleTimer);
  byId("trouble").hidden = !text;
  byId("trouble").textContent = text ?? "";
  troubleTimer = setTimeout(() => byId("trouble").hidden = true, 8000);
}

// ask makes a request of the table, and returns its reply. Whatever is posted has a number of
// its own, by which the server knows it again, so it is safe to send until it gets through.
async function ask(query, body) {
  body?.set("once", crypto.getRandomValues(new Uint32Array(3)).join("-"));
  for (let tries = 1; ; tries++) {
    try {
      const answer = await fetch(location.pathname + "?" + query, {
        method: body ? "POST" : "GET", body, headers: {Accept: "application/json"}, signal: AbortSignal.timeout(15000),
      });
      return await answer.json();
    } catch {
      if (tries === 4) return {error: "The table does not answer. Once the page is live again, look whether that went through."};
      await new Promise(resolve => setTimeout(resolve, 500 * tries));
    }
  }
}

// whileBusy runs work unless a part of the page is still waiting for its last request.
const busy = new WeakSet();
async function whileBusy(part, work) {
  if (busy.has(part)) return;
  busy.add(part);
  part.ariaBusy = "true";
  try {
    await work();
  } finally {
    busy.delete(part);
    part.ariaBusy = null;
  }
}

// say sends a line, and reports whether it was taken.
async function say(text, question = "") {
  showTrouble();
  atEnd = true;
  const reply = await ask("say", new URLSearchParams({text, question}));
  if (reply.error && !(reply.told && story.clientHeight)) showTrouble(reply.error);
  return !reply.error;
}

async function copy(button) {
  const link = button.previousElementSibling;
  getSelection().selectAllChildren(link);
  // The clipboard's own interface is missing on a page that is not served over https.
  if (document.execCommand("copy")) button.textContent = "Copied";
}

addEventListener("click", event => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button.dataset.tab) showTab(button.dataset.tab);
  else if ("copy" in button.dataset) copy(button);
  else if (button.id === "notify") askToNotify();
}, {capture: true});

async function askToNotify() {
  const allowed = isSecureContext && await window.Notification?.requestPermission() === "granted";
  showTrouble(allowed ? "You will be notified while this tab is out of sight." : "This browser does not allow it here. The tab's title still says when it is your turn.");
}

let lastTurn = "";
function callToMove() {
  const asked = document.querySelector("#move.asked .question");
  const words = (asked?.querySelector(".asking") ?? document.querySelector("#waiting, .result"))?.textContent ?? "";
  document.title = asked ? "● Your turn · " + room : room;
  announce(words);
  const isNew = asked && asked.id !== lastTurn;
  lastTurn = asked?.id;
  if (isNew && document.hidden && window.Notification?.permission === "granted") {
    new Notification("Your turn in " + room, {body: words, tag: location.pathname}).onclick = () => focus();
  }
}

function followRights() {
  const cm = byId("heading").dataset.cm === "true", tab = document.querySelector("nav [data-tab=cm]");
  if (tab.hidden !== cm) return;
  tab.hidden = !cm;
  byId("sheets").replaceChildren();
  showTab("play");
}

follow({
  part(html) {
    const hadFocus = byId("move").contains(document.activeElement), before = document.querySelector("#move > *")?.id;
    settleAfter(() => {
      showPart(html);
      showAim();
      if (before !== document.querySelector("#move > *")?.id) byId("move").scrollTop = 0;
    });
    if (html.startsWith('<div id="heading"')) {
      followRights();
      refreshSheets();
    }
    // The button that had the focus has gone with its question.
    if (hadFocus && !byId("move").contains(document.activeElement)) byId("move").focus();
    callToMove();
  },
  story(html) {
    morph(passages, html, "innerHTML");
    keepAtEnd();
  },
  lines(html) {
    passages.insertAdjacentHTML("beforeend", html);
    while (atEnd && passages.children.length > mostPassages) passages.firstElementChild.remove();
    keepAtEnd();
  },
}).start();
callToMove();
