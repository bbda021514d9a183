# Completion for basemail. Commands and options come from its --help.

_basemail() {
    local current=$2 previous=$3 commands command=rewrite words=

    commands=$("$1" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $previous == --to || $previous == --prefer ]]; then
        words=$("$1" "$command" --help | sed -n "s/^  $previous=\([a-z|]*\).*/\1/p" | tr '|' ' ')
    elif [[ $previous == --color ]]; then
        words='auto always never'
    elif [[ $previous == --rules ]]; then
        words='auto rfc1808 rfc3986'
    elif [[ $previous == --format ]]; then
        words='auto message mbox html css text'
    elif [[ $previous == --kind ]]; then
        words='link image style script frame media form header other'
    elif [[ $current == -* ]]; then
        words=$("$1" "$command" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _basemail basemail
