"use strict";
const plan = document.getElementById("plan");
const steps = [...plan.tBodies[0].rows];
const groups = document.querySelectorAll("template");
const depth = step => Number(step.dataset.depth);
let current = steps[0];

// However deep the tree, its indentation leaves room for the operators.
const deepest = steps.reduce((most, step) => Math.max(most, depth(step)), 1);
plan.style.setProperty("--step", Math.max(1, Math.min(16, Math.floor(320 / deepest))) + "px");

function hideFolded() {
  let foldedAt = Infinity;
  for (const step of steps) {
    step.hidden = depth(step) > foldedAt;
    if (!step.hidden) foldedAt = step.ariaExpanded === "false" ? depth(step) : Infinity;
  }
}

function expand(step, open) {
  if (step.ariaExpanded) step.ariaExpanded = open;
  hideFolded();
}

function select(step) {
  if (!step) return;
  if (step.hidden) {
    for (const other of steps) if (other.ariaExpanded) other.ariaExpanded = true;
    hideFolded();
  }
  current.ariaSelected = null;
  current.tabIndex = -1;
  current = step;
  step.ariaSelected = true;
  step.tabIndex = 0;
  step.scrollIntoView({block: "nearest"});
  const panel = document.getElementById("group");
  panel.replaceChildren(groups[steps.indexOf(step)].content.cloneNode(true));
  panel.scrollTop = 0;
}

plan.tBodies[0].addEventListener("click", event => {
  const step = event.target.closest("tr");
  if (event.target.matches(".fold")) expand(step, step.ariaExpanded === "false");
  select(step);
});

plan.addEventListener("keydown", event => {
  const shown = steps.filter(step => !step.hidden);
  switch (event.key) {
    case "ArrowDown": select(shown[shown.indexOf(current) + 1]); break;
    case "ArrowUp": select(shown[shown.indexOf(current) - 1]); break;
    case "ArrowLeft": expand(current, false); break;
    case "ArrowRight": expand(current, true); break;
    default: return;
  }
  current.focus();
  event.preventDefault();
});

for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => select(steps[button.dataset.step]));
}

document.getElementById("find").addEventListener("input", event => {
  const sought = event.target.value.trim().toLowerCase();
  for (const step of steps) step.classList.toggle("found", sought !== "" && step.cells[0].textContent.toLowerCase().includes(sought));
  select(plan.querySelector(".found"));
});

select(current);
