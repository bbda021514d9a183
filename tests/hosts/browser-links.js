// Reports where every URL of each page leads.
// A document that XMLHttpRequest parses runs no script and loads nothing, as in a mail client.

const SVG_PLACES = { href: "a, image, use", "xlink:href": "a, image, use" };
const HTML_PLACES = {
  href: "a, area, link",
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

function unescapeCss(text) {
  return text.replace(/\\(?:([0-9a-f]+) |(.))/g, (_, code, letter) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : letter,
  );
}

function survey(page, root, found) {
  for (const element of root.querySelectorAll("*")) {
    const add = (name, value) =>
      found.links.push([`${element.localName}@${name}`, value, destination(page, value)]);
    const isHtml = element instanceof HTMLElement;
    const places = isHtml ? HTML_PLACES : element instanceof SVGElement ? SVG_PLACES : {};

    for (const { name, value } of element.attributes) {
      if (places[name] && element.matches(places[name])) add(name, value);
      else if (name === "alt") found.text += value;
    }
    const image = /^url\("(.*)"\)$/.exec(element.style?.backgroundImage ?? "");
    if (image) add("style", unescapeCss(image[1]));
    if (isHtml && element.matches("iframe[srcdoc]")) {
      const markup = element.getAttribute("srcdoc");
      survey(page, new DOMParser().parseFromString(markup, "text/html"), found);
    }
    if (isHtml && element.matches("textarea, title, xmp")) found.text += element.textContent;
  }
  return found;
}

// Each page is given as its bytes in base64.
async function surveyAll(pages) {
  const found = [];
  for (const bytes of pages) {
    const page = await parse(bytes);
    found.push(survey(page, page, { links: [], text: "" }));
  }
  return found;
}
