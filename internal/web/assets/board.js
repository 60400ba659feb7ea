// The board's script.
import {findAll} from "./dom.js";
import {announce, showPart} from "./parts.js";
import {follow} from "./stream.js";

follow({
  part(html) {
    showPart(html);
    announce(findAll(".result, .who", HTMLElement).map(said => said.textContent).join(" "));
  },
}, {whileHidden: false});
