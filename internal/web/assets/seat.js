// The script of a seat's page.
import "./confirm.js";
import {byId, closest, find, need} from "./dom.js";
import "./editor.js";
import "./moves.js";
import {callToMove} from "./notify.js";
import {closePanes, refreshPane} from "./panes.js";
import {showPart} from "./parts.js";
import {settleAfter} from "./questions.js";
import "./sheets.js";
import {appendLines, showStory} from "./story.js";
import {follow} from "./stream.js";
import {showTab} from "./tabs.js";
import "./typing.js";
import "./upload.js";

addEventListener("click", ({target}) => {
  const button = closest(target, "[data-copy]");
  if (!button?.previousElementSibling) return;
  getSelection()?.selectAllChildren(button.previousElementSibling);
  // The clipboard's own interface is missing on a page that is not served over https.
  if (document.execCommand("copy")) button.textContent = "Copied";
});

/** Drops what was fetched with other rights than the viewer has now. */
function followRights() {
  const cm = byId("heading").dataset.cm === "true", tab = need("nav [data-tab=cm]", HTMLElement);
  if (tab.hidden !== cm) return;
  tab.hidden = !cm;
  closePanes();
  showTab("play");
}

// A phone shows no scroll bar, so a part that goes on below its edge says so.
const scrolling = [byId("fight"), byId("move")];

function markOverflow() {
  for (const part of scrolling) part.classList.toggle("more", part.scrollHeight - part.scrollTop - part.clientHeight > 8);
}

for (const part of scrolling) {
  part.addEventListener("scroll", markOverflow);
  part.addEventListener("toggle", markOverflow, {capture: true});
  part.addEventListener("click", () => setTimeout(markOverflow));
  new ResizeObserver(markOverflow).observe(part);
}

/** @param {string} html */
function updatePart(html) {
  const move = byId("move"), hadFocus = move.contains(document.activeElement), first = find("#move > [id]")?.id;
  const id = settleAfter(() => {
    const shown = showPart(html);
    if (first !== find("#move > [id]")?.id) move.scrollTop = 0;
    return shown;
  });
  if (id === "heading") {
    followRights();
    refreshPane();
  }
  // The button that had the focus has gone with its question.
  if (hadFocus && !move.contains(document.activeElement)) move.focus();
  markOverflow();
  callToMove();
}

follow({part: updatePart, story: showStory, lines: appendLines}, {whileHidden: true});
callToMove();
