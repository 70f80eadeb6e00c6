#!/bin/sh
# Usage: capture.sh PROGRAM FILE. Puts the planner's first screen between FILE's capture markers.
set -eu
folder=$(mktemp -d)
trap 'pane kill-server; rm -rf "$folder"' EXIT
pane() { tmux -u -S "$folder/socket" -f /dev/null "$@"; }

pane new-session -d -x 80 -y 24 env LC_ALL=C.UTF-8 GPUPLAN_DB="$folder/store.db" "$1" chat-70b
tries=0
until pane capture-pane -p | tee "$folder/screen" | grep -q 'q Quit'; do
    tries=$((tries + 1))
    [ "$tries" -lt 20 ] || { echo "the planner did not draw" >&2; exit 1; }
    sleep 1
done
awk -v screen="$folder/screen" '
    /<!-- end of capture -->/ { skipping = 0 }
    !skipping { print }
    /<!-- make capture -->/ {
        print "```text"
        while ((getline line < screen) > 0) print line
        print "```"
        skipping = 1
    }' "$2" > "$folder/new"
cat "$folder/new" > "$2"
