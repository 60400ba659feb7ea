// Tells the reader that it is their turn: in the tab's title, aloud, and by a notification.
import {closest, find} from "./dom.js";
import {announce} from "./parts.js";
import {showTrouble} from "./requests.js";

const room = document.title;
let lastTurn = "";

export function callToMove() {
  const asked = find("#move.asked .question");
  const words = (find("#move.asked .question .asking") ?? find("#waiting, .result"))?.textContent ?? "";
  document.title = asked ? "● Your turn · " + room : room;
  announce(words);
  const isNew = asked && asked.id !== lastTurn;
  lastTurn = asked?.id ?? "";
  if (isNew && document.hidden && window.Notification?.permission === "granted") {
    new Notification("Your turn in " + room, {body: words, tag: location.pathname}).onclick = () => focus();
  }
}

addEventListener("click", async ({target}) => {
  if (!closest(target, "#notify")) return;
  const allowed = isSecureContext && await window.Notification?.requestPermission() === "granted";
  showTrouble(allowed ? "You will be notified while this tab is out of sight."
    : "This browser does not allow it here. The tab's title still says when it is your turn.");
});
