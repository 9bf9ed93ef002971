// The camera's live view, and Calibrate.
"use strict";

const FRAME_MS = 250;

async function showNextFrame() {
  const view = document.querySelector(".live");
  if (view && !document.hidden) {
    view.src = `${view.src.split("?")[0]}?${Date.now()}`;
    await view.decode().catch(() => {});
  }
  setTimeout(showNextFrame, FRAME_MS);
}
setTimeout(showNextFrame, FRAME_MS);

// Whoever moves an area's handle means the camera to look there.
for (const name of ["pointerdown", "keydown"]) {
  document.addEventListener(name, ({ target, key }) => {
    const area = target.closest?.("[data-fixes]");
    if (area && (!key || key.startsWith("Arrow"))) document.getElementById(area.dataset.fixes).checked = true;
  });
}
