// Talking to the server, and showing how that goes. Users' text enters the page only through `make`, as text.
"use strict";
const byId = (id) => document.getElementById(id);
const setup = JSON.parse(byId("setup").textContent);
const token = new URLSearchParams(location.search).get("token");

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (words, onclick, className = "quiet") => make("button", { type: "button", className, onclick }, words);
const notes = (texts) => texts.map((text) => make("p", { className: "note" }, text));

const socket = new WebSocket(`ws://${location.host}/socket?token=${token}`);
const listeners = new Map(); // for each message that is still wanted, what takes its replies
let sentSoFar = 0, tab, opened;
const connected = new Promise((resolve) => { opened = resolve; });

socket.onmessage = ({ data }) => {
  const reply = JSON.parse(data);
  if (reply.tab) {
    tab = reply.tab;
    opened(reply);
  }
  listeners.get(reply.number)?.(reply);
};
socket.onclose = ({ reason }) => {
  byId("closed").textContent = reason || "This page has lost the app, and its copies of your files are deleted. Reload it or, if the app has closed, start that again.";
  byId("closed").hidden = false;
  document.querySelector("main").inert = true;
  scrollTo(0, 0);
};

const address = (path, query = {}) => `/tabs/${tab}/${path}?${new URLSearchParams({ token, ...query })}`;

// One place on the page where work shows its progress, and then any stop. Newer work there silences the older.
class Status {
  constructor(id) {
    this.element = byId(id);
  }

  clear() {
    listeners.delete(this.number);
    this.upload?.abort();
    this.number = this.upload = undefined;
    this.element.replaceChildren();
  }

  busy(words, cancel) {
    this.bar = make("progress", { ariaLabel: words });
    this.element.replaceChildren(make("p", { className: "busy" }, words, this.bar, button("Cancel", cancel)));
  }

  // `answer` takes the button that was pressed.
  stop({ message, question, buttons = [] }, answer) {
    const choices = buttons.map((one) => button(one.words, () => answer(one), ""));
    const box = make("div", { className: choices.length ? "stop asks" : "stop", role: "alert" }, make("p", {}, message));
    if (choices.length) box.append(make("p", {}, question), make("p", { className: "downloads" }, ...choices));
    this.element.replaceChildren(box);
    box.scrollIntoView({ block: "nearest" });
    choices[0]?.focus();
  }

  ask(words, message, takeReply, answer) {
    this.clear();
    const number = (this.number = ++sentSoFar);
    this.busy(words, () => {
      socket.send(JSON.stringify({ action: "cancel" }));
      dispatchEvent(new Event("cancelled"));
      this.clear();
      this.element.append(make("p", { className: "help" }, "Cancelled."));
    });
    listeners.set(number, (reply) => {
      if (reply.progress?.[1]) Object.assign(this.bar, { max: reply.progress[1], value: reply.progress[0] });
      else if (reply.stop) this.stop(reply.stop, answer);
      else if (reply.done) this.element.querySelector(".busy")?.remove();
      else if (!reply.progress) takeReply(reply, number);
    });
    connected.then(() => socket.send(JSON.stringify({ ...message, number })));
  }

  // Whether the file arrived.
  async copy(slot, file) {
    this.clear();
    if (file.size > setup.most_bytes) return Boolean(this.stop({ message: setup.too_large }));
    if (/^(image|video|audio)\/|pdf$|word/.test(file.type)) {
      return Boolean(this.stop({ message: `${file.name} is a picture, a recording or a document, which the app cannot read.` }));
    }
    const upload = (this.upload = new AbortController());
    this.busy(`Opening ${file.name}`, () => this.clear());
    await connected;
    try {
      const response = await fetch(address(slot, { name: file.name }), { method: "PUT", body: file, signal: upload.signal });
      if (response.ok) this.clear();
      else this.stop({ message: await response.text() });
      return response.ok;
    } catch {
      if (!upload.signal.aborted) this.stop({ message: `${file.name} could not be opened. Is it a folder?` });
      return false;
    }
  }
}

// `take` is called once the file has arrived, if it is a saved rule.
async function copyRule(status, slot, file, take, of = null) {
  if (await status.copy(slot, file)) status.ask(`Opening ${file.name}`, { action: "check", slot, of }, take);
}

// The same file can then be chosen twice.
function onFile(input, take) {
  input.onchange = () => {
    const [file] = input.files;
    if (file) Promise.resolve(take(file)).then(() => { input.value = ""; });
  };
}
