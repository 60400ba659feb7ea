// The script of a seat's page.
import {byId, closest, find, need} from "./dom.js";
import {settleAfter, showAim} from "./moves.js";
import {callToMove} from "./notify.js";
import {showPart} from "./parts.js";
import {closeSheets, refreshSheets} from "./sheets.js";
import {appendLines, showStory} from "./story.js";
import {follow} from "./stream.js";
import {showTab} from "./tabs.js";
import "./typing.js";
import "./upload.js";

/**
 * @param {Element} link
 * @returns {boolean} whether it was copied
 */
function copy(link) {
  getSelection()?.selectAllChildren(link);
  // The clipboard's own interface is missing on a page that is not served over https.
  return document.execCommand("copy");
}

// This comes before all other handlers, so that a button which is not confirmed reaches none.
addEventListener("click", event => {
  const button = closest(event.target, "button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button?.previousElementSibling && "copy" in button.dataset && copy(button.previousElementSibling)) {
    button.textContent = "Copied";
  }
}, {capture: true});

/** Drops what was fetched with other rights than the viewer has now. */
function followRights() {
  const cm = byId("heading").dataset.cm === "true", tab = need("nav [data-tab=cm]", HTMLElement);
  if (tab.hidden !== cm) return;
  tab.hidden = !cm;
  closeSheets();
  showTab("play");
}

/** @param {string} html */
function updatePart(html) {
  const move = byId("move"), hadFocus = move.contains(document.activeElement), first = find("#move > *")?.id;
  const id = settleAfter(() => {
    const shown = showPart(html);
    showAim();
    if (first !== find("#move > *")?.id) move.scrollTop = 0;
    return shown;
  });
  if (id === "heading") {
    followRights();
    refreshSheets();
  }
  // The button that had the focus has gone with its question.
  if (hadFocus && !move.contains(document.activeElement)) move.focus();
  callToMove();
}

follow({part: updatePart, story: showStory, lines: appendLines}).start();
callToMove();
