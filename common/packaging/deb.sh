#!/bin/sh
# Makes a Debian package of the tree that "make deb" has installed, and prints its path.
# Usage: deb.sh PACKAGE VERSION BUILD-DIRECTORY
set -eu
umask 022

package=$1 version=$2 build=$3
root=debian/$package
target=$($CC -dumpmachine)
DEB_HOST_ARCH=$(dpkg-architecture --host-type "$target" --query DEB_HOST_ARCH 2>/dev/null)
export DEB_HOST_ARCH
file=${package}_${version}_$DEB_HOST_ARCH.deb

cd "$build/deb"
mkdir "$root/DEBIAN"
"$($CC -print-prog-name=strip)" "$root"/usr/bin/*
gzip -9n "$root"/usr/share/man/man?/*

# dpkg-shlibdeps insists on being in a source package.
printf 'Source: %s\n\nPackage: %s\nArchitecture: any\n' "$package" "$package" >debian/control
depends=$(dpkg-shlibdeps --warnings=0 -O "$root"/usr/bin/*)

cat >"$root/DEBIAN/control" <<CONTROL
Package: $package
Version: $version
Architecture: $DEB_HOST_ARCH
Maintainer: ${DEBFULLNAME:-$package} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${depends#*=}
Suggests: libdebuginfod1
Section: devel
Priority: optional
Description: offline profiling for Linux on Arm
 Records .apc captures on a board that has no network to a host, converts
 scheduling logs into them, and analyses and draws them without Arm Streamline.
CONTROL

dpkg-deb --root-owner-group --build "$root" "../$file" >/dev/null
echo "$build/$file"
