// The card's Print button.
"use strict";

document.addEventListener("click", ({ target }) => {
  if (target.id === "print") print();
});
