import { Microphone, Player } from "./audio.js";
import * as view from "./view.js";

const { element } = view;
// Kept for this tab alone, so that a reload or a lost connection comes back to the conversation.
const CONVERSATION = "recourse-talk";
const NOT_SENT = "Your message may not have arrived, so it is back in the box.";

let call = null;

class Call {
  microphone = null;
  #opening = false;
  #player = null;
  #unconfirmed = [];
  #socket;
  #connected;

  constructor() {
    // Tokens travel in the fragment, which a browser never sends, so no access log holds them.
    const tokens = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
    this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/talk/socket`);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = ({ reason }) => this.#end("Disconnected", reason || "The connection was lost.");
    this.#connected = new Promise((resolve) => (this.#socket.onopen = resolve));
    this.#send({
      type: "start",
      channel_token: tokens.get("token"),
      customer_token: tokens.get("customer"),
      conversation: sessionStorage.getItem(CONVERSATION),
    });
    view.showNotice("");
    view.showState("connecting");
  }

  type(text) {
    this.#player?.wake();
    this.#unconfirmed.push(text);
    this.#send({ type: "text", text });
  }

  async toggleMicrophone() {
    this.#player?.wake();
    if (this.microphone) {
      this.microphone.muted = !this.microphone.muted;
      this.#send({ type: "mute", muted: this.microphone.muted });
    } else if (!this.#opening) {
      this.#opening = true;
      await this.#openMicrophone();
      this.#opening = false;
    }
  }

  hangUp() {
    sessionStorage.removeItem(CONVERSATION);
    this.#end("Call ended", "");
  }

  async #send(message) {
    await this.#connected;
    this.#socket.send(JSON.stringify(message));
  }

  #end(title, notice) {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.microphone?.close();
    this.#player?.close();
    call = null;
    view.showEnd(title);
    view.showNotice(notice);
    if (this.#unconfirmed.length) this.#giveBack(this.#unconfirmed, `${notice} ${NOT_SENT}`);
    view.showState("idle");
    view.showControls(call);
  }

  #giveBack(messages, notice) {
    element("message").value = [...messages, element("message").value].join(" ").trim();
    view.showNotice(notice.trim());
  }

  async #openMicrophone() {
    try {
      this.microphone = await Microphone.open((frame) => {
        if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
      });
      if (call === this) view.showNotice("");
      else this.microphone.close();
    } catch (error) {
      const why = error.name === "NotAllowedError" ? "it was not allowed" : error.message;
      view.showNotice(`The microphone is not available: ${why}. You can type instead.`);
    }
  }

  #begin({ sample_rate, conversation, earlier }) {
    this.#player = new Player(sample_rate);
    sessionStorage.setItem(CONVERSATION, conversation);
    if (earlier.length) view.showEarlier(earlier);
  }

  #receive(data) {
    if (data instanceof ArrayBuffer) return this.#player.play(data);
    const event = JSON.parse(data);
    const handlers = {
      ready: () => this.#begin(event),
      state: () => view.showState(event.state),
      partial: () => (element("partial").textContent = event.text),
      caller: () => view.showWords(event),
      reply: () => view.showWords(event),
      typed: () => {
        const text = this.#unconfirmed.shift();
        if (!event.taken) this.#giveBack([text], "");
      },
      step: () => view.showStep(event),
      mark: () => this.#player.mark(() => this.#send({ type: "played", id: event.id })),
      stop: () => this.#player.stop(),
      notice: () => view.showNotice(event.text),
    };
    handlers[event.type]?.();
  }
}

function joinCall() {
  call ??= new Call();
  view.showControls(call);
  return call;
}

element("microphone").onclick = async () => {
  await joinCall().toggleMicrophone();
  view.showControls(call);
};

element("hang-up").onclick = () => call.hangUp();

element("typing").onsubmit = (event) => {
  event.preventDefault();
  if (element("message").value.trim()) joinCall().type(element("message").value);
  element("message").value = "";
};

if (sessionStorage.getItem(CONVERSATION)) joinCall();
