// The board's script.
import {findAll} from "./dom.js";
import {announce, showPart} from "./parts.js";
import {follow} from "./stream.js";

const stream = follow({
  part(html) {
    showPart(html);
    announce(findAll(".result, .who", HTMLElement).map(said => said.textContent).join(" "));
  },
});

// A tab that is out of sight gives its place back.
const watch = () => document.hidden ? stream.stop() : stream.start();
document.addEventListener("visibilitychange", watch);
watch();
