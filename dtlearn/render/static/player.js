// Reveals steps that Python has rendered. No arithmetic and no wording belong here.

// Where each story was left, so that another page or language comes back to the same step.
const positions = (globalThis.dtlearnPositions ??= new Map());
const READABLE = 0.7, LARGEST = 1.45; // screen pixels for each unit of the diagram

class Player {
  constructor(root, data) {
    Object.assign(this, { root, data, steps: {}, sheets: {}, sources: {}, revealed: true });
    root.className = "dt dt-player";
    root.tabIndex = -1;
    root.lang = data.lang;
    root.innerHTML = data.shell;
    const parts = { canvas: ".canvas", working: ".working", rows: ".rows", counter: ".counter", scrubber: "[type=range]",
                    asking: "[type=checkbox]", speed: ".speed", chapters: ".chapters", code: ".code ol", dialog: "dialog", play: "[data-action=play]" };
    for (const [name, selector] of Object.entries(parts)) this[name] = root.querySelector(selector);
    this.step = Math.min(positions.get(data.story) ?? data.start, data.total - 1);
    positions.set(data.story, this.step);
    this.stop = new AbortController();
    this.listen();
  }

  receive({ steps, sheets, sources }) {
    this.asked = null;
    Object.assign(this.steps, steps);
    Object.assign(this.sheets, sheets);
    Object.assign(this.sources, sources);
    if (this.shown !== this.step) this.paint();
    this.fetchAhead();
  }

  go(step, revealed = !this.asking.checked) {
    step = Math.max(0, Math.min(this.data.total - 1, step));
    if (step === this.step) return;
    Object.assign(this, { step, revealed });
    positions.set(this.data.story, step);
    this.paint();
    this.fetchAhead();
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.report(), 350);
  }

  report() {
    clearTimeout(this.resting);
    if (!this.resting) return;
    this.resting = null;
    this.ask?.("step", { story: this.data.story, step: this.step });
    document.dispatchEvent(new Event("dtlearn-rest"));
  }

  forward() {
    if (!this.revealed && this.working.querySelector(".result")) {
      this.revealed = true;
      this.paint();
    } else this.go(this.step + 1);
  }

  fetchAhead() {
    const size = this.data.window;
    const lacking = [0, size, -size / 2].map((offset) => Math.min(Math.max(this.step + offset, 0), this.data.total - 1))
      .find((step) => !this.steps[step]);
    if (lacking === undefined || !this.ask) return;
    const wanted = Math.floor(lacking / size);
    if (this.asked === wanted) return;
    this.asked = wanted;
    clearTimeout(this.fetching); // dragging the scrubber passes many windows that nobody will read
    this.fetching = setTimeout(() => this.ask("want", { render: this.data.render, window: wanted, at: Date.now() }), 30);
  }

  paint() {
    const { root, step } = this, content = this.steps[step];
    this.scrubber.value = step;
    this.counter.textContent = `${step + 1} / ${this.data.total}`;
    root.classList.toggle("waiting", !content);
    if (!content) return;
    root.classList.toggle("asking", !this.revealed && content.working.includes("result"));
    if (this.chapters) this.chapters.value = [...this.chapters.options].findLast(({ value }) => value <= step).value;
    if (this.sheet !== content.sheet) {
      this.canvas.innerHTML = this.sheets[this.sheet = content.sheet];
      this.svg = this.canvas.firstElementChild;
      this.view = null;
    }
    root.classList.toggle("sourced", Boolean(content.source));
    root.classList.toggle("rowless", !content.rows);
    root.classList.toggle("slide", !this.svg);
    // With no rows beside it, a wide tree gets their room.
    root.classList.toggle("roomy", Boolean(this.svg) && !content.rows && this.svg.dataset.whole.split(" ")[2] > 520);
    const fresh = this.shown !== step;
    if (fresh) {
      this.working.innerHTML = content.working;
      if (this.codeShown !== content.code) this.code.innerHTML = this.codeShown = content.code;
      if (this.rowsShown !== content.rows) this.rows.innerHTML = this.rowsShown = content.rows;
    }
    [...this.code.children].forEach((line, i) => line.classList.toggle("now", i === content.line));
    const { moment } = content, settled = this.revealed ? moment : moment - 1;
    this.active = null;
    for (const node of this.svg?.children ?? []) {
      const { born, decided, gone, cut, opens } = node.dataset;
      const active = Number(node.dataset.node) === content.node;
      if (active) this.active = node;
      node.classList.toggle("unborn", born > moment);
      node.classList.toggle("undecided", decided > Math.max(settled, 0));
      node.classList.toggle("gone", gone <= settled);
      node.classList.toggle("cut", cut <= settled || opens > moment);
      node.classList.toggle("active", active);
    }
    const key = this.canvas.querySelector(".key");
    if (key) key.hidden = !this.svg.querySelector(".node:not(.undecided, .unborn) > .undrawn");
    if (fresh) { // after every change above, so that the page is laid out only once
      this.squeeze();
      this.working.scrollTop = 0;
    }
    this.follow();
    const studied = this.rows.querySelector("th.focus");
    if (studied) { // just clear of the class column, which stays at the right edge
      const edge = this.rows.clientWidth - studied.parentElement.lastElementChild.offsetWidth;
      studied.closest(".tabular").scrollLeft = studied.offsetLeft + studied.offsetWidth - edge;
    }
    root.dataset.step = this.shown = step;
    document.dispatchEvent(new Event("dtlearn-step")); // the app keeps it in the address
  }

  // A step that is a little too large for its panel is set smaller, as a lecture shouldn't have to scroll.
  squeeze() {
    const fit = (panel, least, room) => {
      let size = 1, share;
      panel.style.setProperty("--fit", size);
      // Each try is a layout, and each new size a font to prepare, so there are few sizes and the likely one comes first.
      const sizes = [0.93, 0.86, least];
      while (size > least && (share = room()) < 1 && share > 0.5)
        panel.style.setProperty("--fit", size = sizes.find((next) => next < size * share ** 0.7) ?? least);
    };
    const table = this.rows.querySelector(".tabular"), shape = `${table?.querySelector("tr").textContent} ${this.root.clientWidth}`;
    if (table && shape !== this.rowsShape) {
      const share = () => table.clientWidth / table.scrollWidth;
      this.root.classList.remove("broad");
      this.rows.style.setProperty("--fit", 1);
      // Many columns take room from the working, if that lets them fit. The tree's panel never changes.
      this.root.classList.toggle("broad", share() < 0.88 && share() > 0.56);
      fit(this.rows, document.fullscreenElement ? 0.7 : 0.78, share);
    }
    this.rowsShape = shape;
    this.rows.classList.toggle("scrolls", table?.scrollWidth > table?.clientWidth + 1);
    const tables = [...this.working.querySelectorAll(":scope > .tabular")];
    fit(this.working, 0.78, () => Math.min(this.working.clientHeight / this.working.scrollHeight,
                                           ...tables.map((table) => table.clientWidth / table.scrollWidth)));
  }

  openSource(line = this.steps[this.shown].line) {
    const source = this.sources[this.steps[this.shown].source];
    if (!source) return;
    this.dialog.lastElementChild.innerHTML = source;
    this.dialog.showModal();
    const marked = this.dialog.querySelector(`[data-line="${line}"]`);
    marked.classList.add("now");
    marked.scrollIntoView({ block: "center" });
  }

  // The view is a centre and a scale. It moves only when the active node would otherwise be out of sight.
  follow(whole = false) {
    const { clientWidth: width, clientHeight: height } = this.svg ?? {};
    if (!width || !height) return;
    const [left, top, w, h] = this.svg.dataset.whole.split(" ").map(Number);
    const fitting = Math.min(width / w, height / h, LARGEST);
    const view = { x: left + w / 2, y: top + height / fitting / 2, scale: fitting };
    const focus = this.active ?? (fitting < READABLE / 2 && this.svg.lastElementChild);
    if (!whole && focus && (fitting < READABLE || this.chosenScale > fitting)) {
      // Stand back far enough to see the branches that have appeared, if they then stay legible.
      const branches = this.svg.querySelectorAll(`[data-parent="${focus.dataset.node}"]:not(.unborn)`);
      const reach = Math.max(0, ...[...branches].map((node) => Math.abs(node.dataset.x - focus.dataset.x)));
      view.scale = this.chosenScale ?? Math.max(fitting, Math.min(READABLE, Math.max(0.45, width / 2 / (reach + 70))));
      for (const [axis, start, length, pixels] of [["x", left, w, width], ["y", top, h, height]]) {
        const half = pixels / view.scale / 2, at = Number(focus.dataset[axis]), was = this.view?.[axis];
        const centre = Math.abs(at - was) < half - 130 - (axis === "x" ? reach : 0) ? was : at;
        view[axis] = length < 2 * half ? start + (axis === "x" ? length / 2 : half)
          : Math.max(start + half, Math.min(start + length - half, centre));
      }
    }
    this.look(view);
  }

  look(view) {
    const w = this.svg.clientWidth / view.scale, h = this.svg.clientHeight / view.scale;
    this.view = view;
    this.svg.setAttribute("viewBox", `${view.x - w / 2} ${view.y - h / 2} ${w} ${h}`);
  }

  zoom(factor) {
    if (!this.view) return;
    this.chosenScale = Math.max(0.02, Math.min(5, this.view.scale * factor));
    this.look({ ...this.view, scale: this.chosenScale });
  }

  setPlaying(on) {
    clearInterval(this.timer);
    this.play.setAttribute("aria-pressed", on);
    if (on) this.timer = setInterval(() => {
      if (this.step === this.data.total - 1 || !this.root.isConnected) this.setPlaying(false);
      else if (this.shown === this.step) this.forward();
    }, Number(this.speed.value));
  }

  listen() {
    const on = (target, type, handler, more) => target.addEventListener(type, handler, { signal: this.stop.signal, ...more });
    const playing = () => this.play.getAttribute("aria-pressed") === "true";
    const actions = {
      first: () => this.go(0, true), back: () => this.go(this.step - 1, true), next: () => this.forward(),
      node: () => this.go(this.steps[this.step]?.next ?? this.step), last: () => this.go(Infinity, true),
      play: () => this.setPlaying(!playing()), in: () => this.zoom(1.3), out: () => this.zoom(1 / 1.3),
      fit: () => { this.chosenScale = null; this.follow(true); },
      full: () => (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen()),
      source: () => this.openSource(),
      blank: () => this.root.classList.toggle("blank"),
    };
    const keys = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", Home: "first", End: "last",
                   n: "node", f: "full", "+": "in", "-": "out", ".": "blank", b: "blank" };
    // Some clickers send these for their buttons. F5 is "start the show"; Ctrl+R still reloads.
    const presenting = this.data.presenting ? { ArrowDown: "PageDown", ArrowUp: "PageUp", F5: "f" } : {};
    on(this.root, "click", ({ target }) => {
      this.root.classList.remove("blank");
      actions[target.closest("[data-action]")?.dataset.action]?.();
      if (target.matches(".code li")) this.openSource([...this.code.children].indexOf(target));
      const jump = target.closest("[data-jump]")?.dataset.jump;
      if (jump !== undefined && !this.dragged) this.go(Number(jump));
    });
    // Alone on its page the player takes keys from anywhere, as a clicker can't aim. In a notebook it needs the focus.
    on(this.data.pageKeys ? document : this.root, "keydown", (event) => {
      const target = event.composedPath()[0], key = presenting[event.key] ?? event.key.replace(/^[A-Z]$/, (letter) => letter.toLowerCase()), action = keys[key];
      const busy = target.closest?.("input, textarea, select, canvas, [role=slider], [role=tab], [role=dialog]");
      const clicker = /^(Page|F5)/.test(event.key) && !target.closest?.("textarea, [aria-expanded=true]");
      if (!action) this.root.classList.remove("blank");
      if (!action || event.ctrlKey || event.metaKey || event.altKey || !this.root.offsetWidth || this.dialog.open) return;
      if (busy && !clicker && (!this.root.contains(busy) || (busy.matches("select") && /Up|Down/.test(key)))) return;
      event.preventDefault();
      event.stopPropagation();
      // A clicker has no wheel, so it pages through a long step before it moves on.
      const { scrollHeight, scrollTop, clientHeight } = this.working;
      if (this.root.classList.contains("blank")) actions.blank();
      else if (key === "PageDown" && this.revealed && scrollHeight - scrollTop - clientHeight > 30)
        this.working.scrollTop += clientHeight * 0.8;
      else actions[action]();
    }, { capture: true });
    // Whatever is clicked next, such as Share or another page, must find the step that is on show.
    on(document, "pointerdown", ({ target }) => this.root.contains(target) || this.report(), { capture: true });
    on(this.scrubber, "input", () => this.go(Number(this.scrubber.value), true));
    if (this.chapters) on(this.chapters, "change", () => this.go(Number(this.chapters.value), true));
    on(this.speed, "change", () => this.setPlaying(playing()));
    on(this.asking, "change", () => { this.revealed = !this.asking.checked; this.paint(); });
    on(this.canvas, "wheel", (event) => { event.preventDefault(); this.zoom(Math.exp(-event.deltaY / 600)); }, { passive: false });
    on(this.canvas, "pointerdown", () => { this.dragged = false; this.travelled = 0; });
    on(this.canvas, "pointermove", ({ buttons, movementX: dx, movementY: dy }) => {
      if (!buttons || !this.view) return;
      this.dragged = (this.travelled += Math.hypot(dx, dy)) > 4;
      const { x, y, scale } = this.view;
      if (this.dragged) this.look({ x: x - dx / scale, y: y - dy / scale, scale });
    });
    for (const type of ["pointerover", "focusin"]) on(this.root, type, ({ target }) => {
      const wanted = target.closest("[data-lights]")?.dataset.lights.split(" ");
      for (const row of this.rows.querySelectorAll("[data-keys]"))
        row.classList.toggle("lit", Boolean(wanted?.every((key) => row.dataset.keys.split(" ").includes(key))));
    });
    this.resizes = new ResizeObserver(() => { this.squeeze(); this.follow(); });
    this.resizes.observe(this.working);
  }

  close() {
    this.stop.abort();
    this.resizes.disconnect();
    for (const timer of [this.timer, this.resting, this.fetching]) clearTimeout(timer);
  }
}

function embed(host, data, css) {
  // A notebook's styles and ours must not mix. The offline page is ours alone.
  const parent = data.pageKeys ? host : host.attachShadow({ mode: "open" });
  parent.appendChild(document.createElement("style")).textContent = css;
  const root = parent.appendChild(document.createElement("div"));
  if (data.pageKeys) root.style.setProperty("--height", "calc(100vh - 24px)");
  new Player(root, data).receive(data);
}

export default function ({ parentElement, data: packed, setStateValue }) {
  const [data, content] = new TextDecoder().decode(packed).split("\n").map((line) => JSON.parse(line));
  let root = parentElement.querySelector(".dt-player");
  if (root?.player.data.render !== data.render) {
    const asking = sessionStorage.dtlearnAsking === "true"; // a reload must not show the class the answer
    root?.player.close();
    root ??= parentElement.appendChild(document.createElement("div"));
    root.player = new Player(root, data);
    root.player.revealed = !(root.player.asking.checked = asking);
    root.player.asking.onchange = ({ target }) => { sessionStorage.dtlearnAsking = target.checked; };
    root.style.setProperty("--height", data.height);
  }
  root.player.ask = setStateValue;
  root.player.receive(content);
  return () => root.isConnected || root.player.close();
}
