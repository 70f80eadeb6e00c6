#!/bin/sh
# Usage: deps.sh check|install GROUP...    GROUP is a name in the first column below
#        deps.sh build-depends             the Debian packages to build and test with
#        deps.sh pkg-config ARGUMENT...    pkg-config, with Homebrew's folders where there are any
set -eu

# group  how to find it  what  apt  dnf  brew ("-" where the system brings it)
# A library's oldest usable version follows a colon.
NEEDS='
build program cc           build-essential      gcc                 -
build program pkg-config   pkg-config           pkgconf-pkg-config  pkgconf
build header  stdio.h      libc6-dev            glibc-devel         -
build keg     ncursesw     libncurses-dev       ncurses-devel       ncurses
build library sqlite3:3.37 libsqlite3-dev       sqlite-devel        sqlite
build library libcjson     libcjson-dev         cjson-devel         cjson
build header  csv.h        libcsv-dev           libcsv-devel        libcsv
build library libutf8proc  libutf8proc-dev      utf8proc-devel      utf8proc
build library uchardet     libuchardet-dev      uchardet-devel      uchardet
build library yajl         libyajl-dev          yajl-devel          yajl
build library zlib         zlib1g-dev           zlib-devel          zlib
build library libzip       libzip-dev           libzip-devel        libzip
build library expat        libexpat1-dev        expat-devel         expat
build library xlsxwriter   libxlsxwriter-dev    libxlsxwriter-devel libxlsxwriter
build library libcurl      libcurl4-openssl-dev libcurl-devel       curl
build header  glpk.h       libglpk-dev          glpk-devel          glpk
test  library check        check                check-devel         check
test  program tmux         tmux                 tmux                tmux
run   file    /etc/ssl/certs/ca-*.crt ca-certificates ca-certificates -
deb   program dh           debhelper            debhelper           -
lint  program zsh          zsh                  zsh                 -
lint  program jsonschema   python3-jsonschema   python3-jsonschema  -
lint  program clang        clang                clang               -
lint  program clang-format clang-format         clang-tools-extra   clang-format
lint  program clang-tidy   clang-tidy           clang-tools-extra   llvm
fuzz  program clang        clang                clang               llvm
fuzz  runtime fuzzer       libclang-rt-dev      compiler-rt         llvm
'

have() { command -v "$1" >/dev/null 2>&1; }

manager=none
brew_include= brew_lib=
if have apt-get; then
    manager=apt
elif have dnf; then
    manager=dnf
elif have brew; then
    manager=brew
    prefix=$(brew --prefix)
    brew_include=-I$prefix/include brew_lib=-L$prefix/lib
    for keg in ncurses sqlite zlib expat curl; do
        PKG_CONFIG_PATH=$prefix/opt/$keg/lib/pkgconfig:${PKG_CONFIG_PATH:-}
    done
    export PKG_CONFIG_PATH
fi

found() {
    case $1 in
    program) if [ "$2" = cc ]; then set -- "$1" ${CC:-cc}; fi; have "$2" ;;
    file) ls $2 >/dev/null 2>&1 ;;
    runtime) ls "$(clang -print-runtime-dir 2>/dev/null)" 2>/dev/null | grep -q "_rt.$2" ;;
    library) pkg-config --exists "$(echo "$2" | sed 's/:/ >= /')" 2>/dev/null ;;
    # Homebrew has a stub for macOS's own ncurses, which is too old to know the mouse wheel.
    keg) found library "$2" && { [ $manager != brew ] || [ -d "$prefix/opt/${2%w}" ]; } ;;
    header) echo "#include <$2>" | ${CC:-cc} ${CPPFLAGS:-} $brew_include -E - >/dev/null 2>&1 ;;
    esac
}

# Prints the packages that the given groups lack.
missing() {
    echo "$NEEDS" | while read -r group how what apt dnf brew; do
        case " $* " in *" ${group:-none} "*) ;; *) continue ;; esac
        found "$how" "$what" && continue
        case $manager in
        apt) printf ' %s' "$apt" ;;
        dnf) printf ' %s' "$dnf" ;;
        brew) [ "$brew" = - ] || printf ' %s' "$brew" ;;
        *) printf ' %s' "$what" ;;
        esac
    done
}

install_command() {
    sudo=
    [ "$(id -u)" = 0 ] || sudo='sudo '
    case $manager in
    apt) echo "${sudo}apt-get update && ${sudo}apt-get install -y --no-install-recommends$1" ;;
    dnf) echo "${sudo}dnf install -y$1" ;;
    brew) echo "brew install$1" ;;
    esac
}

action=$1
shift
if [ "$action" = pkg-config ]; then
    if [ "$1" = --libs ]; then extra=$brew_lib; else extra=$brew_include; fi
    echo "$(pkg-config "$@") $extra"
    exit
fi

if [ "$action" = build-depends ]; then
    echo "$NEEDS" | awk '$4 ~ /^(build-essential|libc6-dev)$/ { next }
        $1 == "build" { printf ", %s", $4 }
        $1 == "test" { printf ", %s <!nocheck>", $4 }'
    exit
fi

packages=$(missing "$@")
if [ -z "$packages" ]; then
    [ "$action" = check ] || echo "All dependencies are installed."
elif [ $manager = none ]; then
    echo "Missing:$packages. There is no apt, dnf or Homebrew here, so install them by hand." >&2
    exit 1
elif [ "$action" = check ]; then
    printf 'Missing:%s. Run `make deps`, or:\n    %s\n' "$packages" "$(install_command "$packages")" >&2
    exit 1
else
    printf 'Installing what is missing, with:\n    %s\n' "$(install_command "$packages")"
    DEBIAN_FRONTEND=noninteractive sh -c "$(install_command "$packages")"
    found library sqlite3:3.37 || case " $* " in *" build "*)
        echo "This system's SQLite is older than 3.37, which gpuplan needs." >&2
        exit 1 ;;
    esac
fi
