#!/bin/sh
# Usage: install.sh install PROGRAM
#        install.sh uninstall
# The Makefile gives the folders, in the environment. Nothing goes in PREFIX/share/gpuplan: with
# PREFIX=~/.local, that is the folder of the user's store.
set -eu
umask 022
action=$1
program=${2:-}

# Each takes a mode, a target and the command that prints its contents.
install_file() {
    mode=$1 target=$DESTDIR$2
    shift 2
    mkdir -p "${target%/*}"
    "$@" > "$target.new" || { rm -f "$target.new"; exit 1; }
    chmod "$mode" "$target.new"
    mv -f "$target.new" "$target"
}
uninstall_file() { rm -f "$DESTDIR$2"; }

"${action}_file" 755 "$BINDIR/gpuplan" cat "$program"
"${action}_file" 644 "$MANDIR/man1/gpuplan.1" "$program" help man
"${action}_file" 644 "$BASHDIR/gpuplan" cat packaging/completion.bash
"${action}_file" 644 "$ZSHDIR/_gpuplan" cat packaging/completion.zsh
for page in README.md CHANGELOG.md LICENSE $(find docs -type f); do
    "${action}_file" 644 "$DOCDIR/$page" cat "$page"
done

if [ "$action" = install ]; then
    echo "Installed $DESTDIR$BINDIR/gpuplan, with its manual in $DESTDIR$DOCDIR."
else
    for folder in $(find docs -depth -type d) ""; do
        rmdir "$DESTDIR$DOCDIR/$folder" 2>/dev/null || true
    done
    echo "Removed gpuplan from $DESTDIR$BINDIR. Stores and plans are left as they are."
fi
