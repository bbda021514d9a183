/*
 * The search page. Each data file calls addRows() with one string, which has a line for each
 * message, newest first. Text from messages only ever becomes text nodes.
 */
"use strict";
{
  const [NAME, DATE, SUBJECT, SENDER, ADDRESS, RECIPIENTS, HOSTS, SENT_TO] = Array(8).keys();
  const PREFIXES = new Map([
    ["subject", [SUBJECT]], ["from", [SENDER, ADDRESS]], ["to", [RECIPIENTS]], ["host", [HOSTS]],
  ]);
  const ROWS_AT_ONCE = 200;

  const input = document.querySelector("input");
  const status = document.querySelector("[role=status]");
  const table = document.querySelector("table");
  const more = document.querySelector("button");
  const files = input.dataset.files.split(" ").filter(Boolean);
  const loaded = [];
  let waiting = files.length;
  let found = [];

  const fold = text => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const withoutOverrides = text => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "");

  /* A test for each word or "quoted phrase" of the query. */
  function parse(query) {
    return Array.from(fold(query).matchAll(/(?:(subject|from|to|host):)?(?:"([^"]*)"?|(\S+))/g),
      ([, prefix, phrase, word]) => {
        const wanted = phrase ?? word;
        const columns = PREFIXES.get(prefix);
        return line => line.includes(wanted, line.indexOf("\t", line.indexOf("\t") + 1)) &&
          (!columns || columns.some(column => line.split("\t")[column].includes(wanted)));
      });
  }

  function isolated(text) {
    const element = document.createElement("bdi");
    element.textContent = withoutOverrides(text);
    return element;
  }

  function addRow(line) {
    const columns = line.split("\t");
    const row = table.tBodies[0].insertRow();
    row.insertCell().textContent =
      columns[DATE].replace(/(....)(..)(..)(..)(..)../, "$1-$2-$3 $4:$5") || "no date";

    const person = row.insertCell();
    person.title = withoutOverrides(columns[ADDRESS]);
    person.append(columns[SENT_TO] ? "To: " : "",
      isolated(columns[SENT_TO] || columns[SENDER] || "(no sender)"));

    const link = row.insertCell().appendChild(document.createElement("a"));
    link.href = `messages/${columns[NAME].slice(0, 2)}/${columns[NAME].slice(2)}.html`;
    link.append(isolated(columns[SUBJECT] || "(no subject)"));
  }

  function showMore() {
    const shown = table.tBodies[0].rows.length;
    found.slice(shown, shown + ROWS_AT_ONCE).forEach(addRow);
    more.hidden = found.length <= shown + ROWS_AT_ONCE;
  }

  function describe(isAsked) {
    if (waiting > 0)
      return "Loading\u2026";

    const outcome = isAsked ? `${found.length || "No"} message${found.length === 1 ? "" : "s"} found.`
      : "Every word must match. Narrow one with subject:, from:, to: or host:, as in from:ann.";
    return loaded.length === files.length ? outcome
      : `${outcome} Part of the index could not be loaded; reload this page.`;
  }

  function search() {
    const tests = parse(input.value);
    found = [];
    for (const {lines, folded} of tests.length > 0 && waiting === 0 ? loaded : [])
      folded.forEach((line, index) => tests.every(test => test(line)) && found.push(lines[index]));
    table.tBodies[0].replaceChildren();
    table.hidden = found.length === 0;
    status.textContent = describe(tests.length > 0);
    showMore();
  }

  /* The query is kept in the address, for the Back button and for bookmarks. */
  function readAddress() {
    input.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? input.value;
    search();
  }

  window.addRows = text => loaded.push({
    lines: text.split("\n"), folded: fold(text).split("\n").slice(0, -1),
  });
  for (const file of files) {
    const script = document.createElement("script");
    script.async = false;
    script.src = file;
    script.onload = script.onerror = () => --waiting === 0 && search();
    document.head.append(script);
  }
  input.addEventListener("input", () => {
    search();
    history.replaceState(null, "", `#${new URLSearchParams({q: input.value})}`);
  });
  more.addEventListener("click", showMore);
  addEventListener("hashchange", readAddress);
  readAddress();
}
