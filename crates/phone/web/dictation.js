// Records a prompt for Beckon's own recogniser. The browser's would send it to a cloud.

import { call } from "./api.js";
import { attempt, find, tell } from "./dom.js";

const RATE = 16_000;
const LONGEST_MS = 30_000;
const DOWNLOAD_MS = 30 * 60_000;

const toggle = find("dictate", HTMLElement);
/** @type {MediaRecorder | undefined} */
let recorder;

/** @param {(heard: string) => void} take */
export async function toggleDictation(take) {
  if (recorder) return recorder.stop();
  if (!(await hasModel())) return;
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
  if (!stream) throw new Error("The browser did not give Beckon the microphone.");
  speechSynthesis.cancel();
  const started = (recorder = new MediaRecorder(stream));
  const limit = setTimeout(() => started.stop(), LONGEST_MS);
  started.ondataavailable = ({ data }) => {
    clearTimeout(limit);
    stream.getTracks().forEach((track) => track.stop());
    [recorder, toggle.ariaPressed] = [undefined, "false"];
    void attempt(async () => {
      /** @type {string} */
      const heard = await call("dictate", { method: "POST", body: await samplesOf(data) }, 2 * LONGEST_MS);
      take(heard);
      tell(heard ? `Heard: ${heard}` : "Nothing was heard.");
    });
  };
  started.start();
  toggle.ariaPressed = "true";
  tell("Listening. Tap again to finish.");
}

export function stopDictation() {
  recorder?.stop();
}

async function hasModel() {
  /** @type {string} */
  const missing = await call("model");
  if (!missing) return true;
  if (!confirm(`Dictation runs on your computer, which must first download ${missing}. Download it?`))
    return false;
  tell("Downloading…");
  await call("model", { method: "POST" }, DOWNLOAD_MS);
  tell("Dictation is ready. Tap the microphone again.");
  return false;
}

/** Decoding into a context resamples to its rate. @param {Blob} recording */
async function samplesOf(recording) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recording.arrayBuffer());
  return Int16Array.from(sound.getChannelData(0), (sample) => Math.max(-1, Math.min(1, sample)) * 32_767);
}
