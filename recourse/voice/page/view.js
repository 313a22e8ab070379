// What the page shows. All text reaches it through textContent.

const STATES = {
  idle: "Not in a call",
  ended: "Not in a call",
  connecting: "Connecting",
  listening: "Your turn",
  hearing: "Hearing you",
  thinking: "Working",
  speaking: "Speaking",
};
const STEPS = {
  "key journalled": "Your yes is saved",
  "key reused": "You have asked for this before",
  "write recorded": "Filed",
  "write refused": "Not accepted",
  "write conflict": "Not filed: there is one already",
  "write pending": "Sent, with no answer yet",
  "lookup recorded": "Checked: it is filed",
  "lookup refused": "Checked: it was not accepted",
  "lookup pending": "Checked: no answer yet",
  "lookup absent": "Checked: it has not arrived",
  "desk routed": "Passed to a person",
};
const REFERENCE = /(\b[A-Z0-9]{1,8}(?:-[A-Z0-9]+){1,3}\b)/;
const OURS = /\b[A-Z0-9]{1,8}-[A-Z]{3,4}-[A-Z0-9]+\b/g;

export const element = (id) => document.getElementById(id);

const make = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

function withWholeReferences(text) {
  const parts = text.split(REFERENCE);
  const span = make("span", "");
  span.append(...parts.map((part, at) => (at % 2 ? make("bdi", part, "reference") : part)));
  return span;
}

function append(feed, className, title, text) {
  const entry = make("p", "", className);
  entry.append(make("b", title), text ? withWholeReferences(text) : "");
  element(feed).append(entry);
  element(feed).scrollTop = element(feed).scrollHeight;
  return entry;
}

export function showWords({ type, text }) {
  append("transcript", type, type === "caller" ? "You" : "Assistant", text);
}

export function showEarlier(entries) {
  for (const entry of element("transcript").querySelectorAll("p:not(.hint)")) entry.remove();
  entries.forEach(showWords);
  const replies = entries.filter(({ type }) => type === "reply");
  for (const reference of new Set(replies.flatMap(({ text }) => text.match(OURS) ?? []))) {
    if (!element("timeline").textContent.includes(reference)) {
      append("timeline", "step", "Reference given earlier", reference);
    }
  }
}

export function showEnd(text) {
  append("transcript", "ended", text);
}

export function showState(state) {
  const isMuted = state === "listening" && element("microphone").textContent === "Unmute";
  element("state").dataset.state = state;
  element("state").textContent = isMuted ? "Muted" : STATES[state];
  if (state !== "hearing") element("partial").textContent = "";
}

export function showStep({ stage, outcome, detail }) {
  const title = STEPS[`${stage} ${outcome}`];
  if (title) append("timeline", "step", title, detail.match(REFERENCE)?.[0]).dataset.outcome = outcome;
}

export function showNotice(text) {
  element("notice").textContent = text;
}

export function showControls(call) {
  const whenOpen = call?.microphone?.muted ? "Unmute" : "Mute";
  const whenClosed = call ? "Use microphone" : "Start call";
  element("microphone").textContent = call?.microphone ? whenOpen : whenClosed;
  if (!call && document.activeElement === element("hang-up")) element("microphone").focus();
  element("hang-up").disabled = !call;
  showState(element("state").dataset.state);
}
