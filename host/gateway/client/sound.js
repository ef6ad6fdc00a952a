import { options } from "./options.js";
import { assetUrl } from "./protocol.js";

const MAX_AT_ONCE = 8;

/** @type {AudioContext | undefined} */
let context;
let playing = 0;
/** @type {{url: string, volume: number, audio: HTMLAudioElement} | undefined} */
let music;

/** Browsers let sound start only from something that the player does. */
export function setUpSound() {
  for (const type of ["keydown", "click"]) {
    document.addEventListener(type, () => {
      (context ??= new AudioContext()).resume();
      adjustMusic();
    });
  }
  // The volume, among the options. This hears of it after the dialog has.
  document.addEventListener("input", adjustMusic);
}

/** @param {number} volume From 1 to 100. */
function gainOf(volume) {
  return (volume / 100) * (Number(options.volume) / 100);
}

/**
 * It repeats. A piece that is playing already goes on.
 * @param {{asset: string, volume: number}} piece
 */
export function playMusic({ asset, volume }) {
  const url = typeof asset === "string" && assetUrl(asset);
  if (!url) return;
  if (music?.url !== url) stopMusic();
  // An element streams, where a buffer would hold minutes of samples.
  music = { url, volume, audio: music?.audio ?? Object.assign(new Audio(url), { loop: true }) };
  adjustMusic();
}

export function stopMusic() {
  music?.audio.pause();
  music = undefined;
}

function adjustMusic() {
  if (!music) return;
  const { url, volume, audio } = music;
  audio.volume = gainOf(volume);
  if (audio.volume === 0) audio.pause();
  else if (context && audio.paused && !audio.error) {
    audio.play().catch((error) => audio.error && console.warn(`Cannot play ${url}.`, error));
  }
}

/** @param {{asset: string, volume: number}} sound */
export async function play({ asset, volume }) {
  const url = assetUrl(asset);
  const gain = gainOf(volume);
  if (!context || !url || gain === 0 || playing >= MAX_AT_ONCE) return;
  playing++;
  try {
    // Asked for each time, so that a file which has just been saved is the one heard.
    const response = await fetch(url);
    const buffer = await context.decodeAudioData(await response.arrayBuffer());
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(new GainNode(context, { gain })).connect(context.destination);
    source.start();
    await new Promise((ended) => (source.onended = ended));
  } catch (error) {
    console.warn(`Cannot play ${asset}.`, error);
  } finally {
    playing--;
  }
}
