const talk = byId("talk"), typed = talk.elements.text, suggestions = byId("suggestions");
const mostSuggestions = 5;

const startsWith = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());
const listed = id => [...byId(id).options];

// completions returns whole lines that could be meant, each with how to show it.
function completions(text) {
  const commands = listed("commands").filter(option => startsWith(option.value, text));
  const choices = [...document.querySelectorAll("#move button[data-say]")].map(button => button.dataset.say);
  const whole = choices.filter(choice => startsWith(choice, text)).map(choice => [choice, choice]);
  const start = text.lastIndexOf(" ") + 1, word = text.slice(start);
  if (!start) return [...commands.map(option => [option.value + " ", option.text]), ...whole];
  const isCommand = listed("commands").some(option => startsWith(text, option.value + " "));
  const names = isCommand && word ? [...listed("names"), ...listed("nicks")].map(option => option.value) : [];
  return [...whole, ...[...new Set(names)].filter(name => startsWith(name, word)).map(name => [text.slice(0, start) + name + " ", name])];
}

function suggest() {
  const text = typed.value;
  const found = text ? completions(text).filter(([line]) => line.trim() !== text.trim()).slice(0, mostSuggestions) : [];
  suggestions.hidden = !found.length;
  suggestions.replaceChildren(...found.map(([line, shown]) => Object.assign(document.createElement("button"), {
    type: "button", textContent: shown, tabIndex: -1,
    onmousedown: event => event.preventDefault(),
    onclick() {
      typed.value = line;
      typed.focus();
      suggest();
    },
  })));
}

typed.addEventListener("input", suggest);
typed.addEventListener("blur", () => suggestions.hidden = true);
typed.addEventListener("keydown", event => {
  if (event.key === "ArrowUp" && !typed.value) typed.value = lastRefused;
  if (event.key === "Escape") suggestions.hidden = true;
  if (event.key === "Tab" && !event.shiftKey && !suggestions.hidden) {
    event.preventDefault();
    suggestions.firstChild.click();
  }
});

// Lines go out in the order in which they were typed. One that is not taken comes back, to be mended.
let sending = Promise.resolve(), lastRefused = "";
talk.addEventListener("submit", event => {
  event.preventDefault();
  const text = typed.value;
  if (!text.trim()) return;
  typed.value = "";
  suggest();
  if (!story.clientHeight) showTab("play");
  sending = sending.then(async () => {
    if (await say(text)) return;
    lastRefused = text;
    if (typed.value) return showTrouble("Your last line was not taken. The up arrow, in an empty box, brings it back.");
    typed.value = text;
    typed.select();
  });
});
