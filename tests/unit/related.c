/* An embedded part is found by the same references before and after. */
#include "support/cases.h"

#define RELATED "Content-Type: multipart/related; boundary=x\n\n--x\n"
#define BASED "Base: <URL:http://a/>\n" RELATED
#define HTML "Content-Type: text/html\n\n"
#define IMAGE "\n--x\nContent-Type: image/png\n"
#define G "[[http://a/]]g"

static const Case groups[] = {
    {"together",
     BASED HTML "<img src=" G "><img src=[[./|http://a/]]g#f>" IMAGE "Content-Location: " G "\n"},
    {"absolute location", BASED HTML "<img src=" G ">" IMAGE "Content-Location: http://a/g\n"},
    {"different bases",
     BASED HTML "<base href=http://z/><img src=g><img src=[[http://z/]]h>" IMAGE
                "Content-Location: g\n",
     .kept = "related related"},
    {"the part has no base",
     RELATED "Content-Base: http://a/\n" HTML "<img src=g>" IMAGE "Content-Location: g\n",
     .kept = "related no-base"},
    {"the reference has no base",
     RELATED HTML "<img src=g>" IMAGE "Content-Base: http://a/\nContent-Location: g\n",
     .kept = "no-base related"},
    {"a later use pins an earlier one",
     BASED HTML "<img src=g>\n--x\nContent-Base: http://z/\nContent-Type: text/css\n\n"
                "a{b:url(g)}" IMAGE "Content-Location: g\n",
     .kept = "related related related"},
    {"one is signed",
     BASED "Content-Type: multipart/signed; boundary=y\n\n--y\n" HTML "<img src=g>\n--y--" IMAGE
           "Content-Location: g\n",
     .kept = "signed related"},
    {"one name for two parts",
     BASED HTML "<img src=g>" IMAGE "Content-Location: g" IMAGE
                "Content-Base: http://z/\nContent-Location: g\n",
     .kept = "related related related"},
    {"a second location",
     BASED HTML "<base href=http://z/><img src=g>" IMAGE
                "Content-Location: [[http://a/]]h\nContent-Location: g\n",
     .kept = "related related"},
    {"Content-ID", BASED HTML "<img src=g@h><img src=cid:g@h>" IMAGE "Content-ID: <g@h>\n",
     .kept = "content-id"},
    {"backslashes", BASED HTML "<img src=i\\g>" IMAGE "Content-Location: i\\g\n",
     .kept = "related related"},
    {"a space that the base would escape",
     RELATED "Content-Location: http://a/my page/\n" HTML "<img src=g>" IMAGE
             "Content-Location: http://a/my page/g\n",
     .kept = "related"},
    {"another charset",
     BASED "Content-Type: text/html; charset=iso-8859-1\n\n"
           "<base href=http://z/><img src=\351>" IMAGE "Content-Location: \303\251\n",
     .kept = "related related"},
    {"a kept reference still needs the base element",
     BASED HTML "<base href=http://z/><img src=g>" IMAGE "Content-Location: g\n", "strip-base",
     "related related"},
};

int main(void)
{
    return CASES_RUN(groups, NULL);
}
