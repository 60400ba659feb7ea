// The box for talk and commands, and its suggestions.
import {byId, find, findAll, need} from "./dom.js";
import {say, showTrouble} from "./requests.js";

/** @typedef {{line: string, label: string}} Completion a whole line that could be meant */

const mostSuggestions = 5;
const typed = need("#talk input", HTMLInputElement), suggestions = byId("suggestions");
let lastRefused = "";

/** @type {(text: string, start: string) => boolean} */
const startsWith = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());

/**
 * @param {string} text
 * @returns {Completion[]}
 */
function completions(text) {
  const commands = findAll("#commands option", HTMLOptionElement);
  const choices = findAll("#move button[data-say]", HTMLElement).map(button => button.dataset.say ?? "");
  const whole = choices.filter(choice => startsWith(choice, text)).map(line => ({line, label: line}));
  const start = text.lastIndexOf(" ") + 1, word = text.slice(start);
  if (!start) {
    const begun = commands.filter(option => startsWith(option.value, text));
    return [...begun.map(option => ({line: option.value + " ", label: option.text})), ...whole];
  }
  if (!word || !commands.some(option => startsWith(text, option.value + " "))) return whole;
  const known = new Set(findAll("#names option", HTMLOptionElement).map(option => option.value));
  const names = [...known].filter(name => startsWith(name, word));
  return [...whole, ...names.map(name => ({line: text.slice(0, start) + name + " ", label: name}))];
}

/** @param {Completion} completion */
function suggestionButton({line, label}) {
  const button = Object.assign(document.createElement("button"), {type: "button", textContent: label, tabIndex: -1});
  button.onmousedown = event => event.preventDefault();
  button.onclick = () => {
    typed.value = line;
    typed.focus();
    suggest();
  };
  return button;
}

function suggest() {
  const text = typed.value;
  const found = text ? completions(text).filter(({line}) => line.trim() !== text.trim()) : [];
  suggestions.hidden = !found.length;
  suggestions.replaceChildren(...found.slice(0, mostSuggestions).map(suggestionButton));
}

typed.addEventListener("input", suggest);
typed.addEventListener("blur", () => suggestions.hidden = true);
typed.addEventListener("keydown", event => {
  if (event.key === "ArrowUp" && !typed.value) typed.value = lastRefused;
  if (event.key === "Escape") suggestions.hidden = true;
  if (event.key === "Tab" && !event.shiftKey && !suggestions.hidden) {
    event.preventDefault();
    find("button", suggestions)?.click();
  }
});

// Lines go out in the order in which they were typed. One that is not taken comes back, to be mended.
let sending = Promise.resolve();
byId("talk").addEventListener("submit", event => {
  event.preventDefault();
  const text = typed.value;
  if (!text.trim()) return;
  typed.value = "";
  suggest();
  sending = sending.then(async () => {
    if (await say({text})) return;
    lastRefused = text;
    if (typed.value) return showTrouble("Your last line was not taken. The up arrow, in an empty box, brings it back.");
    typed.value = text;
    typed.select();
  });
});
