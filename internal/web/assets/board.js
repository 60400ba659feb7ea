const line = follow({
  part(html) {
    showPart(html);
    announce([...document.querySelectorAll(".result, .who")].map(said => said.textContent).join(" "));
  },
});

// A tab that is out of sight gives its place back.
const watch = () => document.hidden ? line.stop() : line.start();
document.addEventListener("visibilitychange", watch);
watch();
