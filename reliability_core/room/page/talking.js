// Talks to the room. A vote is kept on the device until the room has acknowledged or refused it.

const BASE = location.pathname.replace(/\/$/, "");
const RETRY_MS = 1500, PATIENCE_MS = 8000, WAIT_MS = 30000;
const DOUBLE_TAP_MS = 350; // a tap this soon after a new unit appears was meant for the one before
const NO_CONNECTION = "No connection to the room. Trying again. If the host has closed it, you can close this page.";

class Refusal extends Error {}
class Trouble extends Error {}

let shown = null, drawn = "", drawnAt = 0;
let queue = Promise.resolve();
let waiting = new AbortController();
const kept = {ballot: null, place: null, unsent: [], ...recall()};

function recall() {
  try {
    return JSON.parse(localStorage.getItem(BASE));
  } catch {
    return null;
  }
}

function keep(changes) {
  Object.assign(kept, changes);
  try {
    localStorage.setItem(BASE, JSON.stringify(kept));
  } catch {
    // Without storage, all but an unsent vote still survives a reload.
  }
}

async function post(path, body, patience = PATIENCE_MS, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), patience);
  try {
    const response = await fetch(`${BASE}/${path}`, {method: "POST", body: JSON.stringify(body), signal: controller.signal});
    const answer = await response.json();
    if (response.ok) return answer;
    throw new ([404, 429, 503].includes(response.status) ? Trouble : Refusal)(answer.message);
  } finally {
    clearTimeout(timer);
  }
}

function show(screen) {
  shown = screen;
  byId("screen").inert = false;
  const picture = JSON.stringify({...screen, turn: 0});
  if (picture === drawn) return;
  drawn = picture;
  say("name", screen.name ?? "");
  if (draw(SCREENS[screen.stage](screen, actions))) drawnAt = performance.now();
}

function report(error) {
  const unsent = kept.unsent.length ? " Your vote is kept, and will be sent." : "";
  say("trouble", (error instanceof Trouble ? error.message : NO_CONNECTION) + unsent);
}

// Gives the last vote that was counted, with the screen that answered it.
async function sendUnsent() {
  let counted = null;
  while (kept.unsent.length) {
    try {
      counted = {...kept.unsent[0], screen: await post("vote", kept.unsent[0])};
      say("status", `Your vote is in: ${counted.label}.`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      counted = null;
      say("status", "");
      say("refusal", error.message);
      keep({place: kept.unsent[0].place});
    }
    keep({unsent: kept.unsent.slice(1)});
  }
  return counted;
}

const isAnswered = (screen) => screen.queries.every((query) => query.own !== null);

async function catchUp() {
  if (shown?.stage === "ended") return;
  const counted = await sendUnsent();
  const isAtVote = counted?.ballot === kept.ballot && counted?.place === kept.place;
  let screen = isAtVote ? counted.screen : await post("screen", {ballot: kept.ballot, place: kept.place});
  const wasOpen = shown?.stage === "voting" && shown.place === screen.place && !isAnswered(shown);
  if (counted && wasOpen && screen.is_own_pace && screen.stage === "voting" && isAnswered(screen)) {
    screen = await post("screen", {ballot: screen.ballot, place: screen.next_open});
    say("status", `Saved: ${counted.label}.`);
  }
  if (shown && (screen.ballot !== shown.ballot || screen.stage === "revealed")) say("status", "");
  if (screen.ballot !== null) keep({ballot: screen.ballot, place: screen.place});
  say("trouble", "");
  show(screen);
}

// One exchange at a time, so that votes arrive in the order in which they were given.
function inTurn(exchange) {
  const outcome = queue.then(exchange);
  queue = outcome.catch(() => {});
  return outcome;
}

function act(exchange) {
  say("refusal", "");
  inTurn(exchange).catch((error) => {
    if (error instanceof Refusal) say("refusal", error.message);
    else waiting.abort(); // so that watch() tries again, and says what is wrong
  });
}

const actions = {
  join(name) {
    act(async () => {
      await post("join", {name});
      await catchUp();
    });
  },
  // Nothing can be tapped until the next unit is there, or a tap that was meant for it would change this one.
  go(place) {
    const typed = typedAnswers(shown).map((answer) => ({ballot: shown.ballot, place: shown.place, ...answer}));
    byId("screen").inert = true;
    keep({unsent: [...kept.unsent, ...typed], place});
    say("status", "");
    act(catchUp);
  },
  vote(screen, prompt, label) {
    if (performance.now() - drawnAt < DOUBLE_TAP_MS) return;
    keep({unsent: [...kept.unsent, {ballot: screen.ballot, place: screen.place, prompt, label}]});
    say("status", `Sending: ${label}…`);
    act(catchUp);
  },
};

async function waitForHost() {
  waiting = new AbortController();
  try {
    const {is_ended} = await post("wait", {turn: shown.turn}, WAIT_MS, waiting);
    if (is_ended) show({stage: "ended"});
  } catch (error) {
    if (error.name !== "AbortError") throw error;
  }
}

async function watch() {
  while (shown?.stage !== "ended") {
    try {
      await inTurn(catchUp);
      if (shown.stage !== "ended") await waitForHost();
    } catch (error) {
      report(error);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  say("trouble", "");
  say("status", "");
  if (kept.unsent.length) say("refusal", "Your last vote may not have arrived before the room closed.");
}

async function enterCode(code) {
  try {
    location.assign(`${BASE}/${(await post("code", {code})).key}`);
  } catch (error) {
    say("refusal", error instanceof Trouble || error instanceof Refusal ? error.message : "No connection. Try again.");
  }
}

if (document.body.dataset.start === "code") {
  draw(codeScreen(enterCode));
} else {
  addEventListener("online", () => waiting.abort());
  document.addEventListener("visibilitychange", () => document.hidden || waiting.abort());
  watch();
}
