// Aims the choices that need a target, and keeps a tap from landing on a question that has only just come up.
import {closest, find, findAll} from "./dom.js";

// settling is how long a new question takes no answer, in milliseconds. A double tap is over by then.
const settling = 600;

// aiming is the id of the targets of the choice that has been picked, if any.
let aiming = "";

/** @type {Map<string, number>} when each question came up, by its id */
const cameUp = new Map();

/**
 * @param {Element} element
 * @param {number} milliseconds for which taps are kept off it
 */
function dim(element, milliseconds) {
  element.animate({opacity: [.35, 1], pointerEvents: ["none", "none"]}, milliseconds);
}

/** Returns where each question is, and what its buttons say. */
function questionPlaces() {
  return new Map(findAll(".question", HTMLElement).map(question => {
    const {x, y} = question.getBoundingClientRect();
    return [question.id, [x, y, ...findAll("button", HTMLElement, question).map(button => button.dataset.say)].join()];
  }));
}

/**
 * Runs a change to the page, and settles the questions that it brings or moves.
 * @template T
 * @param {() => T} change
 */
export function settleAfter(change) {
  const before = questionPlaces(), result = change();
  showAim();
  const after = questionPlaces();
  for (const id of cameUp.keys()) if (!after.has(id)) cameUp.delete(id);
  for (const question of findAll(".question", HTMLElement)) {
    if (!before.has(question.id)) cameUp.set(question.id, performance.now());
    if (after.get(question.id) !== before.get(question.id)) dim(question, before.has(question.id) ? 350 : settling);
  }
  return result;
}

/** @param {Element} question */
export function isSettled(question) {
  return performance.now() - (cameUp.get(question.id) ?? -settling) >= settling;
}

function showAim() {
  const targets = document.getElementById(aiming);
  if (!targets) aiming = "";
  for (const group of findAll(".targets", HTMLElement)) group.hidden = group !== targets;
  for (const asked of findAll(".question", HTMLElement)) asked.classList.toggle("aimed", asked.contains(targets));
  for (const card of findAll(".card", HTMLElement)) card.classList.toggle("target", !!targetButton(card));
  document.body.classList.toggle("aiming", !!find(".card.target"));
}

/**
 * Returns the button that a card stands for while a choice is being aimed.
 * @param {HTMLElement} card
 */
export function targetButton(card) {
  return aiming ? find(`#${aiming} [data-target="${card.dataset.id}"]`) : null;
}

/** @param {string} id of some targets, or nothing to go back */
function aim(id) {
  const picked = find(`[data-aim="${id || aiming}"]`), question = closest(picked, ".question");
  aiming = id;
  showAim();
  if (question) dim(question, 350);
  (id ? find(`#${id} button`) : picked)?.focus();
}

addEventListener("click", ({target}) => {
  const id = closest(target, "[data-aim]")?.dataset.aim;
  if (id !== undefined) aim(id);
});

addEventListener("keydown", event => {
  if (event.key === "Escape" && aiming) aim("");
});
