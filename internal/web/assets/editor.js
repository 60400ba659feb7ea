// The CM's editor for a system's file.
import {closest, need} from "./dom.js";
import {ask, showOutcome, whileBusy} from "./requests.js";

addEventListener("submit", event => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.id !== "system") return;
  event.preventDefault();
  const sent = new FormData(form), action = event.submitter?.getAttribute("value") ?? "check";
  sent.set("do", action);
  whileBusy(form, async () => {
    const reply = await ask("system", sent), text = need("textarea", HTMLTextAreaElement, form);
    if (action === "load" && !reply.error && text.value === sent.get("text")) form.dataset.touched = "saved";
    showOutcome(need(".outcome", HTMLElement, form), reply);
  });
});

// A text area has no line numbers, so a fault leads to its line.
addEventListener("click", ({target}) => {
  const fault = closest(target, "#system .refusal"), number = Number(fault?.textContent?.match(/^Line (\d+)/)?.[1]);
  if (!number) return;
  const text = need("#system textarea", HTMLTextAreaElement), lines = text.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  text.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  text.scrollTop = (number - 4) * text.scrollHeight / lines.length;
  text.focus();
});
