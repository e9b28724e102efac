/* The script of `dwp ui`. The server draws everything: this keeps the page up to date, and sends its forms. */
import morphdom from "morphdom";

type News = { readonly title: string; readonly regions: readonly string[] } | { readonly problem: string };

const RETRY_MS = 1000;
const TOAST_MS = 6000;
const OFFLINE = "No connection to dwp ui. Trying again. If it was restarted, open its new address.";

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
/** The version that each task's body has, or is being fetched at. */
const fetched = new WeakMap<Element, string | undefined>();
let toastTimer: number | undefined;

function listen(): void {
  const feed = new EventSource("events");
  feed.onmessage = ({ data }): void => take(JSON.parse(data));
  // A browser tries again by itself after some failures only.
  feed.onerror = (): void => {
    feed.close();
    showProblem(OFFLINE);
    setTimeout(listen, RETRY_MS);
  };
}

function take(news: News): void {
  showProblem("problem" in news ? news.problem : "");
  if ("problem" in news) return;
  document.title = news.title;
  for (const html of news.regions) {
    const region = parsed(html).firstElementChild as HTMLElement;
    update(byId(region.id), region);
  }
  fillOpenTasks();
}

function showProblem(text: string): void {
  if (byId("connection").textContent !== text) byId("connection").textContent = text;
  document.body.classList.toggle("offline", text !== "");
}

function parsed(html: string): HTMLElement {
  return Object.assign(document.createElement("div"), { innerHTML: html });
}

/** Changes only what differs, and leaves alone what the person has opened, typed or been told. */
function update(target: HTMLElement, source: HTMLElement, childrenOnly = false): void {
  const focused = document.activeElement;
  morphdom(target, source, {
    childrenOnly,
    onBeforeElUpdated(from, to): boolean {
      if (from instanceof HTMLDetailsElement) to.toggleAttribute("open", from.open);
      if (from.dataset.source) from.dataset.version = to.dataset.version;
      return !from.matches("textarea, output, [data-source]") && !from.isEqualNode(to);
    },
  });
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement)
    focused.focus({ preventScroll: true });
}

function fillOpenTasks(): void {
  for (const body of document.querySelectorAll<HTMLElement>("details[open] > [data-source]")) void fill(body);
}

async function fill(body: HTMLElement): Promise<void> {
  const { source = "", version } = body.dataset;
  if (fetched.get(body) === version) return;
  fetched.set(body, version);
  const html = await request(source).catch(() => undefined);
  if (html === undefined) fetched.delete(body);
  else if (fetched.get(body) === version) update(body, parsed(html), true);
}

/** Rejects with words for the person. */
async function request(path: string, options?: RequestInit): Promise<string> {
  const response = await fetch(path, options).catch(() =>
    Promise.reject("No connection to dwp ui. Your words are kept here."),
  );
  const text = await response.text();
  return response.ok ? text : Promise.reject(text);
}

async function submit(form: HTMLFormElement, button: HTMLElement | null): Promise<void> {
  if (form.ariaBusy) return;
  const output = form.querySelector("output") as HTMLElement;
  const body = JSON.stringify(Object.fromEntries(new FormData(form, button)));
  output.textContent = "";
  form.ariaBusy = "true";
  try {
    toast(await request("act", { method: "POST", body }));
    if (button?.hasAttribute("data-sends-words")) form.reset();
  } catch (reason) {
    output.textContent = String(reason);
  } finally {
    form.ariaBusy = null;
  }
}

function toast(text: string): void {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

/** Opens the task that a link names, with the focus on its row. */
async function reveal(hash: string): Promise<void> {
  const body = document.getElementById(hash.slice(1));
  if (!body?.dataset.source) return;
  for (let fold = body.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  await fill(body);
  body.parentElement?.querySelector("summary")?.focus({ preventScroll: true });
  body.parentElement?.scrollIntoView();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  void submit(event.target as HTMLFormElement, event.submitter);
});
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target instanceof HTMLTextAreaElement)
    target.form?.querySelector("button")?.click();
});
document.addEventListener("click", ({ target }) => {
  void reveal((target as Element).closest("a")?.getAttribute("href") ?? "");
});
// The event does not bubble.
document.addEventListener("toggle", fillOpenTasks, true);

void reveal(location.hash);
listen();
