# Put the filter after every "redirect", and before the actions that file the message.
#
# It unwraps links, which skips a gateway's check when they are clicked, and removes their tracking
# parameters. It keeps each original so that "basemail undo" can put it back.
require "vnd.dovecot.filter";

filter "basemail" ["--format", "message", "--unwrap", "--strip-tracking",
                   "--no-keep-dkim", "--backup"];
