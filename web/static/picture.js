// Paints a game's result, with its photos, into one picture that can be saved and sent.
"use strict";

const PICTURE_WIDTH = 1080;
const PICTURE_MARGIN = 48;
const LINE_HEIGHT = 1.45; // in sizes of its text

async function loadedPhoto({ dataset }) {
  const photo = Object.assign(new Image(), { src: dataset.photo });
  await photo.decode();
  return photo;
}

async function paintResult(result) {
  const lines = [...result.querySelectorAll("p")];
  const loaded = await Promise.allSettled([...result.querySelectorAll("[data-photo]")].map(loadedPhoto));
  const photos = loaded.flatMap(({ value }) => value ?? []);
  const columns = Math.min(photos.length, 2);
  const photoWidth = PICTURE_WIDTH / columns;
  const photoHeight = Math.max(0, ...photos.map(({ width, height }) => (height * photoWidth) / width));
  const textHeight = lines.reduce((sum, { dataset }) => sum + dataset.size * LINE_HEIGHT, 2 * PICTURE_MARGIN);
  const height = textHeight + photoHeight * Math.ceil(photos.length / 2);
  const canvas = Object.assign(document.createElement("canvas"), { width: PICTURE_WIDTH, height });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#f6f3ec";
  pen.fillRect(0, 0, PICTURE_WIDTH, height);
  pen.fillStyle = "#1e2a2c";
  let y = PICTURE_MARGIN;
  for (const { dataset, textContent } of lines) {
    const room = PICTURE_WIDTH - 2 * PICTURE_MARGIN;
    pen.font = `650 ${dataset.size}px ${getComputedStyle(document.body).fontFamily}`;
    pen.textAlign = "right";
    pen.fillText(dataset.total ?? "", PICTURE_WIDTH - PICTURE_MARGIN, y + Number(dataset.size));
    pen.textAlign = "left";
    pen.fillText(textContent, PICTURE_MARGIN, y + Number(dataset.size), dataset.total ? 0.8 * room : room);
    y += dataset.size * LINE_HEIGHT;
  }
  photos.forEach((photo, n) => {
    const top = textHeight + Math.floor(n / 2) * photoHeight;
    pen.drawImage(photo, (n % 2) * photoWidth, top, photoWidth, (photo.height * photoWidth) / photo.width);
  });
  return canvas.toDataURL("image/jpeg", 0.88);
}

document.addEventListener("shown", async () => {
  const result = document.getElementById("to-paint");
  if (!result) return;
  const [painted, button] = ["painted", "save-picture"].map((id) => document.getElementById(id));
  painted.src = await paintResult(result);
  button.disabled = false;
  button.onclick = () => Object.assign(document.createElement("a"), { href: painted.src, download: "tablescore.jpg" }).click();
});
