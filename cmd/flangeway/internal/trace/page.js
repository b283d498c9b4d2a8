"use strict";

// Each token is followed by a template with its detail.
const tokens = [...document.querySelectorAll("#text > span")];
const detail = document.getElementById("detail");
let shown = null;

function show(token) {
  if (token === shown || !token.matches("#text > span")) return;
  shown?.classList.remove("shown");
  shown = token;
  shown.classList.add("shown");
  detail.replaceChildren(token.nextElementSibling.content.cloneNode(true));
}

const text = document.getElementById("text");
// Not mouseover, which also fires when the keyboard scrolls the text under a resting pointer.
text.addEventListener("mousemove", (event) => show(event.target));
text.addEventListener("focusin", (event) => show(event.target));
// A token that was clicked comes back, so that the pointer can travel to its detail.
text.addEventListener("mouseleave", () => show(document.activeElement));
text.addEventListener("keydown", (event) => {
  const at = tokens.indexOf(event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: tokens.length - 1 }[event.key];
  if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  tokens[to]?.focus();
});
