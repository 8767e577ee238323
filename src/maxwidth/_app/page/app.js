// The steps of the page: the data, the question, the result, and a second file.
const questions = new Map(setup.questions);
const status = Object.fromEntries(["data", "run", "move", "figures", "apply"].map((name) => [name, new Status(`${name}-status`)]));
const EXAMPLES = {
  "cancer.csv": ["fit", { feature: "worst_perimeter", label: "diagnosis", pos_label: "malignant" }],
  "follow_up.csv": ["survival", { feature: "marker", time: "months", event: "died" }],
};
const SIDES = { ">": "above", ">=": "at_least", "<": "below", "<=": "at_most" };
const READING = ["sheet", "encoding", "header_row", "decimal", "dates"];
let preview, question, answers = [];
let remembered = {}; // the fields' values, which carry over between questions
let first = null; // the number of the message that made the result, before any cut was moved
let shown = null; // that of the one that made the result on the page
let canDrag = false; // whether the report on the page has a plot whose cut moves
let side; // of the cut in the box, on which the positives lie
let usedCut, plottedCut; // the cut that the downloads are for, and the one that the figures on the page are for
let savedRule = null; // the name of the one that was uploaded

// 1. The data

function forgetData() {
  forgetResult();
  preview = question = undefined;
  [answers, remembered] = [[], {}];
  byId("preview").hidden = byId("asking").hidden = true;
  drawAnswers();
}

async function openFile(file) {
  forgetData();
  if (await status.data.copy("data", file)) look();
}

function look(action = { action: "preview" }) {
  forgetResult();
  byId("preview").hidden = byId("asking").hidden = true;
  drawAnswers();
  status.data.ask("Reading the file", { ...action, answers }, (reply) => showData(reply.preview), (answer) => {
    answers = [...answers.filter((one) => one.argument !== answer.argument), answer];
    look();
  });
}

function showData(found) {
  preview = found;
  const columns = found.columns.slice(0, 60);
  const row = (tag, texts) => make("tr", {}, ...texts.slice(0, columns.length).map((text) => make(tag, {}, make("bdi", {}, text))));
  const separators = { ",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces" };
  const form = found.separator ? `text separated by ${separators[found.separator] ?? found.separator}` : found.form;
  const more = found.width > columns.length ? ` The first ${columns.length} are shown, and ${found.columns.length.toLocaleString("en")} can be chosen.` : "";
  const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
  const kinds = row("td", columns.map((one) => one.kind));
  kinds.className = "help";
  byId("preview").replaceChildren(
    make("p", {}, make("strong", {}, make("bdi", {}, found.name)), `: ${counted(found.rows, "row")} and ${counted(found.width, "column")}, read as ${form}.${more}`),
    make("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: "The first rows" }, make("table", {},
      make("thead", {}, row("th", columns.map((one) => one.name)), kinds),
      make("tbody", {}, ...found.first_rows.map((cells) => row("td", cells.map((cell) => (cell.length > 40 ? `${cell.slice(0, 40)}…` : cell))))),
    )),
    ...notes(found.notices),
    ...(["text", "workbook"].includes(found.form) ? [headerControl()] : []),
  );
  fill(byId("code-column"), found.columns.map((one) => [one.name, one.name]));
  byId("preview").hidden = byId("asking").hidden = false;
  choose(question);
}

function headerControl() {
  const input = make("input", { type: "number", min: 0, max: 100000, value: answers.find((one) => one.argument === "header_row")?.value ?? "" });
  input.onchange = () => {
    answers = answers.filter((one) => one.argument !== "header_row");
    if (input.value) answers.push({ words: Number(input.value) ? `The names are in row ${input.value}` : "No row has the names", argument: "header_row", value: Number(input.value) });
    look();
  };
  return make("details", {}, make("summary", {}, "Not read as it should be?"), make("label", {}, "The row that has the columns' names, or 0 if none does ", input));
}

onFile(byId("data-file"), openFile);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) openFile(event.dataTransfer.files[0]);
});
for (const example of document.querySelectorAll("[data-example]")) {
  example.onclick = () => {
    forgetData();
    const name = example.dataset.example;
    [question, remembered] = structuredClone(EXAMPLES[name]);
    look({ action: "example", name });
  };
}
connected.then((reply) => reply.has_file && look());

// 2. The question

byId("questions").append(...[...questions].map(([name, one]) => make("label", { className: "card" },
  make("input", { type: "radio", name: "question", value: name, onchange: () => choose(name) }),
  make("strong", {}, one.title), make("span", { className: "help" }, one.help),
)));

function choose(name) {
  forgetResult();
  // "Higher" means another thing in each question, and so does an answer about the positive value.
  if (name !== question) {
    delete remembered.direction;
    answers = answers.filter((one) => one.argument !== "pos_label");
  }
  question = name;
  for (const radio of byId("questions").querySelectorAll("input")) radio.checked = radio.value === name;
  byId("form").hidden = !name;
  if (name) drawFields(questions.get(name), preview, remembered, ruleControl);
  drawAnswers();
}

function ruleControl({ id, name }) {
  const input = make("input", { id, type: "file", accept: ".json" });
  const kept = make("input", { type: "hidden", name }), chosen = make("bdi");
  const remove = button("Remove", () => use(""));
  // A saved rule has its own cut, and knows its column.
  function use(fileName) {
    forgetResult();
    chosen.textContent = kept.value = fileName;
    input.hidden = byId("field-side").disabled = byId("field-cut").disabled = Boolean(fileName);
    remove.hidden = !fileName;
    if (fileName) byId("field-feature").value = byId("field-cut").value = "";
    (fileName ? remove : input).focus();
  }
  remove.hidden = true;
  onFile(input, (file) => copyRule(status.run, "rule", file, () => use(file.name)));
  return make("div", {}, input, kept, chosen, " ", remove);
}

function drawAnswers() {
  const isReading = (answer) => READING.includes(answer.argument);
  const line = (answer) => make("li", {},
    [answer.column, Array.isArray(answer.value) && answer.value.join(", "), answer.words].filter(Boolean).join(" · "),
    button("Undo", () => {
      answers = answers.filter((one) => one !== answer);
      if (isReading(answer)) return look();
      forgetResult();
      drawAnswers();
      byId("run").focus();
    }),
  );
  byId("reading").replaceChildren(...answers.filter(isReading).map(line));
  byId("answers").replaceChildren(...answers.filter((one) => !isReading(one)).map(line));
}

function addCode() {
  const text = byId("code-value").value.trim();
  if (!text) return;
  answers.push({ words: "Leave those out as missing", argument: "missing", column: byId("code-column").value, value: [text] });
  byId("code-value").value = "";
  forgetResult();
  drawAnswers();
}
byId("add-code").onclick = addCode;

// A result never stays beside settings that did not produce it.
byId("form").addEventListener("input", (event) => {
  if (event.target.name === "label") offerLabels(preview);
  if (event.target.name === "feature" && event.target.value) byId("code-column").value = event.target.value;
  if (["label", "event"].includes(event.target.name)) answers = answers.filter((one) => !["pos_label", "censored", "negative"].includes(one.argument));
  remembered = { ...remembered, ...readFields(questions.get(question)) };
  drawAnswers();
  forgetResult();
});
byId("form").onsubmit = (event) => {
  event.preventDefault();
  run();
};

function run() {
  addCode(); // one that was typed, and is still in its box
  forgetResult();
  const values = readFields(questions.get(question));
  remembered = { ...remembered, ...values };
  status.run.ask("Working", { action: "run", question, values, answers }, showResult, (answer) => {
    if (!answer.is_field) answers.push(answer);
    drawAnswers();
    if (!answer.is_field || setField(answer)) run();
  });
}

// 3. The result

function forgetResult() {
  if (shown !== null && !savedRule) status.apply.clear();
  first = shown = null;
  for (const name of ["run", "move", "figures"]) status[name].clear();
  byId("result").hidden = byId("taking").hidden = true;
  offerApplying();
}
addEventListener("cancelled", forgetResult); // with the work, the process that held the result has ended

function showResult({ result, report }, number) {
  if (report) return showReport(address(`out/${report}`, { number }));
  shown = number;
  first ??= number;
  savedRule = null;
  byId("result").hidden = false;
  byId("move").hidden = !result.cut;
  byId("move-called").textContent = result.cut?.called;
  byId("move-feature").textContent = result.cut?.feature;
  canDrag = false;
  usedCut = plottedCut = putInBox(result.cut ?? { side: "", text: "" });
  byId("private").replaceChildren(...notes(result.private));
  // The server has escaped every user's text in it.
  byId("summary").innerHTML = result.summary;
  byId("summary").hidden = false;
  byId("report").hidden = byId("get-report").hidden = true;
  byId("get-rule").href = address("out/rule.json", { number });
  const cells = result.columns.map((name, place) => `${name} in ${String.fromCharCode(65 + place)}2`).join(", ");
  byId("code").replaceChildren(
    code("Excel formula", result.excel, cells && `It takes ${cells}.`), code("SQL", result.sql),
    code("The command that gives this result", result.command), code("The Python that gives this result", result.python),
  );
  status.apply.clear();
  followCut();
  if (shown === first) byId("result-title").focus();
}

const cutInBox = () => `${side} ${byId("move-cut").value.trim()}`;

function putInBox(cut) {
  side = cut.side;
  byId("move-side").textContent = side.replace("_", " ");
  byId("move-cut").value = cut.text;
  return cutInBox();
}

// Figures and downloads are in view only while they are for the cut in the box.
function followCut() {
  const typed = cutInBox(), isUsed = typed === usedCut && typed === plottedCut;
  byId("findings").hidden = typed !== plottedCut;
  byId("taking").hidden = !isUsed;
  byId("unmove").hidden = isUsed && shown === first;
  if (!isUsed) {
    status.figures.clear();
    if (!savedRule) status.apply.clear();
    byId("move-help").textContent = "Press “Use this cut” for its full result and downloads.";
  } else if (shown === first) {
    byId("move-help").textContent = canDrag ? "Type any cut, or drag the one in the plot." : "Type any cut.";
  } else {
    byId("move-help").textContent = "All that follows is for your cut, and not for any target above. The guarantee allows for your having chosen it on these rows.";
  }
  offerApplying();
}

function code(title, text, help = "") {
  const copy = button("Copy", () => navigator.clipboard.writeText(text).then(() => { copy.textContent = "Copied"; }));
  return make("details", {}, make("summary", {}, title), make("p", { className: "help" }, help), make("pre", { tabIndex: 0 }, text), copy);
}

// A new frame each time, so that the browser's Back button does not lead to an older report.
function showReport(source) {
  const frame = make("iframe", { id: "report", title: "The report", hidden: true, src: source }), number = shown;
  byId("report").replaceWith(frame);
  Object.assign(byId("get-report"), { href: source, hidden: false });
  frame.onload = () => {
    if (number !== shown) return;
    const page = frame.contentDocument;
    page.head.append(make("style", {}, "body { margin: 0; padding: 0; max-width: none; } #controls { display: none; }"));
    frame.hidden = false;
    byId("summary").hidden = true;
    byId("summary").replaceChildren();
    new ResizeObserver(() => { frame.style.height = `${page.documentElement.offsetHeight + 20}px`; }).observe(page.body);
    if (page.querySelector(".movable")) followDragging(page);
  };
}

function followDragging(page) {
  if (byId("move").hidden) { // with no box for a dragged cut, the downloads could not follow it
    for (const picture of page.querySelectorAll(".movable")) picture.inert = picture.querySelector(".handle").hidden = true;
    return;
  }
  canDrag = true;
  followCut();
  const operator = page.getElementById("operator");
  new MutationObserver(() => {
    plottedCut = putInBox({ side: SIDES[operator.textContent], text: page.getElementById("cut").value });
    followCut();
  }).observe(operator, { childList: true });
}

byId("move-cut").oninput = () => {
  status.move.element.querySelector(".stop")?.remove();
  followCut();
};
byId("move").onsubmit = (event) => {
  event.preventDefault();
  if (!byId("taking").hidden) return; // it is in use already
  status.run.clear();
  usedCut = plottedCut = null;
  followCut();
  status.move.ask("Working", { action: "move", of: first, side, cut: byId("move-cut").value }, showResult);
};
byId("unmove").onclick = run;
byId("get-figures").onclick = () => status.figures.ask("Drawing", { action: "figures", of: shown }, ({ file }, number) => {
  make("a", { href: address(`out/${file}`, { number }), download: file }).click();
});

// A second file, called by the result on the page or else by a saved rule

function offerApplying() {
  const rule = savedRule ? `the saved rule ${savedRule}` : !byId("taking").hidden && "the rule above";
  byId("apply-help").textContent = rule ? `Each row gets its call from ${rule}.` : "Get a result above, or choose a rule that you saved before.";
  byId("second-label").hidden = !rule;
}

onFile(byId("apply-rule"), (file) => {
  const use = (name) => {
    savedRule = name;
    offerApplying();
  };
  use(null);
  return copyRule(status.apply, "saved", file, () => use(file.name), shown);
});
onFile(byId("second-file"), async (file) => (await status.apply.copy("second", file)) && apply(file.name, []));

function apply(name, given) {
  status.apply.ask("Working", { action: "apply", of: shown, saved: Boolean(savedRule), answers: given }, ({ calls }, number) => {
    const link = make("a", { className: "button", href: address(`out/${calls.name}`, { number }), download: calls.name }, "Download the calls");
    status.apply.element.replaceChildren(...notes(calls.notices), make("p", { className: "downloads" }, link, make("bdi", {}, `for ${name}`)));
    link.focus();
  }, (answer) => apply(name, [...given, answer]));
}
offerApplying();
