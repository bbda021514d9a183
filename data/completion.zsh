#compdef basemail
# Commands and options come from basemail's --help.

local program=$words[1] command=rewrite line
local -a commands options

for line in ${(f)"$($program --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\)  */\1:/p')"}; do
    commands+=($line)
    if (( CURRENT > 2 )) && [[ $words[2] == ${line%%:*} ]]; then
        command=$words[2]
    fi
done

options=(${(f)"$($program $command --help | sed -n '
    s/^  \(--[a-z-]*=\)\([a-z][a-z]*\)|\{0,1\}\([a-z]*\)  *\(.*\)/\1[\4]:value:(\2 \3)/p
    s/^  \(-., \)\{0,1\}\(--[a-z-]*=\)\([A-Z]*\)  *\(.*\)/*\2[\4]:\3:/p
    s/^  \(-., \)\{0,1\}\(--[a-z-]*\)  *\(.*\)/\2[\3]/p')"})
options=("${(@)options/%:WHEN:/:when:(auto always never)}")
options=("${(@)options/%:RULES:/:rules:(auto rfc1808 rfc3986)}")
options=("${(@)options/%:FORMAT:/:format:(auto message mbox html css text)}")
options=("${(@)options/%:KINDS:/:kinds:_values -s , kind link image style script frame media form header other}")
options=("${(@)options/%:FILE:/:file:_files}")
options=("${(@)options/%:DIR:/:folder:_files -/}")

if (( CURRENT == 2 )) && [[ $PREFIX != -* ]]; then
    _describe command commands
fi
_arguments $options '*:file:_files'
