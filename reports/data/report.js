// Lists, filters and shows the report's cases. The filter and the open case live in the address, so each view has a link.
// The report's text only ever becomes text nodes.
"use strict";

const PAGE = 200;
const CHOICES = ["status", "target", "oracle", "profile"];
const URGENCY = ["fail", "xpass", "unchecked", "xfail", "pass"];

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const cases = data.cases.map(([id, stub, index]) => ({id, stub, result: data.results[index]}));
const urgentFirst = URGENCY.flatMap(status => cases.filter(item => item.result.status === status));
const form = byId("filter");
let matching = [];
let listed = 0;

function visible(text) {
  return text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, character => {
    const code = character.charCodeAt(0);
    return code < 256 ? "\\x" + code.toString(16).padStart(2, "0") : "\\u" + code.toString(16);
  });
}

// `name` is a tag with its classes, as in "td.gap". Children that are null, false or "" are left out.
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat().filter(Boolean))
    element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

function block(name, lines) {
  return lines && Object.assign(make(name), {textContent: lines.map(visible).join("\n")});
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const address = view => "#" + new URLSearchParams(Object.entries(view).filter(([, value]) => value));
const filterNow = () => Object.fromEntries(new FormData(form));

function listingTable(listing) {
  return make("div.scroll", make("table.listing", listing.map(line =>
    make(line.guilty ? "tr.guilty" : "tr",
      make("td", line.guilty && "▶"), Object.assign(make("td", line.label), {title: line.address}),
      make("td", line.text), make("td", line.source)))));
}

function findingSection(finding) {
  return make("section.finding",
    make("h3", make("code.rule", finding.rule), finding.message),
    finding.known && make("p", `Known to the baseline: ${finding.known}`),
    finding.details?.map(line => make("pre.hanging", line)),
    finding.listing && listingTable(finding.listing));
}

// From high addresses to low. Each box stands on its own offset from the caller's stack pointer.
function frameSection(result) {
  const signed = offset => (offset > 0 ? "+" : "") + offset;
  const box = (name, offset, size, text) => {
    const cell = make("td", make("small", `${size} B`), text);
    cell.style.height = `${1.55 * Math.min(Math.max(size / 8, 1), 2.5)}em`;
    return make(name, make("th", signed(offset)), cell);
  };
  const parts = [[0, 0, "caller's stack pointer"], ...result.frame];
  if (result.frame_size)
    parts.push([-result.frame_size, 0, "lowest stack pointer"]);
  parts.sort((a, b) => b[0] - a[0] || b[1] - a[1]);
  const rows = [];
  let above = parts[0][0] + parts[0][1];
  for (const [offset, size, text] of parts) {
    if (offset + size < above)
      rows.push(box("tr.gap", offset + size, above - offset - size, "not written"));
    rows.push(size ? box("tr", offset, size, text ?? "written")
                   : make("tr.pointer", make("th"), make("td", `${text} (${signed(offset)})`)));
    above = offset;
  }
  return make("section", make("h3", "Stack frame, as observed"), make("table.frame", rows));
}

// Slots are recorded only for some cases, so a case without them may still have written to the stack.
function undrawnFrame({stub, result}) {
  const drawn = cases.find(other => other.result.frame && other.stub === stub &&
    ["target", "profile", "oracle"].every(name => other.result[name] === result[name]));
  return make("section", make("h3", "Stack frame"),
    make("p", `The stack pointer went ${plural(result.frame_size ?? 0, "byte")} below the caller's.`),
    drawn && make("p", "The slots are drawn for ",
      Object.assign(make("a", "another case of this stub"), {href: address({case: drawn.id})}), "."));
}

function factList({stub, result}) {
  const facts = {
    "Stub": stub,
    "Profile": result.profile,
    "Protocol": result.synthetic && "synthetic: the real runtime never had it",
    "Engine": result.engine,
    "Rounds": String(result.rounds),
    "Code size": result.code_size && plural(result.code_size, "byte"),
    "Instructions run": result.instructions && String(result.instructions),
    "Coverage": result.stub_instructions &&
      `${result.covered_instructions ?? 0} of the stub's ${plural(result.stub_instructions, "instruction")}`,
    "Rules applied": result.rules_applied?.join(", "),
    "Rules not applied": result.rules_not_applied?.join(", "),
  };
  return make("dl.facts",
    Object.entries(facts).flatMap(([label, text]) => text ? [make("dt", label), make("dd", text)] : []));
}

function detail(item) {
  const {result} = item;
  return make("div.detail",
    make("div",
      result.reason && result.status !== "xfail" && make("section", make("h3", result.reason),
        result.accepted && make("p", `Accepted by the baseline: ${result.accepted}`)),
      result.findings.map(findingSection),
      result.replay && make("section", make("h3", "To repeat it"), make("pre.replay", result.replay)),
      result.trace && make("section", make("h3", "Trace"), block("pre.trace", result.trace)),
      factList(item)),
    result.instructions && make("aside", result.frame ? frameSection(result) : undrawnFrame(item)));
}

function toggle(row, item) {
  if (row.classList.toggle("open"))
    row.append(detail(item));
  else
    row.lastChild.remove();
}

function caseRow(item) {
  const {status, findings, reason} = item.result;
  const news = findings.find(finding => !finding.known);
  const link = make("a", make(`span.badge.${status}`, `${data.marks[status]} ${status}`), make("code", item.id),
    make("span.why", news?.message ?? reason));
  const row = make("li", link);
  link.href = address({case: item.id});
  link.addEventListener("click", event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    toggle(row, item);
    history.replaceState(null, "", address({...filterNow(), case: row.classList.contains("open") && item.id}));
  });
  return row;
}

function listMore() {
  byId("list").append(...matching.slice(listed, listed += PAGE).map(caseRow));
  byId("more").hidden = listed >= matching.length;
}

function searchText(item) {
  const {findings, reason} = item.result;
  item.result.text ??= [reason, ...findings.flatMap(finding => [finding.rule, finding.message])].join(" ");
  return item.text ??= `${item.id} ${item.stub} ${item.result.text}`.toLowerCase();
}

// A case that a link names is put first, since its own place may be many pages down.
function listCases(wanted) {
  const filter = filterNow();
  const words = filter.words.toLowerCase().split(/\s+/).filter(Boolean);
  const choices = CHOICES.filter(name => filter[name]);
  matching = urgentFirst.filter(item => choices.every(name => item.result[name] === filter[name]) &&
    words.every(word => searchText(item).includes(word)));
  if (wanted)
    matching = [wanted, ...matching.filter(item => item !== wanted)];
  byId("count").textContent = `${matching.length} of ${plural(cases.length, "case")}`;
  byId("list").replaceChildren();
  listed = 0;
  listMore();
  if (wanted)
    toggle(byId("list").firstChild, wanted);
}

function followAddress() {
  const view = new URLSearchParams(location.hash.slice(1));
  for (const name of ["words", ...CHOICES])
    form.elements[name].value = view.get(name) ?? "";
  const wanted = cases.find(item => item.id === view.get("case"));
  listCases(wanted);
  if (view.has("case") && !wanted)
    byId("count").prepend(visible(`This report has no case ${view.get("case")}. `));
  if (location.hash)
    byId("cases").scrollIntoView();
}

function linkTo(link, view) {
  link.href = address(view).replace(/^#$/, "#all");
  // Following a link to the present address changes nothing, so there is no event for it.
  link.addEventListener("click", () => link.hash === location.hash && followAddress());
}

for (const name of CHOICES) {
  const values = new Set(data.results.map(result => result[name]).filter(Boolean));
  form.elements[name].append(...[...values].map(value => Object.assign(make("option", value), {value})));
}
// The matrix has its rows and columns in the same order as these lists: that of first appearance.
const [oracles, targets] = ["oracle", "target"].map(name => [...form.elements[name].options].slice(1));
for (const link of document.querySelectorAll("#matrix a")) {
  const cell = link.parentElement;
  linkTo(link, {target: targets[cell.cellIndex - 1]?.value, oracle: oracles[cell.parentElement.sectionRowIndex]?.value});
}
for (const link of document.querySelectorAll("#problems a")) {
  const {id, result} = cases[link.dataset.case];
  linkTo(link, {status: result.status, target: result.target, oracle: result.oracle, case: id});
}
form.hidden = false;
form.addEventListener("submit", event => event.preventDefault());
form.addEventListener("input", () => {
  listCases();
  history.replaceState(null, "", address(filterNow()));
});
byId("more").addEventListener("click", listMore);
addEventListener("hashchange", followAddress);
followAddress();
