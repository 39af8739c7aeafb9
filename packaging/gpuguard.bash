# shellcheck shell=bash
# Completion for bash, and for zsh under bashcompinit. The words come from gpuguard's own help.

_gpuguard() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} words=
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        [[ $previous != -- ]] || words=$(compgen -c -- "$current")
    elif ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
    elif [[ $previous == --format ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  --format FORMAT//p' | tr -d ,)
    elif [[ $previous == --fail-on ]]; then
        words='partial unknown jit'
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -n '/^Options:/,/^$/s/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [[ $command == explain ]]; then
        words=$("$program" explain | cut -d' ' -f1)
    fi
    # shellcheck disable=SC2207 # no word holds a space, and zsh has no mapfile
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _gpuguard gpuguard
