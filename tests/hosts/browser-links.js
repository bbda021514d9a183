// Reports where every URL of each page leads. The test sets `pages`: the bytes of each in base64.
// A document that XMLHttpRequest parses runs no script and loads nothing, as in a mail client.

const PLACES = {
  href: "a, area, link, image, use",
  "xlink:href": "a, image, use",
  src: "img, iframe, input, embed, video, script",
  background: "body, table, td",
  action: "form",
  formaction: "button",
  poster: "video",
  cite: "q",
  data: "object",
};

function parse(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const request = new XMLHttpRequest();
  request.open("GET", URL.createObjectURL(new Blob([bytes], { type: "text/html" })));
  request.responseType = "document";
  request.send();
  return new Promise((resolve) => (request.onload = () => resolve(request.response)));
}

// An anchor resolves with the base and the charset of its document.
function destination(page, value) {
  const anchor = page.createElement("a");
  anchor.setAttribute("href", value);
  return anchor.protocol === ":" || anchor.protocol === "blob:" ? null : anchor.href;
}

function survey(page, root, found) {
  for (const element of root.querySelectorAll("*")) {
    const add = (name, value) =>
      found.links.push([`${element.localName}@${name}`, value, destination(page, value)]);

    for (const { name, value } of element.attributes) {
      if (PLACES[name] && element.matches(PLACES[name])) add(name, value);
      else if (name === "alt") found.text += value;
    }
    const image = /^url\("(.*)"\)$/.exec(element.style?.backgroundImage ?? "");
    if (image) add("style", image[1].replace(/\\(["\\])/g, "$1"));
    if (element.matches("iframe[srcdoc]")) {
      const markup = element.getAttribute("srcdoc");
      survey(page, new DOMParser().parseFromString(markup, "text/html"), found);
    }
    if (element.matches("textarea, title, xmp")) found.text += element.textContent;
  }
  return found;
}

Promise.all(pages.map(parse)).then((parsed) => {
  const found = parsed.map((page) => survey(page, page, { links: [], text: "" }));
  document.body.textContent = JSON.stringify(found);
});
