# If basemail fails, the script goes on with the original.
require "vnd.dovecot.filter";

filter "basemail" ["--format", "message"];
