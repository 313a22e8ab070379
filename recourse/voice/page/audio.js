export class Microphone {
  static async open(onFrame) {
    if (!navigator.mediaDevices) throw new Error("browsers allow it only on localhost or HTTPS");
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true },
    });
    const context = new AudioContext();
    await context.audioWorklet.addModule("/talk/capture.js");
    const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
    capture.port.onmessage = ({ data }) => onFrame(data);
    context.createMediaStreamSource(stream).connect(capture);
    return new Microphone(stream.getAudioTracks()[0], context);
  }

  constructor(track, context) {
    this.track = track;
    this.context = context;
  }

  // A muted track goes on sending silence, which lets the turn in progress end.
  get muted() {
    return !this.track.enabled;
  }

  set muted(muted) {
    this.track.enabled = !muted;
  }

  close() {
    this.track.stop();
    this.context.close();
  }
}

export class Player {
  #queued = new Set();
  #endsAt = 0;

  constructor(sampleRate) {
    this.context = new AudioContext({ sampleRate });
  }

  // After a reload, a browser plays nothing until the caller has pressed something.
  wake() {
    this.context.resume();
  }

  play(pcm) {
    this.#enqueue(Float32Array.from(new Int16Array(pcm), (sample) => sample / 32768));
  }

  // Calls back once all that was queued before has played, and never if it is stopped first.
  mark(onReached) {
    this.#enqueue(new Float32Array(1), onReached);
  }

  stop() {
    for (const source of this.#queued) {
      source.onended = null;
      source.stop();
    }
    this.#queued.clear();
    this.#endsAt = 0;
  }

  close() {
    this.stop();
    this.context.close();
  }

  #enqueue(samples, onEnded) {
    if (!samples.length) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: this.context.sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => {
      this.#queued.delete(source);
      onEnded?.();
    };
    const startsAt = Math.max(this.#endsAt, this.context.currentTime);
    source.start(startsAt);
    this.#endsAt = startsAt + buffer.duration;
    this.#queued.add(source);
  }
}
