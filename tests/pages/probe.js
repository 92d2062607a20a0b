// Uses the report in the frame as a reader would, and writes down what happened.
async function probe(frame) {
  const [view, page] = [frame.contentWindow, frame.contentDocument];
  const all = (selector, within = page) => [...within.querySelectorAll(selector)];
  const table = page.querySelector('[data-name="summary"]');
  const column = (at) => all("tbody tr", table).map((row) => row.cells[at].textContent);
  const sorted = (at) => (all("th button", table)[at].click(), column(at));

  const saved = [];
  view.URL.createObjectURL = (blob) => (saved.push(blob), "#");
  view.HTMLAnchorElement.prototype.click = function () { saved.push(this.download); };
  const drawing = page.querySelector('.drawing[data-name="discovery"]');
  for (const figure of [table, drawing]) figure.querySelector(".download").click();

  const marker = all("svg use", drawing).find((use) => /stroke: (#fff|rgb\(255)/.test(use.getAttribute("style")));
  const { x, y, width, height } = marker.getBoundingClientRect();
  const place = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
  marker.dispatchEvent(new view.PointerEvent("pointermove", place));
  const [tip, ring] = ["tip", "ring"].map((id) => page.getElementById(id));
  const circle = ring.getBoundingClientRect();

  return {
    names: column(0),
    up: sorted(1),
    down: sorted(1),
    coverage: sorted(3),
    files: [saved[1], saved[3]],
    csv: await saved[0].text(),
    svg: await saved[2].text(),
    tip: tip.hidden ? null : tip.textContent,
    miss: Math.hypot(circle.x + circle.width / 2 - place.clientX, circle.y + circle.height / 2 - place.clientY),
    title: page.title,
    scripts: all("script:not([type])").length,
    requests: view.performance.getEntriesByType("resource").map((entry) => entry.name),
    links: all("[href], [src]").map((node) => node.getAttribute("href") ?? node.getAttribute("src")),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  };
}

addEventListener("load", async () => {
  const found = await probe(document.querySelector("iframe")).catch((error) => error.stack);
  document.querySelector("pre").textContent = JSON.stringify(found);
});
