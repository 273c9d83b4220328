// Reading aloud with the phone's own voice.

import { find } from "./dom.js";

const toggle = find("aloud", HTMLElement);
toggle.ariaChecked = localStorage.getItem("aloud") ?? "false";
toggle.onclick = () => {
  toggle.ariaChecked = `${!isReadingAloud()}`;
  localStorage.setItem("aloud", toggle.ariaChecked);
  speechSynthesis.cancel();
  // iOS lets a page speak only once it has done so from a tap.
  speak("Reading aloud.");
};

export function isReadingAloud() {
  return toggle.ariaChecked === "true";
}

/** @param {string} text */
export function speak(text) {
  if (!isReadingAloud()) return;
  // Some voices run in a cloud.
  const local = speechSynthesis.getVoices().filter((each) => each.localService && each.lang.startsWith("en"));
  const voice = local.find((each) => each.lang === navigator.language) ?? local[0];
  text
    .split("\n")
    .forEach((line) =>
      speechSynthesis.speak(
        Object.assign(new SpeechSynthesisUtterance(line), { lang: "en" }, voice && { voice }),
      ),
    );
}
