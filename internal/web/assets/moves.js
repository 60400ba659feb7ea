// Sends the commands of buttons and controls.
import {closest, find, findAll, sleep} from "./dom.js";
import {openPane, refreshPane} from "./panes.js";
import {isSettled, targetButton} from "./questions.js";
import {say, whileBusy} from "./requests.js";

/**
 * Sends the command of a button or a form, with the question that it answers.
 * @param {HTMLElement} element
 * @param {string} text
 */
function give(element, text) {
  const question = closest(element, ".question");
  if (question && !isSettled(question)) return;
  const line = {text, question: question?.dataset.question ?? "", tapped: ""};
  whileBusy(question ?? element, async () => {
    const taken = await say(find("[name=private]:checked", element) ? {...line, private: ""} : line, find(".outcome", element));
    if (taken && element instanceof HTMLFormElement) {
      element.reset();
      element.closest("details")?.removeAttribute("open");
    }
    if (!taken && !(element instanceof HTMLFormElement)) refreshPane({whole: true});
    // Only time sets a double tap apart from a second order.
    if (taken) await sleep(600);
  });
}

addEventListener("click", ({target}) => {
  const button = closest(target, "button[data-say]"), card = closest(target, ".card");
  if (button) give(button, button.dataset.say ?? "");
  else if (!card || closest(target, "details")) return;
  else if (find(".aiming")) targetButton(card)?.click();
  else openPane(String(new URLSearchParams({sheets: "", sheet: card.dataset.sheet ?? "", "sheet-id": card.dataset.id ?? ""})));
});

/**
 * Returns what a box adds to its control's command.
 * @param {HTMLElement} box
 */
function typedIn(box) {
  const filled = box.querySelectorAll("input:not([type=checkbox]), input:checked, select, textarea");
  const value = [...filled].map(input => "value" in input ? String(input.value).trim() : "").filter(Boolean).join(", ");
  const {before = "", quoted} = box.dataset;
  if (!value) return before.endsWith(", ") ? before.slice(0, -2) : ""; // No tick at all is an answer too.
  return before + (quoted === undefined ? value : `"${value.replaceAll('"', "'")}"`);
}

addEventListener("submit", event => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.say) return;
  event.preventDefault();
  const boxes = findAll(".box:not([hidden])", HTMLElement, form);
  const unticked = boxes.find(box => box.matches(".ticks[data-required]") && !typedIn(box));
  if (unticked) find(".outcome", form)?.replaceChildren(`${unticked.dataset.label}? Tick at least one.`);
  else give(form, [form.dataset.say, ...boxes.map(typedIn).filter(Boolean)].join(" ") + (form.dataset.end ?? ""));
});
