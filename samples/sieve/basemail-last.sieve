# Put the filter after every "redirect", and before the actions that file the message.
#
# It rewrites DKIM-signed mail too, and keeps each original so that "basemail undo" can put it back.
# If the original cannot be kept, the script goes on with it.
require "vnd.dovecot.filter";

filter "basemail" ["--format", "message", "--no-keep-dkim", "--backup"];
