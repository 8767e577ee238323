// The fields of a question. Each list of columns offers only those that can serve.
const isMeasured = (column) => ["numbers", "times", "durations"].includes(column.kind) && !column.is_identifier;
const SERVES = {
  measurement: (column) => isMeasured(column) && column.distinct > 2,
  measurements: (column) => isMeasured(column) && column.distinct > 2,
  columns: (column) => column.distinct > 1 && !column.is_identifier,
  outcome: (column) => column.labels.length > 1,
  group: (column) => column.distinct > 1 && (column.distinct <= 1000 || column.kind === "numbers"),
  cluster: (column, rows) => column.distinct > 2 && (column.is_identifier || column.distinct < 0.9 * rows),
};

function fill(select, pairs, chosen) {
  select.replaceChildren(...pairs.map(([value, words]) => new Option(words, value)));
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

function control(field, preview, value, ruleControl) {
  const shared = { name: field.name, id: `field-${field.name}`, required: field.needed };
  if (field.kind === "rule") return ruleControl(shared);
  if (["percent", "value", "text"].includes(field.kind)) {
    return make("input", { ...shared, value: value ?? "", inputMode: field.kind === "percent" ? "decimal" : "text" });
  }
  const select = make("select", shared);
  if (field.kind === "choice") fill(select, field.choices, value ?? field.default);
  if (!SERVES[field.kind]) return select;
  const names = preview.columns.filter((column) => SERVES[field.kind](column, preview.rows)).map((column) => column.name);
  if (["measurements", "columns"].includes(field.kind)) {
    const box = (name) => make("input", { type: "checkbox", name: field.name, value: name, checked: Boolean(value?.includes(name)) });
    return make("div", { className: "ticks", id: shared.id }, ...names.map((name) => make("label", {}, box(name), make("bdi", {}, name))));
  }
  const first = !names.length ? "No column can serve" : field.needed ? "Choose…" : "None";
  fill(select, [["", first], ...names.map((name) => [name, name])], value ?? (field.needed && names.length === 1 ? names[0] : ""));
  return select;
}

function drawFields(question, preview, values, ruleControl) {
  for (const [id, folded] of [["common", false], ["folded", true]]) {
    byId(id).replaceChildren(...question.fields.filter((field) => field.folded === folded).map((field) => {
      const input = control(field, preview, values[field.name], ruleControl);
      const help = make("span", { className: "help", id: `help-${field.name}` }, field.help);
      if (input.className === "ticks") return make("fieldset", {}, make("legend", {}, field.label), input, help);
      input.setAttribute("aria-describedby", help.id);
      return make("div", {}, make("label", { htmlFor: `field-${field.name}` }, field.label), input, help);
    }));
  }
  offerLabels(preview, values.pos_label);
  // An option that was carried over from another question must not work unseen.
  byId("more").open = question.fields.some((field) => field.folded && readFields(question)[field.name]?.length);
}

// The positive value is chosen for the user only where it is plain, as with 0 and 1.
function offerLabels(preview, chosen) {
  const select = byId("field-pos_label");
  if (!select) return;
  const column = preview.columns.find((one) => one.name === byId("field-label").value);
  const labels = column?.labels ?? [];
  fill(select, [["", "Choose…"], ...labels.map((one) => [one, one])], labels.includes(chosen) ? chosen : column?.positive);
}

function readFields(question) {
  const data = new FormData(byId("form"));
  const isList = (field) => ["measurements", "columns"].includes(field.kind);
  return Object.fromEntries(question.fields.map((field) => [field.name, isList(field) ? data.getAll(field.name) : data.get(field.name)]));
}

// Put an answer into the field that it is about, where the user can see it and change it.
function setField({ argument, value }) {
  const input = byId(argument === "by" ? "field-edges" : `field-${argument}`);
  input.closest("details")?.setAttribute("open", "");
  if (value === null) return Boolean((input.querySelector("input") ?? input).focus());
  const text = argument === "by" ? value.join("; ") : value === true ? "yes" : String(value);
  if (input.options && ![...input.options].some((one) => one.value === text)) input.append(new Option(text, text));
  input.value = text;
  return true;
}
