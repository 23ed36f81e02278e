# Bash completion for aries. Commands, options and their choices are read from --help as they are needed.

# Offers what compgen makes of these arguments and the word being typed.
_aries_offer() {
    local found
    found=$(compgen "$@" -- "$word") && mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY <<<"$found"
}

_aries_offer_paths() {
    _aries_offer "$1" && compopt -o filenames 2>/dev/null
}

# $1 is an option's line of the help. It lists choices like this: a (the default), b or c.
_aries_offer_value() {
    local choices='([[:alnum:]]+, )*[[:alnum:]]+ or [[:alnum:]]+'
    case $1 in
    *' FILE  '*) _aries_offer_paths -f ;;
    *' DIR  '*) _aries_offer_paths -d ;;
    *) [[ ${1// (the default)/} =~ $choices ]] && _aries_offer -W "$(tr -d , <<<"${BASH_REMATCH[0]/ or / }")" ;;
    esac
}

_aries() {
    local aries=${1/#\~/$HOME} word=$2 previous=$3 commands command='' typed help option
    COMPREPLY=()
    commands=$("$aries" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p')
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ ! $command && $'\n'$commands$'\n' == *$'\n'"$typed"$'\n'* ]] && command=$typed
    done
    if [[ ! $command ]]; then
        [[ $word == -* ]] && commands='--help --version'
        _aries_offer -W "$commands"
        return
    fi

    help=$("$aries" "$command" --help 2>/dev/null)
    # Bash makes words of their own of the signs in --option=value and builtin:name.
    [[ $previous == [=:] ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $previous =~ ^--?[[:alnum:]-]+$ ]] &&
        option=$(grep -m1 -E -- "^ +((-., )?$previous|$previous, --[^ ]+) [^ ]" <<<"$help")

    if [[ $option ]]; then
        _aries_offer_value "$option"
    elif [[ $word == -* ]]; then
        _aries_offer -W "$(sed -n '/^Options:/,/^$/s/^ *\(-., \)\{0,1\}\(--[^ ]*\).*/\2/p' <<<"$help")"
    else
        local builtins
        builtins=$("$aries" run --help 2>/dev/null | grep -o 'builtin:[a-z][a-z]*' | sort -u)
        if [[ $previous == builtin ]]; then
            _aries_offer -W "${builtins//builtin:/}"
        else
            [[ $word && ${help%%$'\n'*} =~ PROGRAM|BEFORE|FILE$ ]] && _aries_offer -W "$builtins"
            _aries_offer_paths -f
        fi
    fi
    return 0
}

complete -F _aries aries
