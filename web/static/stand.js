// The phone on the stand: shows what its camera sees, stays awake, and sends one picture at a time.
"use strict";

{
  const LONGEST_SIDE = 1920;
  const JPEG_QUALITY = 0.85;
  const FRAME_PATIENCE_MS = 8000; // after which a picture is given up for a newer one
  const RETRY_MS = 1000;
  const CAMERA = { video: { facingMode: "environment", width: { ideal: LONGEST_SIDE }, height: { ideal: 1440 } } };
  const NOT_THE_CAMERA = 410;
  const canvas = document.createElement("canvas");
  const aim = () => document.getElementById("aim"); // a change of language replaces it
  let stream;
  let wakeLock;

  function say(text, tone) {
    const news = document.getElementById("news");
    if (news.textContent !== text) news.textContent = text;
    news.className = `notice stand-news ${tone}`;
  }

  // A phone takes the lock away whenever the page is hidden, and Safari may want a tap before it gives one.
  async function stayAwake() {
    if (wakeLock?.released !== false) wakeLock = await navigator.wakeLock?.request("screen").catch(() => {});
    document.getElementById("may-sleep").hidden = Boolean(wakeLock);
  }

  // A call or another app can end the stream, or freeze it. A frozen picture must never be sent.
  async function newestPicture() {
    if (!stream?.active) stream = await navigator.mediaDevices.getUserMedia(CAMERA);
    const video = aim();
    if (video.srcObject !== stream) video.srcObject = stream;
    if (stream.getVideoTracks()[0].muted) throw new Error("The camera is frozen");
    if (video.paused) await Promise.race([video.play(), pause(FRAME_PATIENCE_MS)]);
    if (!video.videoWidth) throw new Error("The camera has no picture yet");
    const scale = Math.min(LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
    canvas.width = video.videoWidth * scale;
    canvas.height = video.videoHeight * scale;
    canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
    return new Promise((done) => canvas.toBlob(done, "image/jpeg", JPEG_QUALITY));
  }

  async function post(picture) {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), FRAME_PATIENCE_MS);
    try {
      const response = await fetch(aim().dataset.framesUrl, { method: "POST", body: picture, signal: attempt.signal });
      return { status: response.status, text: await response.text() };
    } catch {
      return {};
    } finally {
      clearTimeout(timer);
    }
  }

  function giveUp(reason) {
    say(reason, "bad");
    stream?.getTracks().forEach((track) => track.stop());
    wakeLock?.release();
    for (const id of ["aim", "aiming", "may-sleep"]) document.getElementById(id).remove();
  }

  // Returns how long to rest from the start of this picture to the next.
  async function sendOne() {
    let picture;
    try {
      picture = await newestPicture();
    } catch (error) {
      if (error.name === "NotAllowedError" && !stream) return giveUp(aim().dataset.refused);
      say(aim().dataset.blind, "warn");
      return RETRY_MS;
    }
    await stayAwake();
    const { status, text } = await post(picture);
    if (status === NOT_THE_CAMERA) return giveUp(text);
    if (status === 200 || status === 202) {
      say(text, status === 200 ? "" : "warn");
      return Number(aim().dataset.frameMs);
    }
    say(aim().dataset.offline, "warn");
    return RETRY_MS;
  }

  async function keepSending() {
    while (aim()) {
      const began = performance.now();
      const restMs = document.hidden ? RETRY_MS : await sendOne();
      await pause(began + restMs - performance.now());
    }
  }

  document.addEventListener("click", ({ target }) => target.id === "stay-awake" && stayAwake());
  addEventListener("DOMContentLoaded", keepSending);
}
