// Asks before what cannot be taken back. This comes before all other handlers, so that a no reaches none.
import {closest} from "./dom.js";

for (const [type, selector] of [["click", "button[data-confirm]"], ["submit", "form[data-confirm]"]]) {
  addEventListener(type, event => {
    const warning = closest(event.target, selector)?.dataset.confirm;
    if (!warning || confirm(warning)) return;
    event.preventDefault();
    event.stopPropagation();
  }, {capture: true});
}
