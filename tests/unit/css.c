#include "support/cases.h"

#define G "[[http://a/b/]]g"

static const Case sheets[] = {
    {"url", "a{b:URL(" G ");c:url( '" G "' );d:url(\n" G "\n)}"},
    {"import",
     "\357\273\277@import \"" G "\";@IMPORT/**/'" G "' print;@import url(" G ");a{b:'g'}"},
    {"image-set", "a{b:image-set('" G "' 1x,url(" G ") type('g'),\"" G "\" 2x);c:f('g')}"},
    {"comments", "/* url(g) */a{b:url(" G ")}/*/ url(g)"},
    {"strings", "a{content:'\\' url(g)';b:\"'\";c:url(" G ")}"},
    {"other functions", "a{b:myurl(g);c:-url(g);d:#url(g);e:url (g)}"},
    {"names", "@namespace x url(g);@document url(g){a{b:url(" G ")}}"},
    {"escapes", "a{b:\\75 r\\l(" G "\\)\\41 );c:url('[[\\2e\\2E/|http://a/]]g\\\nh')}"},
    {"escapes with no end", "a{b:url(\\9[[ ftp://a/]]g\\2f[[./| ]]1)}",
     "type=text/css base=ftp://a/"},
    {"an escape that ends in a line break", "a{b:url('[[\\2e\r\n|http://a/b/]]')}"},
    {"a backslash before a line break", "a{b:c\\\nurl(" G ")}"},
    {"an escaped backslash", "a{b:url(" G "[[\\5c./|/]]1)}"},
    {"escaped scheme", "a{b:url(\\68ttp\\:g)}"},
    {"bad url", "a{b:url(g h\\) url(g));c:url('g\n);d:url(" G ")}"},
    {"unclosed", "a{b:url(" G},
    {"local", "a{b:url(#x);c:url('')}", .kept = "fragment empty"},
    {"the base is escaped", "a{b:url([[http://a/\\(\\'\\)/]]g);c:url(\"[[http://a/(')/]]g\")}",
     "type=text/css base=http://a/(')/"},
};

int main(void)
{
    return CASES_RUN(sheets, "type=text/css base=http://a/b/c");
}
