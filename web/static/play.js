// The players' names, parts of a page that keep themselves up to date, and the phone's clock.
"use strict";

const REFRESH_MS = 1500;
const nameFields = () => [...document.querySelectorAll(".names input")];
const clocksSent = new Set();
let touchedName; // the field that the next chip fills

function showSeats() {
  const count = document.querySelector("[name=players]:checked")?.value;
  if (count) nameFields().forEach((field, seat) => (field.parentElement.hidden = seat >= count));
  const seated = nameFields().filter((field) => !field.parentElement.hidden).map((field) => field.value);
  for (const chip of document.querySelectorAll("[data-name]")) chip.hidden = seated.includes(chip.textContent);
}

// With no field touched or empty, the name takes a further seat; with none left, the last.
function seatPlayer(name) {
  const fields = nameFields();
  const field = fields.includes(touchedName) ? touchedName : fields.find((one) => !one.value || one.parentElement.hidden) ?? fields.at(-1);
  field.value = name;
  if (field.parentElement.hidden) document.getElementById(`players-${fields.indexOf(field) + 1}`).checked = true;
  touchedName = null;
}

document.addEventListener("focusin", ({ target }) => target.matches(".names input") && (touchedName = target));
document.addEventListener("input", () => {
  touchedName = null;
  showSeats();
});
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-name]")) return;
  seatPlayer(target.textContent);
  showSeats();
});

document.addEventListener("shown", () => {
  setTimeout(showSeats); // after a change of language has put back what was typed
  showSeats();
  const url = document.querySelector("[data-clock-url]")?.dataset.clockUrl;
  if (!url || clocksSent.has(url)) return;
  clocksSent.add(url);
  fetch(url, { method: "POST", body: new URLSearchParams({ clock: Date.now(), zone: -new Date().getTimezoneOffset() }) }).catch(() => clocksSent.delete(url));
});

async function refreshParts() {
  for (const part of document.hidden ? [] : document.querySelectorAll("[data-refresh]")) {
    const response = await fetch(part.dataset.refresh), html = await response.text();
    if (response.ok && html !== part.lastHtml && !touching) part.innerHTML = part.lastHtml = html;
  }
}

async function keepRefreshing() {
  await refreshParts().catch(() => {}); // a phone that lost the Wi-Fi just asks again
  setTimeout(keepRefreshing, REFRESH_MS);
}
setTimeout(keepRefreshing, REFRESH_MS);

// On the page that names the boards, a name that another board has is swapped with this one's.
document.addEventListener("click", ({ target }) => {
  const chip = target.closest("[data-names]");
  if (!chip) return;
  const field = document.getElementById(chip.dataset.names);
  const other = [...document.querySelectorAll("[data-seat-name]")].find(({ value }) => value === chip.textContent);
  if (other) other.value = field.value;
  field.value = chip.textContent;
});
