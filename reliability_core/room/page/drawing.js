// Turns a screen from the server into elements. Users' text only ever becomes text nodes.
"use strict";

const MOST_BUTTONS = 12;
const byId = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

const heading = (text) => make("h1", {id: "heading", tabIndex: -1}, text);
const paragraph = (text) => text && make("p", {dir: "auto"}, text);
const button = (id, text, onclick, disabled = false) => make("button", {id, type: "button", onclick, disabled}, text);

function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function form(label, field, submit, send) {
  const onsubmit = (event) => {
    event.preventDefault();
    send(field.value);
  };
  const sender = make("button", {id: `${field.id}-send`, type: "submit"}, submit);
  return make("form", {onsubmit}, make("label", {htmlFor: field.id}, label), field, sender);
}

function codeScreen(send) {
  const field = make("input", {id: "code", required: true, maxLength: 12, autocomplete: "off", spellcheck: false});
  field.setAttribute("autocapitalize", "characters");
  return [heading("Join a room"), form("The code on the screen", field, "Go on", send)];
}

function joinScreen(screen, actions) {
  const maxLength = document.body.dataset.longestName;
  const field = make("input", {id: "own-name", required: true, maxLength, autocomplete: "given-name"});
  const why = "Your name is shown on the host's screen, and saved with your votes.";
  return [heading("Join the room"), form("Your name", field, "Join", actions.join), paragraph(why)];
}

function answerControls(query, index, vote) {
  const id = `answer-${index}`;
  if (!query.options.length) {
    const field = make("input", {id, required: true, autocomplete: "off", maxLength: 32, value: query.own ?? ""});
    return [form("A number", field, "Vote", vote)];
  }
  if (query.options.length > MOST_BUTTONS) {
    const options = query.options.map(({label, definition}) =>
      make("option", {value: label, selected: label === query.own}, definition ? `${label}: ${definition}` : label));
    const field = make("select", {id, required: true}, make("option", {value: ""}, "Choose"), ...options);
    return [form("Label", field, "Vote", vote)];
  }
  return query.options.map(({label, definition}, at) => {
    const looks = {id: `${id}-${at}`, type: "button", "aria-pressed": label === query.own, onclick: () => vote(label)};
    return make("button", looks, label, definition && make("small", {}, definition));
  });
}

// What is in the fields, and has not been sent.
function typedAnswers(screen) {
  const answers = screen.queries.map((query, prompt) => ({prompt, label: byId(`answer-${prompt}`)?.value}));
  return answers.filter(({prompt, label}) => label && label !== screen.queries[prompt].own);
}

function votingScreen(screen, actions) {
  const groups = screen.queries.map((query, index) => make(
    "fieldset", {},
    make("legend", {}, query.title || "Your label"),
    paragraph(query.definition),
    ...answerControls(query, index, (label) => actions.vote(screen, index, label)),
  ));
  const text = screen.text && make("blockquote", {dir: "auto"}, screen.text);
  return [heading(screen.heading), text, ...groups, ...(screen.is_own_pace ? navigation(screen, actions) : [])];
}

function navigation(screen, actions) {
  const count = `${screen.n_done} of ${screen.n_units} done`;
  const back = button("back", "Back", () => actions.go(screen.place - 1), screen.place === 0);
  const next = screen.stage === "voting" && button("next", "Next", () => actions.go(screen.place + 1));
  const bar = make("progress", {max: screen.n_units, value: screen.n_done, "aria-hidden": true});
  return [make("nav", {"aria-label": "Units"}, back, next), paragraph(count), bar];
}

function doneScreen(screen, actions) {
  const nLeft = screen.n_units - screen.n_done;
  if (!nLeft) {
    const advice = "All your votes are in. You can go back and change them until the host ends the round.";
    return [heading("You have finished"), paragraph(advice), ...navigation(screen, actions)];
  }
  const resume = button("resume", "Go to the first of them", () => actions.go(screen.next_open));
  return [heading(`${nLeft} still to do`), resume, ...navigation(screen, actions)];
}

function revealedScreen(screen) {
  const {options, own} = screen.queries[0];
  const total = options.reduce((sum, option) => sum + option.n_votes, 0);
  const rows = options.map(({label, n_votes}) => make(
    "li", {},
    `${label}: ${n_votes} of ${total}`,
    make("progress", {max: total, value: n_votes, "aria-hidden": true}),
  ));
  const yours = own === null ? "You did not vote." : `You voted “${own}”.`;
  return [heading(`${screen.heading}: the votes`), make("ul", {}, ...rows), paragraph(yours)];
}

const SCREENS = {
  join: joinScreen,
  voting: votingScreen,
  done: doneScreen,
  revealed: revealedScreen,
  results: (screen) => [heading("How you compare"), ...screen.sentences.map(paragraph), paragraph("Only you see this.")],
  waiting: () => [heading("You are in"), paragraph("Wait for the host. This page changes by itself.")],
  removed: () => [heading("The host has removed you"), paragraph("If that was a slip, ask to be let back in.")],
  ended: () => [heading("The room has closed"), paragraph("Thank you. You can close this page.")],
};

// A new heading takes the focus, so that a screen reader announces it. Otherwise the focus and any typing stay.
function draw(elements) {
  const oldHeading = byId("heading")?.textContent;
  const focused = document.activeElement?.id;
  const typed = [...document.querySelectorAll("input, select")].map((field) => [field.id, field.value]);
  byId("screen").replaceChildren(...elements.filter(Boolean));
  const isNew = byId("heading").textContent !== oldHeading;
  if (isNew) {
    byId("heading").focus();
    scrollTo(0, 0);
    return true;
  }
  for (const [id, value] of typed) if (byId(id) && value) byId(id).value = value;
  if (focused) byId(focused)?.focus({preventScroll: true});
  return false;
}
