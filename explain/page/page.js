"use strict";
const plan = document.getElementById("plan");
const steps = [...plan.tBodies[0].rows];
const panels = document.querySelectorAll("template");
const aside = document.getElementById("group");
const box = document.getElementById("find");
const depth = step => Number(step.dataset.depth);
let current = steps[0];
// The panels that links have led through, from that of the current step.
let trail = [];
let matches = [];

plan.style.setProperty("--deepest", steps.reduce((most, step) => Math.max(most, depth(step)), 1));
for (const step of steps) step.ariaLevel = depth(step) + 1;

function parentOf(step) {
  let above = step.previousElementSibling;
  while (above && depth(above) >= depth(step)) above = above.previousElementSibling;
  return above;
}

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

function reveal(wanted) {
  for (const step of wanted.filter(step => step.hidden)) {
    for (let above = parentOf(step); above; above = parentOf(above)) above.ariaExpanded = true;
  }
  hideFolded();
}

function showPanel() {
  aside.replaceChildren(panels[trail.at(-1)].content.cloneNode(true));
  aside.querySelector(".back").hidden = trail.length === 1;
  aside.scrollTop = 0;
}

function mark(step) {
  current.ariaSelected = null;
  current.tabIndex = -1;
  current = step;
  step.ariaSelected = true;
  step.tabIndex = 0;
  trail = [step.dataset.panel];
  showPanel();
}

function select(step) {
  if (!step) return;
  reveal([step]);
  mark(step);
  step.scrollIntoView({block: "nearest"});
}

function goTo(step) {
  select(step);
  current.focus({preventScroll: true});
}

plan.tBodies[0].addEventListener("click", event => {
  const step = event.target.closest("tr");
  if (!step) return;
  if (event.target.matches(".fold")) expand(step, step.ariaExpanded === "false");
  goTo(step);
});

// The keys move in the plan, unless the focus is on something else that has a use for them.
document.addEventListener("keydown", event => {
  if (event.target.closest("input, aside, pre") || event.altKey || event.ctrlKey || event.metaKey) return;
  const shown = steps.filter(step => !step.hidden);
  let next = current;
  switch (event.key) {
    case "ArrowDown": next = shown[shown.indexOf(current) + 1]; break;
    case "ArrowUp": next = shown[shown.indexOf(current) - 1]; break;
    case "Home": next = shown[0]; break;
    case "End": next = shown.at(-1); break;
    case "ArrowLeft":
      if (current.ariaExpanded === "true") expand(current, false);
      else next = parentOf(current);
      break;
    case "ArrowRight":
      if (current.ariaExpanded === "true") next = current.nextElementSibling;
      else expand(current, true);
      break;
    default: return;
  }
  goTo(next);
  event.preventDefault();
});

for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => goTo(steps[button.dataset.step]));
}

// A link leads to the group's operator if the plan has one, and else only to its panel.
aside.addEventListener("click", event => {
  const link = event.target.closest(".link");
  if (!link) return;
  const step = steps.find(step => step.dataset.panel === link.dataset.panel);
  if (step) return goTo(step);
  if (link.matches(".back")) trail.pop();
  else trail.push(link.dataset.panel);
  showPanel();
  aside.focus();
});

function showMatch(index) {
  select(matches[index]);
  const count = matches.length > 0 ? `${index + 1} of ${matches.length}` : "No match";
  document.getElementById("matches").value = box.value.trim() === "" ? "" : count;
}

const plain = text => text.trim().replace(/\s+/g, " ").toLowerCase();

box.addEventListener("input", () => {
  const sought = plain(box.value);
  for (const step of steps) {
    step.classList.toggle("found", sought !== "" && plain(step.querySelector(".label").textContent).includes(sought));
  }
  matches = steps.filter(step => step.classList.contains("found"));
  reveal(matches);
  showMatch(0);
});

box.addEventListener("keydown", event => {
  if (event.key !== "Enter" || matches.length === 0) return;
  const at = matches.indexOf(current);
  showMatch(event.shiftKey ? (at > 0 ? at : matches.length) - 1 : (at + 1) % matches.length);
});

mark(current);
