// Show the frame that a slider points at. The markup is from companion/web.py.

function showFrame(input) {
  const slider = input.closest(".slider");
  const frames = slider.querySelectorAll(".frame");
  frames.forEach((frame, index) =>
    frame.setAttribute("display", index === input.valueAsNumber ? "inline" : "none"),
  );
  const { label } = frames[input.valueAsNumber].dataset;
  input.setAttribute("aria-valuetext", label);
  slider.querySelector(".slider-value").textContent = label;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".slider input")) showFrame(target);
});
