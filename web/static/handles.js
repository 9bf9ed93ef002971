// Handles that mark corners on a picture. Four outline a grid; two, the opposite corners of a rectangle.
"use strict";

const KEY_STEP = 0.01;
const KEY_WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const handleSpot = (handle) => handle.nextElementSibling.value.split(",").map(Number);

function outlineArea(area) {
  let corners = [...area.querySelectorAll(".handle")].map(handleSpot);
  if (corners.length === 2) {
    const [[x0, y0], [x1, y1]] = corners;
    corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
  }
  area.querySelector("polygon").setAttribute("points", corners.join(" "));
}

function moveHandle(handle, to) {
  const [x, y] = to.map((share) => Math.min(Math.max(share, 0), 1));
  handle.nextElementSibling.value = `${x.toFixed(4)},${y.toFixed(4)}`;
  Object.assign(handle.style, { left: `${x * 100}%`, top: `${y * 100}%` });
  outlineArea(handle.parentElement);
}

document.addEventListener("shown", () => {
  document.querySelectorAll(".area").forEach(outlineArea);
  for (const handle of document.querySelectorAll(".area .handle")) {
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = ({ pointerId, clientX, clientY }) => {
      const { left, top, width, height } = handle.parentElement.getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId)) moveHandle(handle, [(clientX - left) / width, (clientY - top) / height]);
    };
    handle.onkeydown = (event) => {
      const way = KEY_WAYS[event.key];
      if (!way) return;
      event.preventDefault();
      moveHandle(handle, handleSpot(handle).map((share, axis) => share + way[axis] * KEY_STEP));
    };
  }
});
