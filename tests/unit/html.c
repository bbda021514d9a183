#include "support/cases.h"

#define G "[[http://a/b/]]g"
#define HTML "type=text/html "

static const Case tokens[] = {
    {"quoting", "<A HREF = \"" G "\"><a href='" G "'><a\nhref=" G "><a/href=" G "/>"},
    {"no gap between attributes", "<img alt='>'src='" G "'>"},
    {"duplicates", "<a href=" G " href=g>"},
    {"text and other attributes", "href=g < a href=g> <a title='<a href=g>' data-href=g><p src=g>"},
    {"end tags", "</a href=g></ <a href=g><a href=" G ">"},
    {"cut short", "<a href=" G "><a href='g'"},
    {"comments", "<!-- > <a href=g> --><!--><a href=" G "><!-- --!><a href=" G "><!-- <a href=g>"},
    {"declarations", "<!DOCTYPE <a href=g><?x <a href=g><![CDATA[><a href=" G ">]]>"},
    {"raw text", "<title><a href=g></titles></TITLE ><textarea><a href=g></textarea>"
                 "<iframe src=" G "><a href=g></iframe><plaintext></plaintext><a href=g>"},
    {"script", "<script src=" G "><!--<script></script><a href=g>--></script><a href=" G ">"},
    {"script in a comment", "<script><!-- </script><a href=" G ">"},
    {"noscript and template", "<noscript><img src=" G "></noscript><template><a href=" G ">"},
    {"conditional comment", "<!--[if gte mso 9]><v:fill src=" G " o:href=" G " /><!--[if x]>"
                            "<a href=" G "><![endif]--><a href=" G ">"},
    {"revealed comment", "<!--[if !mso]><!--><a href=" G "><!--<![endif]-->"},
    {"raw text ends with its comment", "<!--[if mso]><title><![endif]--><a href=" G ">"},
    {"SVG", "<svg><image href=" G " /><title/><use xlink:href=" G " fill='url(" G ")'/>"
            "<![CDATA[><a href=g>]]></svg><use href=g>"},
    {"HTML in SVG", "<svg><foreignObject><textarea><a href=g></textarea><img src=" G ">"},
    {"leaving SVG", "<svg><p><use href=g><svg></p><use href=g>"},
    {"XML", "<script/><a href='" G "'/><![CDATA[><a href='g'>]]>",
     "type=application/xhtml+xml base=http://a/b/c"},
    {"SVG document", "<svg><style>a{fill:url(" G ")}</style><use href='#x'/></svg>",
     "type=image/svg+xml base=http://a/b/c", "fragment"},
};

static const Case attributes[] = {
    {"one URL", "<body background=" G "><form action=" G "><button formaction=" G ">"
                "<video poster=" G "><q cite=" G "><object data=" G "><link href=" G ">"
                "<img longdesc=" G " lowsrc=" G " usemap=" G "#m>"},
    {"lists", "<a ping=' " G "\n" G "'><object archive='" G " " G "'>"},
    {"codebase", "<object codebase=" G " classid=g archive=g>"},
    {"srcset", "<img srcset='" G ",h 1x," G " (a,b) 2x, data:a,b, " G ",, " G "'>"},
    {"srcset with entities", "<img srcset='" G "?a&amp;b&#32;1x&comma;" G "'>"},
    {"refresh", "<meta http-equiv=Refresh content='0; URL = " G "'>"
                "<meta content=\"1.5,'" G "' x\" http-equiv=refresh>"},
    {"no refresh", "<meta name=x content='0;url=g'><meta http-equiv=refresh content=5>"
                   "<meta http-equiv=refresh content='url=g'>"},
    {"style", "<p style='background:url(&quot;" G "&quot;)'><style>@import '" G "';</style>"},
};

static const Case values[] = {
    {"spaces around", "<a href=' \n" G "\t '>"},
    {"line break inside", "<a href='[[.\n./|http://a/]]g\nh'><a href='ht\ntp://z/'>"},
    {"entities stay", "<a href='" G "?a&amp;b&order=1&copy=2&eacute;'>"},
    {"entities count",
     "<a href='&#104ttp&colon;//z/'><a href='[[&period;&#x2e;&sol;|http://a/]]g'>"},
    {"odd entities", "<a href='" G "&#;&#x;&#0;&#150;&#99999999999;&nosuch;&amp'>"},
    {"entities with no semicolon",
     "<a href=" G "&#47[[./|;]]1><p style='x:url(&quot[[;http://a]]/g&quot)'>"},
    {"CSS escapes with no end", "<p style=x:url(" G "\\2f[[./|&#32;]]1)>"},
    {"backslashes", "<img src='[[..\\|http://a/]]i[[\\|/]]g?\\'>"},
    {"backslashes elsewhere", "<img src='[[ftp://a/]]i\\g'>", HTML "base=ftp://a/"},
    {"8-bit", "<a href='" G "\351'>"},
    {"empty link", "<a href='[[http://a/b/c]]'><a href[[=\"http://a/b/c\"]]>"},
};

static const Case kept[] = {
    {"fragments",
     "<a href=#><a href=#TOP><a href=#x><a href=#%C3%A9><a href=[[http://a/b/c]]#X>"
     "<p id=x><a name=&eacute;>",
     .kept = "fragment fragment fragment fragment"},
    {"id in a comment", "<a href=[[http://a/b/c]]#x><!-- <p id=x> -->"},
    {"always local", "<img usemap=#m style='behavior:url(#default#VML)'>",
     .kept = "fragment fragment"},
    {"empty", "<img src=''><form action><td background=' ' style='x:url()'>",
     .kept = "empty empty empty empty"},
    {"templates", "<a href='{{u}}'><a href='*|U|*'><a href='%%u%%'><img src='[u]'><a href=${u}>",
     .kept = "template template template template template"},
    {"hosts",
     "<a href=www.example.de/x><a href=example.com><a href=example.co.uk?x>"
     "<a href=me@example.org>",
     .kept = "host host host address"},
    {"files that look like hosts", "<a href=" G ".pl><a href=" G ".tar.gz><img src=" G ".com>"},
};

#define AWKWARD HTML "base=http://a/\"'<>&(),"

static const Case escaping[] = {
    {"double quotes", "<a href=\"[[http://a/%22'%3C%3E&amp;(),]]?q\">", AWKWARD},
    {"single quotes", "<a href='[[http://a/%22&#39;%3C%3E&amp;(),]]?q'>", AWKWARD},
    {"no quotes", "<a href=[[http://a/%22&#39;%3C%3E&amp;(),]]?q>", AWKWARD},
    {"style attribute", "<p style='x:url([[http://a/%22\\&#39;%3C%3E&amp;\\(\\),]]?q)'>", AWKWARD},
    {"style element", "<style>x{y:url('[[http://a/%22\\'%3C%3E\\000026(),]]?q')}</style>", AWKWARD},
    {"refresh", "<meta http-equiv=refresh content=\"0;'[[http://a/%22%27%3C%3E&amp;(),]]?q'\">",
     AWKWARD},
    {"end of a comment", "<!--[if x]><a href=[[http://a/-&#45;]]><![endif]-->",
     HTML "base=http://a/--"},
    {"end of a CDATA section",
     "<svg><style><![CDATA[x{y:url(a]]>/../g)}</style><image href=http://z/>", .kept = "markup"},
    {"end of a style element", "<style>x{y:url(</./style>)}y{z:url(" G ")}</style>",
     .kept = "markup"},
    {"opening of a CDATA section", "<svg><style>@import'<![CDATA[/../g'</>text", .kept = "markup"},
    {"opening of a comment", "<svg><style>@import'<!--/../g'</>text-->", .kept = "markup"},
    {"end of a CDATA section with no link after it",
     "<svg><style><![CDATA[x{y:url(a]]>/../g)}</style>text", .kept = "markup"},
    {"opening of a CDATA section in a frame",
     "<iframe srcdoc=\"<svg><style>@import'&lt;![CDATA[/../g'</>text\">", .kept = "markup"},
    {"harmless angle brackets", "<style>x{y:url([[<./../|http://a/b/]]style>)}</style>"},
};

static const Case stripping[] = {
    {"href goes", "<base[[ href='http://a/b/'|]] target=x><a href=" G ">"},
    {"later ones too", "<base[[ href=http://a/b/ href=/y|]]><base[[ href=/z|]]><a href=" G ">"},
    {"neighbours stay apart", "<base[[ href='http://a/b/'| ]]target=x><a href=" G ">"},
    {"not applied", "<base href=x-msg://1/><a href=g>", .kept = "scheme"},
    {"still needed", "<base href=http://a/b/><a href=http:g><a href=" G ">"},
};

int main(void)
{
    const char *options = HTML "base=http://a/b/c";

    return CASES_RUN(tokens, options) + CASES_RUN(attributes, options) +
           CASES_RUN(values, options) + CASES_RUN(kept, options) + CASES_RUN(escaping, options) +
           CASES_RUN(stripping, HTML "strip-base");
}
