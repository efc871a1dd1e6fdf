// A sortable table that shows a page of rows at a time.
"use strict";

const PAGE_ROWS = 15;
const ALPHABET = new Intl.Collator("en", { numeric: true });

// A column has a title and value(row), which sorts it; it may have show(row) and a style.
function sortableTable(columns, sortedBy) {
  const box = html("div");
  let column = columns.find(({ title }) => title === sortedBy);
  let [descending, given] = [true, []];

  function sort() {
    const values = given.map(column.value);
    const compare = typeof values[0] === "string" ? ALPHABET.compare : (a, b) => a - b;
    const order = values.map((_, i) => i).sort((a, b) => (descending ? -1 : 1) * compare(values[a], values[b]));
    box.rows = order.map((i) => given[i]);
    turnTo(0);
  }

  function heading(own) {
    const click = () => {
      descending = own === column ? !descending : Boolean(own.largestFirst);
      column = own;
      sort();
      box.querySelector("[aria-sort] button").focus();
    };
    const order = own === column && (descending ? "descending" : "ascending");
    return html("th", { class: own.style ?? false, "aria-sort": order }, html("button", { click }, own.title));
  }

  function turnTo(first) {
    const last = Math.min(first + PAGE_ROWS, given.length);
    const cells = (item) =>
      columns.map(({ style = false, value, show = value }) => html("td", { class: style }, show(item)));
    const turner = (text, to, disabled) => html("button", { disabled, click: () => turnTo(to) }, text);
    const table = html("table", {},
      html("thead", {}, html("tr", {}, columns.map(heading))),
      html("tbody", {}, box.rows.slice(first, last).map((item) => html("tr", {}, cells(item)))));
    const pager = given.length > PAGE_ROWS && html("div", { class: "bar" },
      `${whole(first + 1)}–${whole(last)} of ${whole(given.length)}`,
      html("div", { class: "buttons" },
        turner("Previous", first - PAGE_ROWS, first === 0), turner("Next", last, last === given.length)));
    const scrolled = box.querySelector(".scroll")?.scrollLeft ?? 0;
    box.replaceChildren();
    if (given.length === 0) return;
    filled(box, {}, [html("div", { class: "scroll" }, table), pager]);
    box.firstChild.scrollLeft = scrolled;
  }

  box.show = (rows) => {
    given = rows;
    sort();
    return box;
  };
  return box;
}

const textColumn = (title, key) => ({ title, value: (row) => row[key] });
const numberColumn = (title, key, format = whole) =>
  ({ title, style: "number", largestFirst: true, value: (row) => row[key], show: (row) => format(row[key]) });
