#!/bin/sh
# Makes what musl-gcc lacks for building the tree: a static libxml2, and the headers that belong to
# no C library. Those are linked one by one, so that none of glibc's can stand in for musl's.
#
# Usage: make-root.sh LIBXML2-SOURCE ROOT
set -eu

# The variables that the caller gave to make are not meant for libxml2.
unset MAKEFLAGS

source=$(realpath "$1") root=$(realpath -m "$2")
rm -rf "$root"
mkdir -p "$root/include" "$root/libxml2"

for header in linux asm-generic "$(gcc -print-multiarch)/asm" \
	archive.h archive_entry.h dwarf.h elfutils gelf.h libelf.h libiberty lzma lzma.h zconf.h zlib.h \
	zstd.h zstd_errors.h; do
	ln -s "/usr/include/$header" "$root/include"
done

# Debian's patches leave the generated makefiles looking out of date.
cd "$root/libxml2"
"$source/configure" --quiet CC=musl-gcc CFLAGS=-O0 --prefix="$root" \
	--disable-shared --disable-maintainer-mode --disable-dependency-tracking \
	--with-minimum --with-tree --with-push --with-output --with-iconv --without-lzma --without-python
make install-libLTLIBRARIES install-pkgconfigDATA
make -C include install
