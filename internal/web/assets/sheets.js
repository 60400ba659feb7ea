// A sheet's form: what it would do, and saving it.
import {byId, closest, find} from "./dom.js";
import {openPane} from "./panes.js";
import {ask, showOutcome, whileBusy} from "./requests.js";

const sheets = byId("sheets");
let explainTimer = 0;

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 */
function valuesOf(form, submitter) {
  const values = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  if (submitter?.matches("[name=delete]")) values.set("delete", "");
  return values;
}

sheets.addEventListener("input", ({target}) => {
  const form = closest(target, "#sheet"), sentence = find("#sheet .sentence");
  if (!(form instanceof HTMLFormElement) || !sentence) return;
  clearTimeout(explainTimer);
  const own = explainTimer = setTimeout(async () => {
    const {html} = await ask(`explain&${valuesOf(form)}`);
    if (html && own === explainTimer) sentence.innerHTML = html;
  }, 250);
});

/**
 * Returns what to show once a form has been taken: a character, so that it can be given more, or else its holder.
 * @param {URLSearchParams} sent
 * @param {{made?: {id: number, name: string}}} reply
 */
function nextSheet(sent, {made}) {
  const [sheet, id] =
    sent.get("holder") ? [sent.get("holder"), sent.get("holder-id")] :
    made ? [made.name, String(made.id)] :
    sent.has("delete") ? [] : [sent.get("is-name")?.trim(), sent.get("sheet-id")];
  return sheet && id ? String(new URLSearchParams({sheets: "", sheet, "sheet-id": id})) : "sheets";
}

sheets.addEventListener("submit", event => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.dataset.say) return;
  event.preventDefault();
  const sent = valuesOf(form, event.submitter);
  if (form.id === "search") return openPane(`sheets&${sent}`);
  return whileBusy(form, async () => {
    const reply = await ask("form", sent);
    if (!reply.error) {
      delete form.dataset.touched;
      await openPane(nextSheet(sent, reply));
    }
    const outcome = reply.error ? find(".outcome", form) : find("#sheets > .outcome");
    if (outcome) showOutcome(outcome, reply);
  });
});
