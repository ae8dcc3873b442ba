// Carries links and taps to the worker, and shows the pages that come back. It knows no rule.
const [main, home, problem, loading] = ["page", "home", "problem", "loading"].map((id) =>
  document.getElementById(id),
);
const PACE = 600; // Milliseconds for which a roll or a bot's move is shown.
const hire = () => new Worker("_static/worker.js", { type: "module" });
if (location.protocol === "file:") loading.textContent = "The table needs a server: try make serve.";
const dealer = hire();
let thinker, timer, typing;
let thought = { job: "" };
let queue = Promise.resolve();
let visit = 0; // Counts navigations, so that an answer for an earlier page is dropped.
let tapped = false;
let byKeyboard = false;

function ask(worker, request, onProgress) {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      if ("progress" in data) onProgress(data.progress);
      else if ("error" in data) reject(new Error(data.error));
      else resolve(data.result);
    };
    worker.postMessage(request, [port2]);
  });
}

// Change only what differs, so that focus, typing and open folds survive.
function patch(parent, wanted) {
  const nodes = [...wanted.childNodes];
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) return parent.append(node);
    if (old.nodeName !== node.nodeName || old.id !== node.id) return old.replaceWith(node);
    if (!node.attributes) return void (old.data === node.data || (old.data = node.data));
    if (node.id === "thought") return;
    const { value, checked } = node;
    for (const name of old.getAttributeNames()) {
      if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
    }
    for (const { name, value } of node.attributes) old.setAttribute(name, value);
    patch(old, node);
    const beingTyped = old === document.activeElement && typing;
    if (old.matches("[name]") && !beingTyped) Object.assign(old, { value, checked });
  });
}

function complain(words, as = "textContent") {
  problem.firstElementChild[as] = words;
  problem.hidden = !words;
}

// Ask for the page that this change makes. `how` says what becomes of the history.
function go(change, how) {
  const [asked, from] = [visit, location.hash];
  queue = queue.then(async () => {
    if (asked !== visit || (how === "auto" && from !== location.hash)) return;
    main.ariaBusy = true;
    try {
      const request = ["show", location.hash.slice(1), JSON.stringify(change)];
      const page = JSON.parse(await ask(dealer, request));
      if (asked !== visit) return;
      if (page.problem) refuse(page.problem, how, "innerHTML");
      else show(page, how);
    } catch (error) {
      refuse(`The table could not do that: ${error.message}`, how);
    } finally {
      main.ariaBusy = tapped = false;
    }
  });
}

function refuse(words, how, as) {
  complain(words, as);
  if (how === "open") leave();
}

function leave() {
  main.replaceChildren();
  main.dataset.page = "";
  home.hidden = false;
  think("");
}

function show(page, how) {
  const [address, template] = [`#${page.link}`, document.createElement("template")];
  const write = how === "tap" ? "pushState" : "replaceState";
  if (address !== location.hash) history[write](null, "", address);
  if (how !== "auto") complain("");
  if (main.dataset.page !== page.name) {
    main.replaceChildren();
    scrollTo(0, 0);
  }
  template.innerHTML = page.html; // The worker has escaped every text in it.
  const moment = () => main.querySelector(".tray .roll")?.id;
  const before = moment();
  patch(main, template.content);
  // On a phone, the table or the chip to move may be out of sight.
  for (const part of { tap: [".felt", ".stack.open"], auto: [".stack.open"] }[how] ?? []) {
    if (moment() !== before) main.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
  main.dataset.page = page.name;
  document.title = `${page.title} · dicespec`;
  think(page.job);
  if (page.name === "play") thinker ??= hire(); // So that a hint need not wait for it.
  clearTimeout(timer);
  if (page.goes_on) timer = setTimeout(go, PACE, { go: "1" }, "auto");
  if (byKeyboard && document.activeElement.matches("body, :disabled")) {
    const likely = [".landing", ".stack.open", ".tray .roll :enabled"];
    likely.map((each) => main.querySelector(each)).find(Boolean)?.focus();
  }
}

// A hint or a review has a worker of its own, which is simply dropped if it is cancelled.
function think(job) {
  const place = () => document.getElementById("thought");
  if (job !== thought.job) {
    if (thought.running) thinker = thinker.terminate();
    const node = document.createElement("div");
    const own = (thought = { job, node, running: Boolean(job) });
    if (!job) return;
    node.innerHTML = "<label>Thinking. You can go on meanwhile.<progress></progress></label>";
    const advance = (done) => (node.querySelector("progress").value = done);
    ask((thinker ??= hire()), ["think", job], advance)
      .then((html) => (node.innerHTML = html))
      .catch((error) => (node.textContent = `That failed: ${error.message}`))
      .finally(() => (own.running = false));
  }
  if (job && place().firstChild !== thought.node) {
    place().replaceChildren(thought.node);
    place().parentNode.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
}

function fields(form) {
  const data = new FormData(form ?? undefined);
  return Object.fromEntries([...data.keys()].map((key) => [key, data.getAll(key).join(",")]));
}

function navigate() {
  visit += 1;
  clearTimeout(timer);
  clearTimeout(typing);
  complain("");
  typing = false;
  tapped = home.hidden = Boolean(location.hash.slice(1));
  if (home.hidden) go({}, "open");
  else leave();
}

main.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  event.preventDefault();
  // A second tap was aimed at a table that the first is changing.
  if (tapped || button.form?.reportValidity() === false) return;
  clearTimeout(typing);
  [tapped, typing] = [true, false];
  go({ ...fields(button.form), ...JSON.parse(button.value) }, "tap");
});

main.addEventListener("input", async ({ target }) => {
  if (target.type === "file") {
    try {
      // Past the limit, the worker needs only enough to refuse.
      const bytes = await target.files[0].slice(0, 9e6).arrayBuffer();
      const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
      go({ page: "record", text: text || "\n" }, "tap");
    } catch {
      complain("That file could not be read as UTF-8 text.");
    }
    target.value = "";
  } else if (target.form?.matches(".live")) {
    clearTimeout(typing);
    const send = () => target.form.checkValidity() && go(fields(target.form), "type");
    typing = setTimeout(send, 150);
  }
});

main.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pointerdown", () => (byKeyboard = false));
addEventListener("keydown", (event) => {
  byKeyboard = true;
  if (event.key === "Escape") complain("");
  if (event.target.matches("[name]") || event.ctrlKey || event.metaKey || event.altKey) return;
  main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
});
problem.lastElementChild.onclick = () => complain("");
document.getElementById("share").onclick = async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    complain("The link is copied. It holds all that you see.");
  } catch {
    complain("Copy this page's address. It holds all that you see.");
  }
};
addEventListener("hashchange", navigate);
ask(dealer, ["show", "", "{}"])
  .catch((error) => complain(`The rules could not be loaded: ${error.message}`))
  .finally(() => (loading.hidden = true));
navigate();
