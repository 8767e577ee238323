// Moves the cut among the stops that Python counted. No figure is computed here.
{
  const data = JSON.parse(document.getElementById("stops").textContent);
  const stops = data.stops;
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const input = byId("cut"), hint = byId("hint"), smallPrint = byId("small-print");
  const usualHint = hint.textContent, ownPrint = smallPrint.textContent;
  const cells = all("#tables td"), handles = all(".handle");
  let current;

  function show(place, message = usualHint) {
    current = Math.max(0, Math.min(place, stops.length - 1));
    const stop = stops[current], moved = current !== data.chosen;
    cells.forEach((cell, index) => { cell.textContent = stop.cells[index]; });
    handles.forEach((handle, index) => {
      handle.style.left = stop.across[index] + "%";
      handle.classList.toggle("at-home", !moved);
      handle.setAttribute("aria-valuenow", current);
      handle.setAttribute("aria-valuetext", stop.cut);
    });
    all(".mark").forEach((mark, index) => {
      const point = stop.roc[index];
      mark.hidden = !moved || !point;
      if (point) Object.assign(mark.style, { left: point[0] + "%", top: point[1] + "%" });
    });
    all(".moved").forEach((note) => { note.hidden = !moved; });
    byId("moved-rule").textContent = stop.rule;
    byId("reset").disabled = !moved;
    smallPrint.textContent = moved ? data.print : ownPrint;
    byId("operator").textContent = stop.operator;
    input.value = stop.cut;
    hint.textContent = message;
  }

  function nearest(distance) {
    const distances = stops.map(distance);
    return distances.indexOf(Math.min(...distances));
  }

  // A number, or nanoseconds for a time or a duration. A time with no zone is read by the clock, as if in UTC.
  function typedValue(text) {
    if (data.kind === "numbers") return text ? Number(text.replace("\u2212", "-")) : NaN;
    if (data.kind === "durations") {
      const [, amount, unit] = text.match(/^(-?[\d.]+) ?([a-z]+)$/) || [];
      return amount * data.units[unit];
    }
    const time = text.replace(" ", "T");
    return /^\d{4}-/.test(time) ? Date.parse(/T[\d:.]+$/.test(time) ? time + "Z" : time) * 1e6 : NaN;
  }

  function goToTyped() {
    const text = input.value.trim(), value = typedValue(text);
    if (text === stops[current].cut) return show(current);
    // A time that was typed with no zone is in the page's, so it is compared with what that zone's clocks show.
    const byClock = data.zoned && !/[T ].*(Z|[+-]\d\d(:?\d\d)?)$/.test(text);
    const values = stops.map((stop) => (byClock ? typedValue(stop.cut.replace(/(Z|[+-][\d:]+)$/, "")) : stop.value));
    const exact = stops.findIndex((stop, place) => stop.cut === text || values[place] === value);
    if (exact >= 0) return show(exact);
    if (!Number.isFinite(value)) return show(current, `Type a cut such as ${stops[data.chosen].cut}.`);
    // Midway between two stops, as 5 is between 4.5 and 5.5, take the one that puts a reading of 5 on the same side.
    const distances = values.map((one) => Math.abs(one - value)), least = Math.min(...distances);
    const place = [">=", "<"].includes(stops[current].operator) ? distances.indexOf(least) : distances.lastIndexOf(least);
    show(place, `This page has no figures for ${text}. These are for ${stops[place].cut}, the nearest cut that was counted.`);
  }

  function stepOn(element, steps) {
    element.addEventListener("keydown", (event) => {
      if (!(event.key in steps)) return;
      event.preventDefault();
      show(current + steps[event.key]);
    });
  }

  const upAndDown = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };
  handles.forEach((handle, index) => {
    const picture = handle.parentElement;
    const follow = (event) => {
      const box = picture.getBoundingClientRect(), across = (100 * (event.clientX - box.left)) / box.width;
      show(nearest((stop) => Math.abs(stop.across[index] - across)));
    };
    // A finger that lands on the picture may only be scrolling the page, so it must move sideways or tap.
    let start;
    picture.addEventListener("pointerdown", (event) => {
      start = { x: event.clientX, y: event.clientY, place: current, dragging: false };
      picture.setPointerCapture(event.pointerId);
    });
    picture.addEventListener("pointermove", (event) => {
      if (!picture.hasPointerCapture(event.pointerId)) return;
      const slack = event.pointerType === "touch" ? Math.max(8, Math.abs(event.clientY - start.y)) : 0;
      start.dragging ||= Math.abs(event.clientX - start.x) > slack;
      if (start.dragging) follow(event);
    });
    picture.addEventListener("pointercancel", () => show(start.place));
    picture.addEventListener("click", (event) => {
      if (!handle.contains(document.elementFromPoint(event.clientX, event.clientY))) follow(event);
      handle.focus({ preventScroll: true });
    });
    stepOn(handle, { ...upAndDown, ArrowRight: 1, ArrowLeft: -1, Home: -stops.length, End: stops.length });
    picture.classList.add("movable");
    handle.hidden = false;
  });
  stepOn(input, upAndDown);
  input.size = Math.max(8, ...stops.map((stop) => stop.cut.length));
  input.addEventListener("blur", () => input.value !== stops[current].cut && goToTyped());
  byId("controls").addEventListener("submit", (event) => { event.preventDefault(); goToTyped(); });
  byId("reset").addEventListener("click", () => show(data.chosen));
  byId("controls").hidden = false;
  show(data.chosen);
}
