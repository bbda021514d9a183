/* Which base applies, and to what. */
#include "support/cases.h"

#define BASE "Base: <URL:http://a/b/>\n"
#define HTML "Content-Type: text/html\n\n"
#define MIXED "Content-Type: multipart/mixed; boundary=x\n\n"
#define RESOLVED "\n<URL:[[http://a/b/]]g>\n"
#define UNRESOLVED "\n<URL:g>\n"

static const Case values[] = {
    {"letter case and folding", "bASE : <url: http://a\n\t/b /c>\n" RESOLVED},
    {"brackets alone", "Base: <http://a/b/>\n" RESOLVED},
    {"bare, with a comment", "Base: http://a/b/ (the page)\n" RESOLVED},
    {"after a comment", "Base: (the (old) page) http://a/b/\n" RESOLVED},
    {"quoted and folded", "Content-Base: \"http://a/\n b/\"\n" RESOLVED},
    {"encoded-words", "Content-Location: =?utf-8?b?aHR0cDovL2E=?=\n =?latin1?q?/b/?=\n" RESOLVED},
    {"first of duplicates", BASE "Base: <URL:http://z/>\n" RESOLVED},
    {"Base before Content-Base", "Content-Base: http://z/\n" BASE RESOLVED},
    {"Content-Base before Content-Location",
     "Content-Location: http://z/\nContent-Base: http://a/b/\n" RESOLVED},
    {"empty", "Base: <URL:>\nContent-Base: http://a/b/\n" RESOLVED},
    {"relative", "Base: <URL:/z/>\nContent-Base: z/\nContent-Location: http://a/b/\n" RESOLVED},
    {"no hierarchy", "Base: <URL:mailto:x>\nContent-Base: http://a/b/\n" RESOLVED},
    {"no host", "Base: <URL:http://>\n" UNRESOLVED, .kept = "no-base"},
    {"none", "Subject: Base: <http://a/>\n" UNRESOLVED "Base: http://a/\n", .kept = "no-base"},
    {"not ASCII",
     "Base: "
     "http://b\303\274cher.example/\303\251/\n\n<URL:[[http://xn--bcher-kva.example/%C3%A9/]]g>"},
    {"a full-width slash stays in the host",
     "Base: http://a\357\274\217b/\n\n<URL:[[http://a%EF%BC%8Fb/]]g>"},
};

static const Case schemes[] = {
    {"ftp", "Base: <URL:FTP://a/>\n\n<URL:[[FTP://a/]]g>"},
    {"file from Base", "Base: <URL:file:///a/>\n\n<URL:[[file:///a/]]g>"},
    {"file from the caller", "\n<URL:[[file:///a/]]g>", "base=file:///a/"},
    {"file from Word", "Content-Location: file:///C:/a.htm\n" UNRESOLVED, .kept = "scheme"},
    {"no falling back", "Base: <URL:telnet://a/>\n" UNRESOLVED, "base=http://z/", "scheme"},
    {"script", BASE HTML "<base href='javascript://a/%0Ax//'><a href=g>", .kept = "scheme"},
    {"allowed", "Base: <URL:gemini://a/>\n\n<URL:[[gemini://a/]]g>", "scheme=Gemini:"},
};

static const Case rules[] = {
    {"Base takes RFC 1808", BASE "\n<URL:[[../../|http://a/../]]g>"},
    {"Content-Base takes RFC 3986", "Content-Base: http://a/b/\n\n<URL:[[../../|http://a/]]g>"},
    {"so does the base element", HTML "<base href=http://a/><a href=[[../|http://a/]]g>"},
    {"RFC 3986 by choice", BASE "\n<URL:[[../../|http://a/]]g>", "rfc3986"},
    {"RFC 1808 by choice", "Content-Base: http://a/\n\n<URL:[[http://a/]]../g>", "rfc1808"},
    {"a browser has no scheme 12", HTML "<base href=http://a/><a href=[[http://a/]]12:30>"},
};

static const Case retrieval[] = {
    {"is the last resort", "Subject: x\n" RESOLVED, "base=http://a/b/"},
    {"loses to Base", BASE RESOLVED, "base=http://z/"},
    {"keeps its password", "Subject: x\n" RESOLVED, "base=http://me:p@ss@a/b/"},
    {"in brackets", "Subject: x\n" RESOLVED, "base=<http://a/b/>"},
    {"from a header", "X-RSS-URL: http://a/b/\n" RESOLVED, "base=http://z/ base-header=x-rss-url"},
    {"the first header named", "B: http://z/\nA: <http://a/b/>\n" RESOLVED,
     "base-header=Missing base-header=A: base-header=B"},
    {"the header that gives the base is not edited", "A: http://a/b/c<URL:d>\n" RESOLVED,
     "base-header=A", "no-base"},
    {"a header names no file", "A: file:///etc/\n" UNRESOLVED, "base-header=A", "scheme"},
    {"a relative header does not become one", "Archived-At: </7>\n" RESOLVED "<URL:7.x:y>",
     "base=http://a/b/ base-header=Archived-At", "no-base"},
    {"of an attached message",
     "A: http://z/\nContent-Type: message/rfc822\n\nA: http://a/b/\n" RESOLVED, "base-header=A"},
};

static const Case scopes[] = {
    {"inner ends with its part",
     BASE MIXED "--x\nBase: <URL:http://i/>\n\n<URL:[[http://i/]]g>\n--x\n" RESOLVED "--x--\n"},
    {"no sibling inherits", MIXED "--x\n" BASE RESOLVED "--x\n" UNRESOLVED "--x--\n",
     .kept = "no-base"},
    {"relative location", BASE MIXED "--x\nContent-Location: [[http://a/b/]]c/d\n\n"
                                     "<URL:[[http://a/b/c/]]g>\n--x--\n"},
    {"Base outranks a relative location", BASE "Content-Location: [[http://a/b/]]c/d\n" RESOLVED},
    {"digest", BASE "Content-Type: multipart/digest; boundary=x\n\n--x\n\n" HTML
                    "<a href=[[http://a/b/]]g>\n--x--\n"},
    {"message/global", BASE "Content-Type: message/global\n\nSubject: x\n" RESOLVED},
    {"message/partial", BASE "Content-Type: message/partial; id=1\n\nSubject: x\n" UNRESOLVED,
     .kept = "read-only"},
    {"preamble and epilogue", BASE MIXED "<URL:g>\n--x\n" RESOLVED "--x--\n<URL:g>\n",
     .kept = "read-only read-only"},
    {"the element counts for links before it",
     BASE HTML "<a href=[[http://e/]]g><base target=x><base href=http://e/><base href=/z/>"},
    {"a relative element", BASE HTML "<base href=[[http://a/b/]]c/><a href=[[http://a/b/c/]]g>"},
    {"elements that are not real",
     BASE HTML "<script><base href=http://z/></script><!-- <base href=http://z/> -->"
               "<template><base href=http://z/></template><svg><base href=http://z/></svg>"
               "<!--[if mso]><base href=http://z/><![endif]--><a href=[[http://a/b/]]g>"},
};

static const Case protections[] = {
    {"signed",
     BASE "Content-Type: multipart/signed; boundary=x\n\n--x\nX-URL: g\n" UNRESOLVED "--x--\n",
     .kept = "signed signed"},
    {"beside signed",
     BASE MIXED "--x\nContent-Type: multipart/encrypted; boundary=y\n\n--y\n"
                "\n<URL:g>\n--y--\n--x\n" RESOLVED "--x--\n",
     .kept = "signed"},
    {"S/MIME", BASE "Content-Type: application/pkcs7-mime\n" UNRESOLVED},
    {"inline PGP",
     BASE RESOLVED "-----BEGIN PGP SIGNED MESSAGE-----\n\n- -----END PGP x\n<URL:g>\n"
                   "-----BEGIN PGP SIGNATURE-----\n-----END PGP SIGNATURE-----" RESOLVED,
     .kept = "signed"},
    {"inline PGP in HTML", BASE HTML "<pre>-----BEGIN PGP SIGNED MESSAGE-----<a href=g>",
     .kept = "signed"},
    {"DKIM", BASE "DKIM-Signature: v=1\n" UNRESOLVED, .kept = "dkim"},
    {"ARC", BASE "ARC-Message-Signature: i=1\n" UNRESOLVED, .kept = "dkim"},
    {"DKIM in an attached message",
     BASE MIXED "--x\n" RESOLVED
                "--x\nContent-Type: message/rfc822\n\nDKIM-Signature: v=1\n" UNRESOLVED,
     .kept = "dkim"},
    {"DKIM by choice", BASE "DKIM-Signature: v=1\n" RESOLVED, "no-keep-dkim"},
    {"attachment", BASE MIXED "--x\nContent-Disposition: ATTACHMENT; filename=a\n" UNRESOLVED,
     .kept = "attachment"},
    {"unknown disposition", BASE MIXED "--x\nContent-Disposition: x-file\n" UNRESOLVED,
     .kept = "attachment"},
    {"inline", BASE MIXED "--x\nContent-Disposition: INLINE; filename=a\n" RESOLVED},
    {"attachment by choice", BASE MIXED "--x\nContent-Disposition: attachment\n" RESOLVED,
     "attachments"},
    {"attachment with a base", MIXED "--x\nContent-Disposition: attachment\n" BASE RESOLVED},
    {"attached message", BASE MIXED "--x\nContent-Disposition: attachment\n"
                                    "Content-Type: message/rfc822\n\nSubject: x\n" RESOLVED},
    {"unknown encoding", BASE "Content-Transfer-Encoding: x-uuencode\n" UNRESOLVED,
     .kept = "read-only"},
};

int main(void)
{
    return CASES_RUN(values, NULL) + CASES_RUN(schemes, NULL) + CASES_RUN(rules, NULL) +
           CASES_RUN(retrieval, NULL) + CASES_RUN(scopes, NULL) + CASES_RUN(protections, NULL);
}
