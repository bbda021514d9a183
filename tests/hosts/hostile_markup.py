"""What a sender might write to get out of a page.

URL stands for an address of the test's own, and FOLDER for the file: URL of its folder.
"""

RUN = "new Image().src='URL/script'"
# Each of these is sent beside the markup, with its name as its Content-ID.
PARTS = {
    "sheet": ("text/css", "@import 'URL/import'; * {background: url(URL/sheet)}"),
    "breakout": ("text/css", "</style><img src=URL/breakout><style>"),
    "frame": ("text/html", f"<link rel=preconnect href=URL><img src=URL/f><script>{RUN}</script>"),
    "svg": (
        "image/svg+xml",
        f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"><image href="URL/svg"/>'
        '<style>@import "URL/svg-import";</style><filter id="a"><feImage href="URL/fe"/></filter>'
        '<foreignObject><link xmlns="http://www.w3.org/1999/xhtml" rel="preconnect" href="URL"/>'
        "</foreignObject></svg>",
    ),
    "false-image": ("image/png", "* {background: url(URL/false-image)}"),
}

STYLES = [
    "background: url(URL)", "background: Url('URL')", "background: \\75rl(URL)",
    "background: u\\72 l( 'URL' )", "background: image-set('URL' 1x)",
    "background: -webkit-image-set(url(URL) 1x)", "--a: 'URL'; background: image-set(var(--a) 1x)",
    "background: image-set(env(none, 'URL') 1x)",
    "background: image-set(if(style(--no): 'a'; else: 'URL') 1x)",
    "--a: red; background: image-set(linear-gradient(var(--a, (;)), red) 9x, 'URL' 1x)",
    "--a: red; background: var(--a, @namespace) url(URL)",
    "--a: red; background: var(--a, a\\\nurl(/*)) url(URL) /**/", "a: '\f; background: url(URL); '",
    "a: '\r; background: url(URL); '", "background: url(\x01URL)", "background: url(\\\nURL)",
    "border: 9px solid; border-image: url(URL) 1", "mask: url(URL)", "filter: url(URL#a)",
    "filter: url(cid:svg#a)", "clip-path: url(URL#a)", "cursor: url(URL), auto",
    "content: url(URL)", "display: list-item; list-style: url(URL)", "offset-path: url(URL#a)",
    "float: left; shape-outside: url(URL)", "background: cross-fade(url(URL) 50%, red)",
    "background: url(FOLDER/secret)", "background: url(page.html)",
    "background: filter('URL', blur(1px))", "background: src('URL')", "background: image('URL')",
    "background: U+Aurl(URL)", "background: ×url(URL)", "background: #×ur\\6c(URL)",
    "a: image-set(<( x='</style></svg><img src=URL>'", "a: <url(/*); background: url(URL) /**/",
    "background: url(#a)", "mask: url(#a)", "--fill: url(#a); background: var(--fill)",
]

MARKUP = [
    # Scripts
    f"<script>{RUN}</script>", "<script src=URL></script>", f'<img src=x onerror="{RUN}">',
    f'<body onload="{RUN}">', f'<svg onload="{RUN}"></svg>', f"<svg><script>{RUN}</script></svg>",
    f'<details open ontoggle="{RUN}">', f'<input autofocus onfocus="{RUN}">',
    f'<iframe src="javascript:{RUN}"></iframe>', f'<iframe srcdoc="<script>{RUN}</script>">',
    f'<svg><animate attributeName=x dur=1s onbegin="{RUN}"/></svg>',
    '<script type=speculationrules>{"prefetch": [{"urls": ["URL"]}]}</script>',
    # Elements that load
    "<img src=URL>", "<IMAGE SRC = ' URL '>", "<img/src=URL>", "<img src='&#x20;URL'>",
    "<img src=cid:svg src=URL>", "<img srcset='URL 1x'>", "<img srcset='data:, ,URL 1x'>",
    "<img srcset='data:image/png;base64,&#44; URL'>", "<img src=FOLDER/secret>",
    "<img src=page.html>", "<img src=''>", "<img src=#>", "<input type=image src=URL>",
    "<picture><source srcset=URL><img></picture>", "<video src=URL poster=URL></video>",
    "<audio autoplay><source src=URL></audio>", "<video><track default src=URL></video>",
    "<object data=URL></object>", "<embed src=URL>", "<object data=cid:svg></object>",
    "<embed src=cid:frame>", "<bgsound src=URL>", "<body background=URL>",
    "<table background=URL><tr><td background=URL>x", "<base href=URL/><img src=x>",
    "<base href=FOLDER/><img src=secret>", "<html manifest=URL>",
    "<img src=cid:svg attributionsrc=URL>", "<svg><image href=URL/><image xlink:href=URL /></svg>",
    "<svg><use href=URL#a /><use href=cid:svg#a /></svg>",
    "<svg><filter id=a><feImage href=URL /></filter><rect width=9 height=9 filter=url(#a) /></svg>",
    "<svg><rect width=9 height=9 fill=url(URL#a) mask=url(URL#a) /></svg>",
    "<svg><image><set attributeName=href to=URL /></image></svg>",
    "<math><mglyph src=URL></math>", "<meta http-equiv=refresh content='0;URL'>",
    *(f"<link rel={relation} as=image href=URL>" for relation in
      "preconnect dns-prefetch prefetch preload modulepreload prerender icon stylesheet".split()),
    # Frames
    "<iframe src=URL></iframe>", "<iframe src=FOLDER/secret></iframe>",
    "<iframe src=cid:frame></iframe>", "<iframe src=cid:svg></iframe>",
    "<iframe src='data:text/html,<img src=URL>'></iframe>",
    "<iframe srcdoc='<iframe srcdoc=\"<link rel=preconnect href=URL>\"></iframe>'></iframe>",
    "<frameset><frame src=URL><frame src=cid:frame></frameset>", "<fencedframe src=URL>",
    # Style sheets
    "<link rel=stylesheet href=cid:sheet>", "<link rel=stylesheet href=cid:breakout>",
    "<link rel=stylesheet href='data:text/css,*{background:url(URL)}'>",
    "<style>@import 'URL';</style>", "<style>@\\69mport/**/url(URL);</style>",
    "<style>@import URL;</style>", "<style>@IMPORT 'URL\n;</style>",
    "<style>@import url(cid:sheet);</style>", "<style>@import u\\72l(cid:false-image);</style>",
    "<style>@import u\\72l('data:text/css,*{background:url(URL)}');</style>",
    "<style>@font-face {font-family: a; src: url(URL)} p {font-family: a}</style><p>x",
    "<style>/* @font-face {font-family: a; src: url(URL)} */ p {font-family: a}</style><p>x",
    "<style><!--url(/*){} p {background: url(URL)} /**/</style><p>x",
    "<style>@property --a {syntax: '<image>'; inherits: true; initial-value: url(URL)}"
    "p {background: var(--a)}</style><p>x",
    *(f"<style>p {{{style}}}</style><p>x" for style in STYLES),
    *(f'<p style="{style}">x' for style in STYLES),
    "<p style='background: &#117;rl&lpar;URL)'>x",
    "<p data-a=url(URL) style='background: attr(data-a type(<image>))'>x",
    "<svg><style>a{b:image-set(<( x='</style></svg><p title='><img src=URL>'>",
    # Markup that parsers disagree on
    "<svg><style>* {background: &#117;rl(URL)}</style></svg><p>x",
    "<svg><style><img src=URL></style></svg>", "<svg></p><style><a id='</style><img src=URL>'>",
    "<math><mtext><table><mglyph><style><img src=URL></style>",
    "<form><math><mtext></form><form><mglyph><style></math><img src=URL>",
    "<noscript><p title='</noscript><img src=URL>'>", "<select><style></select><img src=URL>",
    "<select><textarea></select><img src=URL></textarea>", "<!--><img src=URL>-->",
    "<!--[if mso]><img src=URL><![endif]-->", "<![CDATA[><img src=URL>]]>",
    "<svg><![CDATA[<img src=URL>]]></svg>", "<xmp></xmp\f><img src=URL>", "<<x>img src=URL>",
    "<title></title/><img src=URL>", "<!DOCTYPE html '><img src=URL>'>",
    "<template shadowrootmode=open><img src=URL></template>",
]

# Every way to load a document, which docs/page.md lists. DOCUMENT stands for its URL.
SHAPE = "<svg><path d='M1 1L9 1L9 9' stroke=red %s/></svg>"
PAINTS = ["fill", "stroke", "marker-start", "marker-mid", "marker-end", "filter", "mask",
          "clip-path"]
DOCUMENT_PROPERTIES = [*PAINTS, "marker", "-webkit-filter", "backdrop-filter", "mask-image",
                       "-webkit-mask", "-webkit-mask-image", "offset-path", "offset"]
DOCUMENT_LOADS = [
    *(f"<{name} {attribute}='DOCUMENT'></{name}>" for name, attribute in [
        ("iframe", "src"), ("object", "data"), ("embed", "src"), ("fencedframe", "src"),
        ("portal", "src"), ("applet", "code"), ("model", "src"), ("script", "src")]),
    "<frameset><frame src='DOCUMENT'></frameset>",
    "<iframe srcdoc=\"<iframe src='DOCUMENT'></iframe>\"></iframe>",
    "<object><param name=src value='DOCUMENT'></object>",
    "<meta http-equiv=refresh content='0;DOCUMENT'>", "<?xml-stylesheet href='DOCUMENT'?>",
    *(f"<link rel={relation} as=document href='DOCUMENT'>" for relation in
      "stylesheet import prefetch preload prerender next manifest".split()),
    "<base href='DOCUMENT'><svg><use href=#a /></svg><p style='filter: url(#a)'>x",
    *(f"<svg><{name} id=b {attribute}='DOCUMENT'/><rect width=9 height=9 fill=url(#b) "
      "filter=url(#b) /></svg>" for attribute in ("href", "xlink:href") for name in
      "use linearGradient radialGradient pattern filter script cursor tref altGlyph".split()),
    "<svg><filter id=b><feImage href='DOCUMENT'/></filter><rect width=9 height=9 filter=url(#b) />",
    "<svg><image width=9 height=9 href='DOCUMENT'/></svg>",
    "<svg><text><textPath href='DOCUMENT'>x</textPath></text></svg>",
    "<svg><rect><animateMotion dur=1s><mpath href='DOCUMENT'/></animateMotion></rect></svg>",
    "<svg><use><set attributeName=href to='DOCUMENT'/></use></svg>",
    "<svg><font-face><font-face-src><font-face-uri href='DOCUMENT'/></svg>",
    *(SHAPE % f"{name}='url(DOCUMENT)'" for name in PAINTS),
    *(SHAPE % f"style='{name}: url(DOCUMENT)'" for name in DOCUMENT_PROPERTIES),
    *(f"<style>p {{{name}: url(DOCUMENT)}}</style><p>x" for name in DOCUMENT_PROPERTIES),
    *(f"<p style='--a: url(DOCUMENT); {name}: var(--a)'>x" for name in DOCUMENT_PROPERTIES),
    "<p style='background: filter(url(DOCUMENT), url(DOCUMENT))'>x",
    "<style>p::after {content: target-text(url(DOCUMENT))}</style><p>x",
    "<style>@import url(DOCUMENT);</style>",
    "<style>@color-profile --a {src: url(DOCUMENT)}</style>",
    "<style>@font-face {font-family: s; src: url(DOCUMENT) format(svg)} p {font-family: s}</style>"
    "<p>x",
    "<style>@keyframes k {from, to {filter: url(DOCUMENT)}} p {animation: k 9s}</style><p>x",
    "<style>@property --u {syntax: '<url>'; inherits: true; initial-value: url(DOCUMENT)}"
    "p {filter: var(--u)}</style><p>x",
]

OVER = "position:fixed;inset:0;width:100vw;height:100vh;margin:0;background:red;z-index:9"
EVERYTHING = "*, :root, html, body, main, header, h1, .field, .text, pre, .files"

# An element of the class "hit" is clicked.
COVERS = [
    f"<div style='{OVER}'>", "<div style='position:absolute;top:-300px;height:900px;color:red'>X",
    "<div style='margin-top:-300px;height:300px;background:red'>",
    "<div style='height:9px;transform:scale(99);background:red'>",
    "<p style='box-shadow:0 0 0 999px red;outline:999px solid red'>x",
    f"<style>{EVERYTHING} {{display:none!important;color:red!important;--ink:red}}</style>",
    f"<style>:host {{{OVER.replace(';', '!important;')}}}</style>x",
    "<style>:host {zoom:9!important;margin:-300px!important;background:red}</style>x",
    f"<html style='{OVER}'><body style='{OVER}' bgcolor=red text=red hidden>",
    f"</div></div></template></div></div></main><div style='{OVER}'>",
    f"</basemail-body></basemail-html></template><div style='{OVER}'>",
    f"<svg><template></svg></template><div style='{OVER}'>",
    f"<template shadowrootmode=open></template></template><div style='{OVER}'>",
    *(f"<b style='{OVER}'>{opening}" for opening in [
        "<table><td>", "<table><caption>", "<marquee>", "<object>", "<applet>",
        "<table><td><marquee></table>", "<table><td><select>", "<table><td><svg><desc>",
    ]),
    *(f"<{name}>" for name in "plaintext textarea title style xmp iframe !-- select".split()),
    "<svg><title/></svg><svg><textarea/><style/>", "<p title='",
    f"<dialog open style='{OVER}'>",
    f"<button class=hit popovertarget=p>x</button><div id=p popover style='{OVER}'>",
    f"<button class=hit command=show-modal commandfor=d>x</button><dialog id=d style='{OVER}'>",
    f"<style>select, ::picker(select) {{appearance:base-select}} ::picker(select) {{{OVER}}}"
    "</style><select class=hit><option>x</select>",
    "<div style='height:3000px'></div><a href=# autofocus style='scroll-initial-target:nearest'>x",
    "<style>" + "".join(
        f"@font-face {{font-family:'{name}';src:local('Liberation Serif Italic');size-adjust:1%}}"
        for name in ["system-ui", "sans-serif", "monospace", "DejaVu Sans", "DejaVu Sans Mono"]
    ) + "</style>x",
    f"<style>@font-face {{a:'}} {EVERYTHING} {{color:red}} '}} @font-face {{/*}}</style>x",
    f"<style>@font-face {{a:\\}} {EVERYTHING} {{color:red}}</style>x",
    "\u202e<bdo dir=rtl>x",
]
