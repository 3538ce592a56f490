// Reads B off the curve that prereg computed. No statistic is worked out here.
"use strict";
const results = JSON.parse(document.querySelector('[data-file="results.json"]').textContent);
const disagreeing = Object.values(results.quantities).some((each) => each.heterogeneity?.disagree);

function lookUp({ size, log_bf }, wanted) {
  const after = Math.max(1, size.findIndex((each) => each >= wanted));
  const along = Math.log(wanted / size[after - 1]) / Math.log(size[after] / size[after - 1]) || 0;
  return log_bf[after - 1] + along * (log_bf[after] - log_bf[after - 1]);
}

function written(log) {
  const power = Math.floor(log / Math.LN10);
  if (power > -4 && power < 5) return String(Number(Math.exp(log).toPrecision(3)));
  return `${Math.exp(log - power * Math.LN10).toFixed(1)} × 10^${power}`;
}

function verdict(test, log) {
  if (log < Math.log(test.threshold.below)) {
    const barred = test.bands.every((band) => band.verdict !== "h0") && disagreeing;
    return barred ? "unresolved, since the combined estimates disagree" : "evidence for H0";
  }
  if (log <= Math.log(test.threshold.above)) return "inconclusive";
  const estimate = results.quantities[test.effect].estimate;
  const wrong = { positive: estimate < 0, negative: estimate > 0 }[test.predict];
  return wrong ? "unresolved, since the estimate has the wrong sign" : "evidence for H1";
}

for (const form of document.querySelectorAll("form.slider")) {
  const test = results.tests[form.dataset.test];
  const [box, slider, output] = form.elements;
  const [least, most] = [test.curves.size[0], test.curves.size.at(-1)];
  const short = (size) => Number(size.toPrecision(3));
  const show = (size) => {
    if (!(size >= least && size <= most)) {
      output.value = `Type a number from ${short(least * 1.01)} to ${short(most * 0.99)}.`;
      return;
    }
    const log = lookUp(test.curves, size);
    slider.value = Math.log(size);
    output.value = `B ≈ ${written(log)}: ${verdict(test, log)}`;
  };
  [slider.min, slider.max] = [Math.log(least * 1.01), Math.log(most * 0.99)];
  slider.addEventListener("input", () => show(Number((box.value = short(Math.exp(slider.value))))));
  box.addEventListener("input", () => show(Number(box.value)));
  form.addEventListener("submit", (event) => event.preventDefault());
  box.value = short(test.curves.registered_size);
  show(test.curves.registered_size);
  form.hidden = false;
}
