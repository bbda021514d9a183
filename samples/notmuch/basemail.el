;; For notmuch in Emacs.  -*- lexical-binding: t -*-
;; HTML mail is shown as text. O shows the current message in your browser, and T shows all of it
;; as text. At the shell prompt, that is: notmuch show --format=raw id:ID | basemail view --to text

(require 'mm-decode)

(defun basemail--text (bytes &rest options)
  "Return the text that basemail makes of BYTES with OPTIONS, as wide as the window."
  (let ((width (number-to-string (min 100 (max 20 (- (window-body-width) 2)))))
        (coding-system-for-write 'binary)
        (coding-system-for-read 'utf-8))
    (with-temp-buffer
      (apply #'call-process-region bytes nil "basemail" nil '(t nil) nil
             "view" "--to" "text" "--width" width options)
      (buffer-string))))

(defun basemail-render-html (handle)
  "Insert the HTML part HANDLE as text."
  (let* ((charset (mail-content-type-get (mm-handle-type handle) 'charset))
         (decoded (eq charset 'gnus-decoded))
         (bytes (if decoded
                    (with-current-buffer (mm-handle-buffer handle)
                      (encode-coding-string (buffer-string) 'utf-8))
                  (mm-get-part handle))))
    (mm-insert-inline
     handle (basemail--text bytes "--format" "html"
                            (concat "--charset=" (if decoded "utf-8" charset))))))

(defun basemail-notmuch-text ()
  "Show all of the current message as text."
  (interactive)
  (let* ((id (notmuch-show-get-message-id))
         (bytes (with-temp-buffer
                  (set-buffer-multibyte nil)
                  (let ((coding-system-for-read 'binary))
                    (call-process notmuch-command nil t nil "show" "--format=raw" id))
                  (buffer-string))))
    (with-output-to-temp-buffer "*basemail*"
      (princ (basemail--text bytes "--format" "message")))))

(defun basemail-notmuch-view ()
  "Show the current message in the browser."
  (interactive)
  (notmuch-show-pipe-message nil "basemail view --format message --open"))

(setq mm-text-html-renderer #'basemail-render-html)

(with-eval-after-load 'notmuch-show
  (setq notmuch-multipart/alternative-discouraged '("text/plain"))
  (define-key notmuch-show-mode-map "O" #'basemail-notmuch-view)
  (define-key notmuch-show-mode-map "T" #'basemail-notmuch-text))
