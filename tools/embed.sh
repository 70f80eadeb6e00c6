#!/bin/sh
# Usage: embed.sh SYMBOL FILE...
# Prints C that defines SYMBOL: the files' texts, each named without its folder and extension.
set -eu
symbol=$1
shift
echo '#include "base/io/file.h"'
index=0
for file; do
    echo "static const unsigned char text_$index[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo "const struct embedded_file $symbol[] = {"
index=0
for file; do
    name=${file##*/}
    echo "{\"${name%.*}\", (const char *)text_$index},"
    index=$((index + 1))
done
echo '{0, 0}};'
