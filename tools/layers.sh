#!/bin/sh
# Usage: layers.sh BUILD FILE...
#
# Checks that the code keeps to the layers that docs/architecture.md describes. The FILEs are sources
# and headers, with paths from the top of the project. Each source's object is under BUILD, compiled
# without link-time optimisation. A file uses another if it includes it, or if its object needs a
# symbol that the other's defines. So a call cannot hide behind a header that includes another.
set -eu

# The screen and the commands show results, and ask app/ for them. They never reach the store.
FOR_FRONT_ENDS="base/ planner/catalog planner/perf planner/plan planner/procure planner/rank \
pricing scenarios finance/ report/ app/"

# A row is a top folder, then its folders from the lowest up ("." is the top folder itself), and
# then what else they may use. Within a row, a folder may use those before it. In the last column,
# "a/" is a folder with its subfolders, "a" is that folder alone, and "a/b" may also be one module,
# b.c with b.h. Only earlier rows can be used, so no two folders can depend on each other.
LAYERS='
base      | . text io sheet |
planner   | catalog perf plan sizing ledger mip procure search rank | base base/text base/sheet/record
pricing   | batch feeds quotes . | base/ planner/catalog
scenarios | hf . | base/ planner/catalog planner/plan
db        | . | base/ planner/catalog planner/plan
finance   | . focus | base/ planner/ pricing/batch
report    | format describe workloads explain ranking catalog finance approval reference | base/ planner/ finance/
app       | . prices analysis plans maintenance | base/ planner/ pricing/ scenarios/ db finance/ report/
tui       | terminal shell widgets explain compare breakeven prices chips rank plans budget . | '"$FOR_FRONT_ENDS"'
cli       | io commands . | '"$FOR_FRONT_ENDS"' tui/
'

# These may use anything, and only their size is checked.
UNLAYERED='tests tools'
MAX_SOURCES_IN_FOLDER=25

# Libraries that one part keeps to itself: that part, the headers, and how the symbols start.
LIBRARIES='
db                     | sqlite3.h                 | sqlite3_
tui/                   | curses.h ncurses.h term.h |
pricing/               | curl/curl.h               | curl_
planner/mip/solver     | glpk.h                    | glp_
'

# All that the planner may take from outside the project, as patterns. None of it touches a file, a
# terminal, the clock or the environment. Add a function here if that is true of it too.
PURE='
mem(cpy|move|set|cmp|chr) b(cmp|zero) v?snprintf
st[rp]n?(cpy|cat|cmp|casecmp|len) str(r?chr|c?spn|pbrk|str|to[dlu]l*)
(m|c|re)alloc free qsort bsearch l*abs l*div (sig)?(set|long)jmp abort assert_.* errno_location
ctype_.* to(lower|upper) is(alnum|alpha|digit|lower|upper|space|nan|inf)
f(abs|ma|max|min|mod|rexp) ceil floor trunc l*round l*rint nearbyint nextafter copysign modf ldexp
sqrt cbrt hypot pow exp(2|10|m1)? log(2|10|1p)? erfc? [lt]gamma a?(sin|cos|tan)h? sincos atan2
stack_chk_.* GLOBAL_OFFSET_TABLE_ u?(div|mod)ti3 aarch64_.* glp_.*
'
# These match a pattern above, and do I/O all the same.
IMPURE='glp_(read|write|print|mpl|open|time).*'

build=$1
shift
symbols=$(mktemp)
trap 'rm -f "$symbols"' EXIT
objects=$(for file; do
    case " $UNLAYERED " in *" ${file%%/*} "*) continue ;; esac
    case $file in *.c) echo "${file%.c}.o" ;; esac
done)
[ -z "$objects" ] || (cd "$build" && nm -A -P -g $objects) > "$symbols"

export LAYERS UNLAYERED MAX_SOURCES_IN_FOLDER LIBRARIES PURE IMPURE
awk -v symbols="$symbols" '
function refuse(where, cause) {
    print where ": " cause | "cat >&2"
    failed = 1
}

function top_of(path) { sub(/\/.*/, "", path); return path }
function folder_of(path) { sub(/\/?[^\/]*$/, "", path); return path }
function module_of(path) { sub(/[.][a-z]+$/, "", path); return path }
function is_listed(word, list) { return index(" " list " ", " " word " ") > 0 }

# Whether a file is in one of the parts of a list, written as in the last column of LAYERS.
function is_within(path, parts) {
    return is_listed(top_of(path) "/", parts) || is_listed(folder_of(path), parts) ||
        is_listed(module_of(path), parts)
}

# Gives each folder its height, counted from the lowest.
function read_layers(    rows, row_count, r, cells, names, count, i, top, next_height) {
    row_count = split(ENVIRON["LAYERS"], rows, "\n")
    for (r = 1; r <= row_count; r++) {
        if (split(rows[r], cells, / *[|] */) < 3)
            continue
        top = cells[1]
        may_use[top] = top "/ " cells[3]
        count = split(cells[2], names, " ")
        for (i = 1; i <= count; i++)
            height[names[i] == "." ? top : top "/" names[i]] = ++next_height
    }
}

function read_libraries(    rows, row_count, r, cells, headers, count, i) {
    row_count = split(ENVIRON["LIBRARIES"], rows, "\n")
    for (r = 1; r <= row_count; r++) {
        if (split(rows[r], cells, / *[|] */) < 3)
            continue
        count = split(cells[2], headers, " ")
        for (i = 1; i <= count; i++)
            home_of_header[headers[i]] = cells[1]
        if (cells[3] != "")
            home_of_prefix[cells[3]] = cells[1]
    }
}

function check_use(where, user, used, what,    from, to) {
    from = folder_of(user)
    to = folder_of(used)
    if (!(from in height))
        return
    if (!(to in height) || height[to] > height[from] || !is_within(used, may_use[top_of(user)]))
        refuse(where, from "/ may not use " what)
}

function check_include(file, line, text,    pieces, header, name) {
    split(text, pieces, /["<>]/)
    header = pieces[2]
    name = header
    sub(/^ncursesw\//, "", name)
    if (name in home_of_header) {
        if (!is_within(file, home_of_header[name]))
            refuse(file ":" line, "only " home_of_header[name] " may include " header)
    } else if (text ~ /include[ \t]*"/ || top_of(header) in may_use) {
        check_use(file ":" line, file, header, header)
    }
}

function check_outside_symbol(file, symbol,    prefix) {
    sub(/^_+(isoc[0-9]+_)?/, "", symbol)
    sub(/_chk$/, "", symbol)
    for (prefix in home_of_prefix)
        if (index(symbol, prefix) == 1 && !is_within(file, home_of_prefix[prefix]))
            refuse(file, "only " home_of_prefix[prefix] " may call " symbol)
    if (top_of(file) == "planner" && (symbol !~ pure || symbol ~ "^(" ENVIRON["IMPURE"] ")$"))
        refuse(file, "planner/ does no I/O, and " symbol " is not listed as pure")
}

# Each line from nm is "folder/file.o: symbol type ...", and type U is a symbol that is needed.
function check_symbols(    file, count, users, needs, definer, i) {
    while ((getline < symbols) > 0) {
        file = $1
        sub(/o:$/, "c", file)
        if ($3 == "U") {
            users[++count] = file
            needs[count] = $2
        } else {
            definer[$2] = file
        }
    }
    for (i = 1; i <= count; i++) {
        if (needs[i] in definer)
            check_use(users[i], users[i], definer[needs[i]], needs[i] ", of " definer[needs[i]])
        else
            check_outside_symbol(users[i], needs[i])
    }
}

function check_file(file,    folder, text, line) {
    folder = folder_of(file)
    if (file ~ /[.]c$/ && ++sources[folder] == ENVIRON["MAX_SOURCES_IN_FOLDER"] + 1)
        refuse(folder "/", "more than " ENVIRON["MAX_SOURCES_IN_FOLDER"] " sources; split it")
    if (is_listed(top_of(file), ENVIRON["UNLAYERED"]))
        return
    if (!(folder in height))
        refuse(file, folder "/ has no place in tools/layers.sh")
    while ((getline text < file) > 0)
        if (++line && text ~ /^[ \t]*#[ \t]*include/)
            check_include(file, line, text)
    close(file)
}

BEGIN {
    read_layers()
    read_libraries()
    pure = ENVIRON["PURE"]
    gsub(/^\n|\n$/, "", pure)
    gsub(/[ \n]+/, "|", pure)
    pure = "^(" pure ")$"
    for (argument = 1; argument < ARGC; argument++)
        check_file(ARGV[argument])
    check_symbols()
    close("cat >&2")
    exit failed
}
' "$@"
