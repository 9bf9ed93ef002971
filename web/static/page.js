// Follows links and forms without reloading, and keeps a stamped page up to date.
// Other scripts listen on the document for "shown", which follows every new page.
"use strict";

const POLL_MS = 300, BUSY_AFTER_MS = 250, SILENCE_MS = 4000, TAP_SETTLES_MS = 50;
// A photo is given this long to be answered, and longer by its size, before it is sent again.
const PHOTO_PATIENCE_MS = 20000;
const SLOWEST_BYTES_A_MS = 200;
const RESEND_AFTER_MS = 2000;
const SAVING_MS = 60000; // by when the browser has taken a downloaded file from the page
const UNNOTICED_PX = 12; // of a board that is out of sight
const page = () => document.getElementById("page");
const waitingTaps = []; // ids of buttons tapped while an earlier tap was still on its way
let asked = 0; // counts requests, so that only the answer to the latest is shown
let sending = false, touching = false;
let picking; // holds a file input while the phone's camera is open, in case the page changes meanwhile
let afterPin; // repeats the request for which the PIN is being asked

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function showProblem(text) {
  const box = document.querySelector("#sheet[open] [role=alert]") ?? document.getElementById("problem");
  box.hidden = !text;
  box.textContent = text;
  if (!text) return;
  // Beside a failure, the news of an earlier success would mislead. One that offers an Undo is still of use.
  for (const notice of document.querySelectorAll(".told")) notice.hidden = !notice.querySelector("button");
  box.scrollIntoView({ block: "nearest" });
}

// Scrolls a board that is too large for its stage, but not the page, until the place that matters shows.
function bringIntoView(stage) {
  const place = stage.querySelector("[data-in-view]")?.getBoundingClientRect(), frame = stage.getBoundingClientRect();
  if (!place) return;
  if (place.top < frame.top || place.bottom > frame.bottom) stage.scrollTop += (place.top + place.bottom - frame.top - frame.bottom) / 2;
  if (place.left < frame.left || place.right > frame.right) stage.scrollLeft += (place.left + place.right - frame.left - frame.right) / 2;
}

// A board that is cut off along the edge of a place would otherwise look whole.
function noteOverflow() {
  const note = document.getElementById("slide"), stage = document.querySelector(".stage");
  if (note) note.hidden = Math.max(stage.scrollWidth - stage.clientWidth, stage.scrollHeight - stage.clientHeight) < UNNOTICED_PX;
}

// On the same page, keeps what the player was doing: the scrolling, the focus, opened folds and anything [data-keep].
function swap(next, samePage) {
  const old = page(), fresh = next.getElementById("page"), focused = document.activeElement?.id;
  const stage = old.querySelector(".stage"), scrolled = [stage?.scrollLeft ?? 0, stage?.scrollTop ?? 0];
  if (samePage) {
    for (const kept of old.querySelectorAll("[data-keep][id]")) next.getElementById(kept.id)?.replaceWith(kept);
    for (const { id, open } of old.querySelectorAll("details[id]:not(.ask)")) next.getElementById(id)?.toggleAttribute("open", open);
  }
  old.replaceWith(fresh);
  document.title = next.title;
  document.documentElement.lang = next.documentElement.lang;
  if (samePage) {
    fresh.querySelector(".stage")?.scrollTo(...scrolled);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  } else {
    scrollTo(0, 0);
  }
  document.dispatchEvent(new Event("shown"));
}

function openSheet(next) {
  const sheet = document.getElementById("sheet"), body = sheet.querySelector(".sheet-body");
  Object.assign(next.getElementById("problem"), { id: "sheet-problem", hidden: true });
  sheet.querySelector("h2").textContent = next.querySelector("h1").textContent;
  body.replaceChildren(...next.querySelector("main").children);
  if (!sheet.open) sheet.showModal();
  body.scrollTop = 0;
}

// Typed text that no form has sent yet, carried over a change of language.
function typedText() {
  const fields = [...page().querySelectorAll("input[id]:not([type=file], [type=hidden]), select[id]")];
  const values = fields.map(({ id, value, checked }) => [id, { value, checked }]);
  return () => values.forEach(([id, state]) => Object.assign(document.getElementById(id) ?? {}, state));
}

function askForPin(next, repeat) {
  next.querySelector("#pin-form [name=back]").remove();
  afterPin = repeat;
  openSheet(next);
  document.getElementById("pin").focus();
}

async function saveAsFile(response) {
  const link = document.createElement("a");
  const named = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"));
  link.download = named?.[1] ?? new URL(response.url).pathname.split("/").pop();
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
}

// Sends a photo until the server answers, or it is no longer `wanted`. Its key makes every try count as one.
async function postPhoto(url, body, photo, wanted) {
  let patience = PHOTO_PATIENCE_MS + photo.size / SLOWEST_BYTES_A_MS;
  while (wanted()) {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), patience);
    try {
      const response = await fetch(url, { method: "POST", body, headers: { "Idempotency-Key": body.get("key") }, signal: attempt.signal });
      await response.clone().blob(); // the answer, too, can be cut off
      if (!response.headers.has("Retry-After")) return response;
    } catch {
      if (attempt.signal.aborted) patience *= 2; // the network or the server may only be slow
    } finally {
      clearTimeout(timer);
    }
    if (wanted()) showProblem(page().dataset.resending);
    await pause(RESEND_AFTER_MS);
  }
}

// `how` is "push" (Back returns to this page), "replace" or "sheet". `photo` is the one in `body`, if any.
async function visit(url, { body, how = "push", photo } = {}) {
  const mine = ++asked, busyTimer = setTimeout(() => document.body.classList.add("busy"), BUSY_AFTER_MS);
  sending = true;
  showProblem("");
  try {
    const response = await (photo ? postPhoto(url, body, photo, () => mine === asked) : fetch(url, body ? { method: "POST", body } : {}));
    if (!response) return;
    if (response.status === 204) { // the PIN was right
      document.getElementById("sheet").close();
      return afterPin();
    }
    if (response.ok && !response.headers.get("Content-Type").startsWith("text/html")) return await saveAsFile(response);
    const next = await parsed(response);
    if (mine !== asked) return;
    if (next.getElementById("pin-form")) {
      if (!page().querySelector("main #pin-form")) return askForPin(next, () => visit(url, { body, how, photo }));
    } else if (!response.ok) {
      // The form stays as it was typed, unless the game has moved on from it.
      waitingTaps.length = 0;
      if (response.status === 409) swap(await parsed(await fetch(location.href)), true);
      return showProblem(next.getElementById("error")?.textContent ?? page().dataset.offline);
    }
    if (how === "sheet") return openSheet(next);
    const address = new URL(response.url), samePage = address.pathname === location.pathname;
    // Going back to this page must not undo a later choice of language.
    if (address.searchParams.has("language")) address.searchParams.delete("language");
    const stays = how === "replace" || address.href === location.href;
    if (!body || response.redirected) history[stays ? "replaceState" : "pushState"](null, "", address);
    swap(next, samePage);
    if (body) page().querySelector("#problem + .notice")?.scrollIntoView({ block: "nearest" });
  } catch {
    waitingTaps.length = 0;
    if (mine === asked) showProblem(page().dataset.offline);
  } finally {
    clearTimeout(busyTimer);
    if (mine === asked) {
      sending = false;
      document.body.classList.remove("busy");
      while (waitingTaps.length && !sending) document.getElementById(waitingTaps.shift())?.click();
    }
  }
}

const howFrom = (element) => (element.closest("[data-sheet]") ? "sheet" : element.closest("[data-replace]") ? "replace" : "push");

function send(form, button, photo) {
  const fields = new FormData(form), how = howFrom(button ?? form);
  if (button?.name) fields.append(button.name, button.value);
  const url = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname, location);
  if ((button?.getAttribute("formmethod") ?? form.getAttribute("method")) !== "post") {
    url.search = new URLSearchParams(fields);
    return visit(url, { how });
  }
  if (photo) {
    fields.set(photo.field, photo.bytes, photo.name);
    fields.set("key", crypto.getRandomValues(new Uint32Array(2)).join("-")); // another photo from this form is no repeat
  }
  fields.append("clock", Date.now());
  fields.append("zone", -new Date().getTimezoneOffset());
  return visit(url, { body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields), how, photo: photo?.bytes });
}

// A file input may state its own limit. Otherwise it has a photo's.
function refusesSize(input) {
  const { mostBytes, tooLarge } = (input.dataset.mostBytes ? input : page()).dataset;
  const refused = input.files[0]?.size > mostBytes;
  if (refused) showProblem(tooLarge);
  return refused;
}

async function upload({ target: input }) {
  const [file] = input.files;
  if (file && !refusesSize(input)) {
    sending = true;
    // A copy of the bytes: Safari can send a picked file as nothing, and a phone may delete its camera's file.
    const bytes = await file.arrayBuffer().then((all) => new Blob([all], { type: file.type }), () => file);
    document.body.classList.add("busy");
    const sent = send(input.form, null, { field: input.name, name: file.name, bytes });
    input.value = "";
    return sent;
  }
  input.value = "";
}

let lastButton; // early versions of iOS 15 do not say which button sent a form

document.addEventListener("submit", (event) => {
  const form = event.target, button = event.submitter ?? (lastButton?.form === form ? lastButton : null);
  if (form.method === "dialog" || (button ?? form).closest("[data-download]")) return;
  event.preventDefault();
  if ([...form.querySelectorAll("[type=file]")].some(refusesSize)) return;
  if (!sending) send(form, button);
  else if (form.hasAttribute("data-queues-taps") && button?.id) waitingTaps.push(button.id);
});

document.addEventListener("click", async (event) => {
  const { target } = event, link = target.closest("a[href]");
  lastButton = target.closest("button");
  if (target.type === "file") picking = target;
  if (target.id === "sheet") target.close(); // a tap on its backdrop
  if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const restore = link.id === "language" ? typedText() : null;
  await visit(link.href, { how: howFrom(link) });
  restore?.();
});

// A radio button with data-shows="id" shows that element only while it is chosen.
function showDependents() {
  for (const { dataset, checked } of document.querySelectorAll("[data-shows]")) document.getElementById(dataset.shows).hidden = !checked;
}

document.addEventListener("change", ({ target }) => {
  showDependents();
  if (target.form?.hasAttribute("data-auto")) send(target.form);
});

document.addEventListener("shown", () => {
  showDependents();
  noteOverflow();
  document.querySelectorAll(".stage").forEach(bringIntoView);
  for (const input of document.querySelectorAll("input[type=file][accept^=image]")) input.onchange = upload;
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium" });
  }
});

// A page that changed under a finger would swallow the tap.
addEventListener("pointerdown", () => (touching = true));
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => setTimeout(() => (touching = false), TAP_SETTLES_MS));
addEventListener("popstate", () => visit(location.href, { how: "replace" }));

async function catchUp() {
  const { stamp, stampUrl } = page().dataset, mine = asked;
  if (!stamp || sending || document.hidden || document.getElementById("sheet").open) return;
  const signal = AbortSignal.timeout?.(SILENCE_MS);
  if ((await (await fetch(stampUrl, { signal })).text()) === stamp) return;
  const next = await parsed(await fetch(location.href, { signal }));
  if (mine === asked && !touching && next.getElementById("page")) swap(next, true);
}

async function poll() {
  await catchUp().catch(() => {}); // a phone that slept, or lost the Wi-Fi, just asks again
  setTimeout(poll, POLL_MS);
}

addEventListener("DOMContentLoaded", () => {
  document.dispatchEvent(new Event("shown"));
  poll();
});
