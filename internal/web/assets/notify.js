// Tells the reader that they are awaited: in the tab's title, aloud, and by a notification.
import {closest, find} from "./dom.js";
import {announce} from "./parts.js";
import {showTrouble} from "./requests.js";

let lastCall = "";
const canNotify = isSecureContext && "Notification" in window && "serviceWorker" in navigator;

// Android shows only a service worker's notifications.
async function worker() {
  await navigator.serviceWorker.register("notify.js");
  return navigator.serviceWorker.ready;
}

export function callToMove() {
  const room = find("h1")?.textContent ?? "", asked = find("#move .question:not(.offer)"), call = asked ?? find("#move .urgent");
  const words = (call ? find(".asking", call) : find("#waiting, .result"))?.textContent ?? "";
  const title = `${asked ? "Your turn" : "You are asked"} · ${room}`;
  document.title = call ? "● " + title : room;
  announce(words);
  const isNew = call && call.id !== lastCall;
  lastCall = call?.id ?? "";
  if (isNew && document.hidden && canNotify && Notification.permission === "granted") {
    // Without renotify, one that replaces the last would make no sound.
    const options = {body: words, tag: location.pathname, renotify: true, data: location.href};
    worker().then(own => own.showNotification(title, options));
  }
}

async function allowNotifications() {
  if (!isSecureContext) return "Browsers notify only from an https address. This tab's title still says when it is your turn.";
  if (!canNotify) return "This browser cannot notify you. This tab's title still says when it is your turn.";
  if (await Notification.requestPermission() !== "granted") return "Notifications are blocked in this browser's settings for the site.";
  return worker().then(
    () => "You will be notified while this tab is open but out of sight. A phone may put it to sleep after a while.",
    () => "This browser would not start what notifies you. This tab's title still says when it is your turn.");
}

addEventListener("click", async ({target}) => {
  if (closest(target, "#notify")) showTrouble(await allowNotifications());
});
