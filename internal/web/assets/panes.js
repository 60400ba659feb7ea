// The panes beside play, which are fetched while they are in sight: the sheets, the CM's screen, and the table.
import {byId, closest, find, findAll} from "./dom.js";
import {settleAfter} from "./questions.js";
import {ask, showTrouble} from "./requests.js";
import {currentTab, onTab, showTab} from "./tabs.js";

/** @type {Map<string, string>} the query that each pane shows, which starts with the pane's name */
const shown = new Map();
let refreshIsDue = false;

/** @param {string} query */
export async function openPane(query) {
  const name = query.split(/[&=]/)[0], pane = byId(name);
  if (find("#sheet[data-touched], #system[data-touched='']", pane) && !confirm("Leave without saving your changes?")) return;
  shown.set(name, query);
  if (currentTab() !== name) showTab(name);
  const reply = await ask(query);
  if (shown.get(name) !== query) return;
  if (reply.error) {
    shown.delete(name);
    return showTrouble(reply.error);
  }
  pane.innerHTML = reply.html ?? "";
  pane.scrollTop = 0;
  (find("input[name=sheet][required]", pane) ?? pane).focus({preventScroll: true});
}

export function closePanes() {
  shown.clear();
  for (const pane of findAll(".pane", HTMLElement)) pane.replaceChildren();
}

/**
 * Follows play in the pane that is in sight, but leaves alone what the reader has begun to fill in.
 * @param {{whole?: boolean}} options whole has it follow even what a CM is about to approve
 */
export function refreshPane({whole = false} = {}) {
  if (refreshIsDue && !whole) return;
  refreshIsDue = true;
  setTimeout(async () => {
    refreshIsDue = false;
    const name = currentTab() ?? "", query = shown.get(name);
    if (!query || query.includes("&new=") || document.hidden) return;
    const {html, error} = await ask(query);
    if (query !== shown.get(name)) return;
    if (error && query !== name && !find("[data-touched]", byId(name))) return openPane(name); // What it showed is gone.
    if (!html) return;
    settleAfter(() => Idiomorph.morph(byId(name), html, {morphStyle: "innerHTML", callbacks: {
      // Approve keeps the version that the CM opened, whatever has changed under their eyes since.
      beforeAttributeUpdated: (attribute, node) => attribute !== "open" && (whole || !node.matches("[data-say*=' version=']")),
      beforeNodeMorphed: node => !(node instanceof Element && node.matches(".outcome, #search, [data-touched]")),
    }}));
  }, 250);
}

for (const {id} of findAll(".pane", HTMLElement)) onTab(id, () => shown.has(id) ? refreshPane({whole: true}) : openPane(id));
document.addEventListener("visibilitychange", () => refreshPane());

addEventListener("click", ({target}) => {
  const query = closest(target, "[data-open]")?.dataset.open;
  if (query) openPane(query);
});

addEventListener("input", ({target}) => closest(target, ".pane form")?.setAttribute("data-touched", ""));
addEventListener("reset", ({target}) => closest(target, "form")?.removeAttribute("data-touched"));

// One control is open at a time, and one that is closed starts afresh.
addEventListener("toggle", ({target}) => {
  if (!(target instanceof HTMLDetailsElement) || !target.matches(".pane .control")) return;
  if (!target.open) return target.querySelector("form")?.reset();
  for (const other of findAll(".pane .control[open]", HTMLDetailsElement)) other.open = other === target;
  target.scrollIntoView({block: "nearest"});
}, {capture: true});

// The menu at the end of some boxes brings out those that are spare.
addEventListener("change", ({target}) => {
  if (!(target instanceof HTMLSelectElement) || !target.matches(".add")) return;
  const spare = findAll(".box[hidden]", HTMLFieldSetElement, target.parentElement ?? target);
  const box = spare.find(({dataset}) => dataset.label === target.value);
  if (!box) return;
  target.selectedOptions[0].remove();
  target.before(box);
  box.hidden = box.disabled = false;
  const input = find("input:not([type=hidden]), select, textarea", box);
  if (box.matches(".tick") && input instanceof HTMLInputElement) input.checked = true;
  input?.focus();
  input?.dispatchEvent(new Event("input", {bubbles: true}));
});
