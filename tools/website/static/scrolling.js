// Let the keyboard reach whatever scrolls inside its own box, and box any inline
// formula that is wider than its line.

function markScrolling() {
  for (const formula of document.querySelectorAll("article span.math")) {
    const line = formula.closest("p, li, dd") ?? formula.parentElement;
    const width = formula.firstElementChild?.offsetWidth;
    formula.classList.toggle("wide", width > line.clientWidth);
  }
  const boxes = "div.math, span.math.wide, pre, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  // Fires once now, then as the window changes or a cell unfolds.
  new ResizeObserver(() => requestAnimationFrame(markScrolling)).observe(
    document.querySelector("main"),
  );
});
