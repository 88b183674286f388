# Completion for jshmem. In bash: source this file. In zsh: run 'autoload -U bashcompinit && bashcompinit' first.
# It asks the command itself for its options, samples and settings, and offers file names when nothing else fits.

_jshmem() {
    local jshmem=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$jshmem" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')
    elif [[ $before == --output-filename || $before == --profile ]]; then
        compopt -o dirnames +o default
    elif [[ $before == : && $command == run && $word == -* ]]; then
        choices='-n -np'
    elif [[ $before == --sample ]]; then
        choices=$("$jshmem" samples | cut -d' ' -f1)
    elif [[ $before == --mca || ($command == info && $word != -*) ]]; then
        choices=$("$jshmem" info --format tsv | cut -f1)
    elif [[ $word == -D* ]]; then
        choices=$("$jshmem" info --format tsv | cut -f1 | sed 's/^/-D/')
    elif [[ $word == -* ]]; then
        choices=$("$jshmem" "$command" --help | grep -E '^ {2,6}-' | grep -oE ' --?[a-zA-Z][a-z-]*' | sort -u)
    fi 2>/dev/null
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _jshmem jshmem
