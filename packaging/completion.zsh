#compdef gpuplan
# Zsh completion for gpuplan. The program gives the candidates: see cli/completion.c.

local -a before lines header whole open
local line word failed=1
before=("${(@Q)words[1,CURRENT-1]}")
before=("${(@)before/#\~\//$HOME/}")
lines=("${(@f)$("$before[1]" __complete "${(@)before[2,-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
header=(${=lines[1]})

for line in "${(@)lines[2,-1]}"; do
    word=${line%%$'\t'*}
    line=${${${line//\\/\\\\}//:/\\:}/$'\t'/:}
    if [[ $word == *= ]]; then open+=("$line"); else whole+=("$line"); fi
done
_describe -t values value whole && failed=0
_describe -t fields field open -S '' && failed=0

if [[ $header[1] == files ]]; then
    compset -p $header[2]
    _files && failed=0
fi
return failed
