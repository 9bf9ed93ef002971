// On a pier too large for the screen, all four arrows round the new card must show.
"use strict";

document.addEventListener("shown", () => {
  for (const arrow of document.querySelectorAll(".pushes [name=push]")) arrow.scrollIntoView({ block: "nearest", inline: "nearest" });
});
