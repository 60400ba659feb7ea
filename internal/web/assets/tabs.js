// Shows one pane of a seat's page at a time.
import {closest, findAll} from "./dom.js";
import {keepAtEnd} from "./story.js";

/** @type {Map<string, () => void>} */
const whenShown = new Map();

export function currentTab() {
  return document.body.dataset.tab;
}

/**
 * @param {string} name
 * @param {() => void} handler is called each time that the tab is shown
 */
export function onTab(name, handler) {
  whenShown.set(name, handler);
}

/** @param {string} name */
export function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of findAll("nav button", HTMLElement)) tab.setAttribute("aria-pressed", String(tab.dataset.tab === name));
  whenShown.get(name)?.();
  keepAtEnd();
}

addEventListener("click", ({target}) => {
  const name = closest(target, "nav button")?.dataset.tab;
  if (name) showTab(name);
});
