;; For notmuch in Emacs: O shows the current message in your browser.  -*- lexical-binding: t -*-
;; At the shell prompt, the same is: notmuch show --format=raw id:ID | basemail view --open

(defun basemail-notmuch-view ()
  "Show the current message in the browser."
  (interactive)
  (notmuch-show-pipe-message nil "basemail view --format message --open"))

(with-eval-after-load 'notmuch-show
  (define-key notmuch-show-mode-map "O" #'basemail-notmuch-view))
