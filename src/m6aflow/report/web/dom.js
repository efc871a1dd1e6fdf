// Building the page. Text only ever enters as a text node or an attribute, never as HTML.
"use strict";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const note = (...children) => html("p", { class: "note" }, children);
const dot = (colour) => html("span", { class: `dot ${colour}` });
const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, text);
const legend = (entries) =>
  html("div", { class: "legend" }, entries.map(([colour, text]) => html("span", {}, dot(colour), text)));
const tierLegend = (tiers) =>
  legend(tiers.map((tier) => [tier, tier === "none" ? "below low confidence" : `${tier} confidence`]).reverse());

// A box whose picture is drawn for its width, again whenever that changes, so that text keeps its size.
function picture(draw, attributes = {}) {
  const box = html("div", attributes);
  let width = 0;
  box.redraw = () => {
    width = box.clientWidth || width;
    if (width) box.replaceChildren(draw(width));
  };
  new ResizeObserver(() => box.clientWidth !== width && requestAnimationFrame(box.redraw)).observe(box);
  return box;
}

const NUMBERS = new Intl.NumberFormat("en-US");
const whole = (number) => NUMBERS.format(number);
const rounded = (number) => String(Number(number.toPrecision(3)));
const several = (count, thing) => `${whole(count)} ${thing}${count === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);
const asRna = (bases) => bases.replaceAll("T", "U");
const linkTo = (query) => `#${new URLSearchParams(query)}`;

// Round values from 0 to `top` or just past it.
function ticksTo(top, about = 4) {
  const rough = (top || 1) / about;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  return Array.from({ length: Math.ceil((top || 1) / step - 1e-9) + 1 }, (_, i) => i * step);
}
