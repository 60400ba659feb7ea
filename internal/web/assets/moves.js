// Sends the commands of buttons and small forms, and aims those that need a target.
import {byId, closest, find, findAll, sleep} from "./dom.js";
import {say, whileBusy} from "./requests.js";
import {openSheet} from "./sheets.js";
import {currentTab, showTab} from "./tabs.js";

// aiming is the id of the targets of the choice that has been picked, if any.
let aiming = "";

/**
 * Keeps taps off some buttons for a moment, so that a double tap, or one
 * that was meant for what stood there before, does nothing.
 * @param {Element} element
 */
function settle(element) {
  element.animate({opacity: [.35, 1], pointerEvents: ["none", "none"]}, 350);
}

/** Returns where each question is, and what its buttons say. */
function questionPlaces() {
  return new Map(findAll(".question", HTMLElement).map(question => {
    const {x, y} = question.getBoundingClientRect();
    return [question, [x, y, ...findAll("button", HTMLElement, question).map(button => button.dataset.say)].join()];
  }));
}

/**
 * Runs a change to the page, and settles the questions that it brings or moves.
 * @template T
 * @param {() => T} change
 */
export function settleAfter(change) {
  const before = questionPlaces(), result = change();
  for (const [question, place] of questionPlaces()) if (place !== before.get(question)) settle(question);
  return result;
}

export function showAim() {
  const targets = document.getElementById(aiming);
  if (!targets) aiming = "";
  for (const group of findAll(".targets", HTMLElement)) group.hidden = group !== targets;
  for (const asked of findAll("#move .question", HTMLElement)) asked.classList.toggle("aimed", asked.contains(targets));
  for (const card of findAll(".card", HTMLElement)) card.classList.toggle("target", !!buttonFor(card));
  document.body.classList.toggle("aiming", !!find(".card.target"));
}

/** @param {HTMLElement} card */
function buttonFor(card) {
  return aiming ? find(`#${aiming} [data-target="${card.dataset.id}"]`) : null;
}

/** @param {string} id of some targets, or nothing to go back */
function aim(id) {
  const picked = find(`[data-aim="${aiming}"]`);
  aiming = id;
  showAim();
  settle(byId("move"));
  (id ? find(`#${id} button`) : picked)?.focus();
}

/**
 * Sends the command of a button or a form, with the question that it answers. It reports whether that was taken.
 * @param {HTMLElement} element
 * @param {string} text
 */
function give(element, text) {
  const question = closest(element, "[data-question]");
  const fight = "fight" in element.dataset && findAll("#which-fight", HTMLSelectElement)[0]?.value;
  return whileBusy(question ?? element, async () => {
    if (!await say(fight ? `${text} ${fight}` : text, question?.dataset.question)) return false;
    // The answer to these comes in the story.
    if (element.closest("#about")) showTab("play");
    // Only time sets a double tap apart from a second order, and an answered question may outlast its reply.
    await sleep(600);
    return true;
  });
}

/** @param {HTMLElement} card */
function tapCard(card) {
  if (aiming) buttonFor(card)?.click();
  else if (currentTab() !== "cm") openSheet(card.dataset);
  else for (const box of findAll("#tools [data-single]", HTMLInputElement)) box.value = card.dataset.sheet ?? "";
}

addEventListener("click", ({target}) => {
  const button = closest(target, "button"), card = closest(target, ".card");
  if (card) tapCard(card);
  else if (button?.dataset.say) give(button, button.dataset.say);
  else if (button?.dataset.aim !== undefined) aim(button.dataset.aim);
});

addEventListener("keydown", event => {
  if (event.key === "Escape" && aiming) aim("");
});

/**
 * Returns what a control adds to its form's command.
 * @param {Element} box
 */
function typedIn(box) {
  if (!(box instanceof HTMLInputElement || box instanceof HTMLSelectElement)) return "";
  const value = box.matches("[type=checkbox]:not(:checked)") ? "" : box.value.trim();
  const quoted = "single" in box.dataset && /^[^"].*[ ,]/.test(value) ? `"${value}"` : value;
  return value && [box.dataset.after, quoted].filter(Boolean).join(" ");
}

addEventListener("submit", async event => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.say) return;
  event.preventDefault();
  const typed = [...form.elements].map(typedIn).filter(Boolean);
  if (await give(form, [form.dataset.say, ...typed].join(" "))) form.reset();
});
