#!/bin/sh
# Prints C source that holds files, so that a copied binary is complete. See embed.h.
# Usage: embed.sh NAME FILE...
set -eu

name=$1
shift
echo '#include "util/embed.h"'
echo "const struct embedded_file ${name}[] = {"
for file; do
	echo "{ \"${file##*/}\", { (const char *)(const unsigned char[]){"
	od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
	echo "0 }, $(wc -c <"$file") } },"
done
echo '{ 0 } };'
