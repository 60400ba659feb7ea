// The pane that lists the sheets, and shows one as a form.
import {byId, closest, find} from "./dom.js";
import {ask, showOutcome, showTrouble, whileBusy} from "./requests.js";
import {currentTab, onTab, showTab} from "./tabs.js";

/** @typedef {Record<string, string>} Query asks for the list, a sheet, or a new one */

const sheets = byId("sheets");
/** @type {Query} */
let shown = {};
let refreshIsDue = false;

/** @param {Query} query */
function fetchSheets(query) {
  return ask(new URLSearchParams({sheets: "", ...query}));
}

/** @param {Query} query */
async function openSheets(query = {}) {
  if (find("#sheet[data-touched]") && !confirm("Leave this sheet without saving your changes?")) return;
  shown = query;
  const reply = await fetchSheets(query);
  if (shown !== query) return;
  if (reply.error) return showTrouble(reply.error);
  sheets.innerHTML = reply.html ?? "";
  sheets.scrollTop = 0;
  (find("input[name=sheet][required]", sheets) ?? sheets).focus();
}

/** @param {DOMStringMap} dataset of an element that names a sheet */
export function openSheet({sheet = "", id = ""}) {
  sheets.append(""); // An empty pane would open the list.
  showTab("sheets");
  openSheets({sheet, "sheet-id": id});
}

export function closeSheets() {
  sheets.replaceChildren();
}

function mayRefresh() {
  return currentTab() === "sheets" && !shown.new && !find("#sheet:is(:focus-within, [data-touched])");
}

/** Follows play, unless the reader has begun to fill a form in. */
export function refreshSheets() {
  if (refreshIsDue) return;
  refreshIsDue = true;
  setTimeout(async () => {
    refreshIsDue = false;
    if (!mayRefresh()) return;
    const query = shown, {html} = await fetchSheets(query);
    if (!html || query !== shown || !mayRefresh()) return;
    Idiomorph.morph(sheets, html, {morphStyle: "innerHTML", ignoreActiveValue: true, callbacks: {
      beforeAttributeUpdated: (name, node) => name !== "open" && !(name === "data-say" && isApprove(node)),
      beforeNodeMorphed: node => !(node instanceof Element && node.matches(".outcome, #search")),
    }});
  }, 500);
}

/**
 * Approve keeps the version that the CM opened, whatever has changed under their eyes since.
 * @param {Element} node
 */
function isApprove(node) {
  return node.matches("[data-say*=' version=']");
}

onTab("sheets", () => {
  if (!sheets.firstChild) openSheets();
  refreshSheets();
});

sheets.addEventListener("input", ({target}) => closest(target, "form")?.setAttribute("data-touched", ""));
sheets.addEventListener("click", ({target}) => {
  const {open, kind = "", sheet = "", id = "0"} = closest(target, "[data-open]")?.dataset ?? {};
  if (open === "list") openSheets();
  if (open === "sheet") openSheet({sheet, id});
  if (open === "new") openSheets({new: kind, holder: sheet, "holder-id": id});
});

/**
 * Returns what to show once a form has been taken.
 * @param {Record<string, string>} sent
 * @returns {Query}
 */
function nextSheet(sent) {
  if ("sheet-id" in sent && !("delete" in sent)) return {sheet: sent["is-name"], "sheet-id": sent["sheet-id"]};
  return sent.holder ? {sheet: sent.holder, "sheet-id": sent["holder-id"]} : {};
}

sheets.addEventListener("submit", event => {
  event.preventDefault();
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  const entries = [...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]);
  const sent = Object.fromEntries(entries);
  if (form.id === "search") return openSheets({search: sent.search});
  return whileBusy(form, async () => {
    const reply = await ask("form", new URLSearchParams(entries));
    if (!reply.error) {
      delete form.dataset.touched;
      await openSheets(nextSheet(sent));
    }
    const outcome = find(".outcome", sheets);
    if (outcome) showOutcome(outcome, reply);
  });
});
