# Bash completion for gpuplan. The program gives the candidates: see cli/completion.c.

# Fills `words` up to the cursor, without quotes, and joins what bash has split at = and :.
_gpuplan_words() {
    local line=${COMP_LINE:0:COMP_POINT} i word last=-1
    for ((i = 0; i <= COMP_CWORD; i++)); do
        if ((i == 0)) || [[ $line == [[:space:]]* ]]; then words[++last]=; fi
        line=${line#"${line%%[![:space:]]*}"}
        word=${COMP_WORDS[i]}
        ((i < COMP_CWORD)) || word=$line
        line=${line:${#word}}
        words[last]+=${word//[\\\'\"]/}
    done
    for ((i = 0; i < last; i++)); do
        [[ ${words[i]} != '~/'* ]] || words[i]=$HOME${words[i]:1}
    done
}

_gpuplan() {
    local words=() kind settled word
    _gpuplan_words
    # Bash replaces only $2, the end of the word.
    local typed=${words[${#words[@]} - 1]} end=${2//[\\\'\"]/}
    local kept=$((${#typed} - ${#end}))
    COMPREPLY=()
    {
        read -r kind settled
        while IFS=$'\t' read -r word _; do
            word=${word:kept}
            if [[ $kind == words && $word == *[![:alnum:]_.,=/+-]* &&
                ${COMP_WORDS[COMP_CWORD]} != [\'\"]* ]]; then
                printf -v word %q "$word"
            fi
            COMPREPLY+=("$word")
        done
    } < <("${words[0]}" __complete "${words[@]:1}" 2>/dev/null)
    if [[ $kind == files ]]; then
        compopt -o filenames 2>/dev/null
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
    elif [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -F _gpuplan gpuplan
