#!/bin/sh
# Usage: package.sh dist|deb FOLDER
# Writes the source tarball to FOLDER, and for deb the Debian package that is built from it.
set -eu
umask 022
defined() { sed -n "s/^#define $1 \"\(.*\)\"/\1/p" base/version.h; }
version=$(defined GPUPLAN_VERSION)
released=$(defined GPUPLAN_RELEASE_DATE)
name=gpuplan-$version
mkdir -p "$2"
out=$(cd "$2" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM

# Only tracked files, so that a quote left in the checkout is not shipped.
copy_sources() {
    mkdir "$stage/$name"
    if [ -e .git ]; then git -c core.quotePath=off ls-files; else cat MANIFEST; fi \
        > "$stage/$name/MANIFEST"
    tar -cf "$stage/files.tar" -T "$stage/$name/MANIFEST"
    tar -xf "$stage/files.tar" -C "$stage/$name"
}

# The same sources give the same bytes. It needs GNU tar.
write_tarball() {
    tar -cf "$stage/$name.tar" -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner \
        --mode=u+w,go=rX --mtime="$released 00:00Z" "$name"
    gzip -9n "$stage/$name.tar"
    mv "$stage/$name.tar.gz" "$out"
    echo "Wrote $out/$name.tar.gz"
}

write_debian_folder() {
    maintainer="${DEBFULLNAME:-The gpuplan authors} <${DEBEMAIL:-gpuplan@maintainers.invalid}>"
    cp -R packaging/debian debian
    {
        echo "Source: gpuplan"
        echo "Maintainer: $maintainer"
        echo "Build-Depends: debhelper-compat (= 13)$(sh tools/deps.sh build-depends)"
        cat packaging/debian/control
    } > debian/control
    { cat packaging/debian/copyright; sed '1,4d; s/^$/./; s/^/ /' LICENSE; } > debian/copyright
    printf 'gpuplan (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
        "$version" "$version" "$maintainer" "$(date -uR -d "$released")" > debian/changelog
}

build_package() {
    cd "$stage/$name"
    write_debian_folder
    unset MAKEFLAGS MAKELEVEL MFLAGS BUILD
    DEB_BUILD_OPTIONS=${DEB_BUILD_OPTIONS-nocheck} DEB_BUILD_PROFILES=${DEB_BUILD_PROFILES-nocheck} \
        dpkg-buildpackage --build=binary --no-sign
    for package in "$stage"/*.deb; do
        mv "$package" "$out"
        echo "Wrote $out/${package##*/}"
    done
}

copy_sources
write_tarball
[ "$1" = dist ] || build_package
