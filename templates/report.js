// Copying, saving and the slider. No statistic is worked out here.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function button(text, parent, act) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  made.addEventListener("click", act);
  return parent.appendChild(made);
}

// What a word processor should get: emphasis and subscripts, but no links or controls.
function cleaned(nodes) {
  const holder = document.createElement("div");
  holder.append(nodes);
  all("button.copy, [hidden], form, nav, script", holder).forEach((each) => each.remove());
  all("a, span, bdi, small, button, blockquote", holder).forEach((each) => each.replaceWith(...each.childNodes));
  for (const each of all("*:not(svg, svg *)", holder)) {
    const width = each.style.width;
    each.getAttributeNames().forEach((name) => each.removeAttribute(name));
    if (each.matches("th")) each.setAttribute("style", `width:${width};text-align:left`);
    // Pasted into Excel, a cell stays text.
    if (each.matches("td")) each.setAttribute("style", 'vertical-align:top;mso-number-format:"\\@"');
    if (each.matches("table")) {
      each.setAttribute("border", "1");
      each.setAttribute("style", "width:100%;table-layout:fixed;border-collapse:collapse;font-size:9pt");
    }
  }
  return holder;
}

function asText(holder) {
  const flat = (node) => node.textContent.replace(/\s+/g, " ").trim();
  if (!holder.querySelector("table")) return all("p", holder).map(flat).join("\n\n");
  const cell = (node) => (all("p", node).map(flat).join(" ") || flat(node)).replace(/^[=+\-@"]/, "'$&");
  return all("tr", holder).map((row) => [...row.cells].map(cell).join("\t")).join("\n");
}

let copying = null;
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!copying && selection.isCollapsed) return;
  const holder = cleaned(copying ? copying.cloneNode(true) : selection.getRangeAt(0).cloneContents());
  if (!copying && holder.querySelector(":scope > :is(tr, td, thead, tbody)")) return;
  event.clipboardData.setData("text/html", `<meta charset="utf-8">${holder.innerHTML}`);
  event.clipboardData.setData("text/plain", copying ? asText(holder) : selection.toString());
  event.preventDefault();
});

for (const copy of all("button.copy")) {
  const label = copy.textContent;
  copy.hidden = false;
  copy.setAttribute("aria-live", "polite");
  copy.addEventListener("click", () => {
    copying = copy.previousElementSibling;
    copy.textContent = document.execCommand("copy") ? "Copied" : "The browser wouldn’t copy it";
    copying = null;
    setTimeout(() => (copy.textContent = label), 2000);
  });
}

for (const source of all("button.source")) {
  source.addEventListener("click", () => {
    const line = source.nextElementSibling;
    line.hidden = !line.hidden;
    source.setAttribute("aria-expanded", !line.hidden);
  });
}

const carried = (script) => {
  if (!script.dataset.file.endsWith(".json")) return JSON.parse(script.textContent);
  // The page escapes each less-than sign. The saved file has its own bytes back.
  return script.textContent.replace(/\\(\\|u003c)/g, (escape, what) => (what === "u003c" ? "<" : escape));
};
for (const offer of all(".downloads")) {
  for (const script of all("script[data-file]")) {
    offer.hidden = false;
    button(script.dataset.file, offer, () => {
      const href = URL.createObjectURL(new Blob([carried(script)], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: script.dataset.file }).click();
    });
  }
}

let origin = null;
const back = button("Back to where you were", document.body, () => {
  origin.scrollIntoView({ block: "center" });
  origin.focus();
  back.hidden = true;
});
Object.assign(back, { className: "back", hidden: true });
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || link.closest("#log, nav") || !document.getElementById(link.hash.slice(1))?.closest("#log")) return;
  [origin, back.hidden] = [link, false];
});

function lookUp({ size, log_bf }, wanted) {
  const after = Math.max(1, size.findIndex((each) => each >= wanted));
  const along = Math.log(wanted / size[after - 1]) / Math.log(size[after] / size[after - 1]) || 0;
  return log_bf[after - 1] + along * (log_bf[after] - log_bf[after - 1]);
}

function written(log) {
  const power = Math.floor(log / Math.LN10);
  if (power > -4 && power < 5) return String(Number(Math.exp(log).toPrecision(3)));
  const [mantissa, carry] = Math.exp(log - power * Math.LN10).toExponential(1).split("e");
  const raised = String(power + Number(carry)).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
  return `${mantissa} × 10${raised}`;
}

const inRegion = ({ region }, size) => size >= region.low && size <= (region.high ?? Infinity);

function verdictAt(test, size, log) {
  // The region is exact, and the curve is only drawn through points.
  if (inRegion(test, size)) return test.verdict;
  if (log < Math.log(test.threshold.below)) return "h0";
  return log > Math.log(test.threshold.above) ? "h1" : "inconclusive";
}

// Returns a size, or why the text isn't one.
function readSize(typed) {
  // A limit may be pasted as it is printed: 2.71 × 10⁵.
  const text = typed.normalize("NFKC").replace(/\s/g, "").replace(/−/g, "-").replace(/[×x*]10\^?/, "e");
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return `That could be ${text.replace(",", ".")} or ${text.replace(",", "")}. Type one of those.`;
  const size = text ? Number(text.replace(",", ".")) : NaN;
  if (Number.isNaN(size)) return "Type a number, without its unit.";
  if (size <= 0) return "A size of H1 is above zero, whichever way the effect goes.";
  return size;
}

const short = (size) => Number(size.toPrecision(3));
let results = null;
for (const form of all("form.slider")) {
  results ??= JSON.parse(document.querySelector('[data-file="results.json"]').textContent);
  const test = results.tests[form.dataset.test];
  const [box, slider, output] = form.elements;
  const [least, most] = [test.curves.size[0], test.curves.size.at(-1)];
  const answer = (size) => {
    if (size >= least && size <= most) {
      const log = lookUp(test.curves, size);
      return `B ≈ ${written(log)}: ${form.dataset[verdictAt(test, size, log)]}`;
    }
    if (inRegion(test, size)) return `Within the robustness region: ${form.dataset[test.verdict]}`;
    return `B was computed only from ${short(least * 1.01)} to ${short(most * 0.99)}.`;
  };
  const show = (size) => {
    if (typeof size === "string") return void (output.value = size);
    slider.value = Math.log(size);
    output.value = answer(size);
  };
  [slider.min, slider.max] = [Math.log(least * 1.01), Math.log(most * 0.99)];
  slider.addEventListener("input", () => show(Number((box.value = short(Math.exp(slider.value))))));
  box.addEventListener("input", () => show(readSize(box.value)));
  form.addEventListener("submit", (event) => event.preventDefault());
  box.value = short(test.curves.registered_size);
  show(test.curves.registered_size);
  form.hidden = false;
}
