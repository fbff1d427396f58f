#!/bin/sh
# Installs the Debian packages that the given make goals need, and only those that are missing.
# The word "runtimes" adds the large ones that only test/runtimes.bats uses.
set -eu

packages='gcc libc6-dev make autoconf pkg-config libxml2-dev libdw-dev libelf-dev
	libcapstone-dev libiberty-dev zlib1g-dev liblzma-dev libdebuginfod-dev'
architectures=

for goal; do
	case $goal in
	check | sanitize)
		packages="$packages bats jq python3 g++ binutils util-linux procps iproute2 dpkg-dev
			debuginfod dwz xz-utils"
		;;
	runtimes) packages="$packages sqlite3 golang-go rustc default-jdk-headless nodejs" ;;
	deb) packages="$packages dpkg-dev" ;;
	fuzz) packages="$packages clang libclang-rt-dev python3" ;;
	lint) packages="$packages clang-format clang-tidy shellcheck flake8 mandoc npm" ;;
	check-browser) packages="$packages bats jq python3 g++ binutils iproute2 npm chromium-headless-shell fonts-dejavu-core" ;;
	check-arm)
		architectures='armhf arm64'
		packages="$packages bats jq python3 iproute2 cpio qemu-system-arm
			g++-arm-linux-gnueabihf g++-aarch64-linux-gnu"
		;;
	bench) packages="$packages linux-perf mawk jq npm chromium-headless-shell" ;;
	esac
done

# The emulated boards take their kernels and busybox from Debian's installer.
for architecture in $architectures; do
	packages="$packages debian-installer-12-netboot-$architecture"
	for package in pkgconf libxml2-dev libdw-dev libbz2-dev liblzma-dev; do
		packages="$packages $package:$architecture"
	done
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
	echo "This is not Debian or Ubuntu. Install your system's equivalents of:"
	# shellcheck disable=SC2086
	printf '  %s\n' $packages | sort -u
	exit 0
fi

# A bare name would match the package of a foreign architecture too.
is_installed() {
	case $1 in
	*:*) ;;
	*) set -- "$1:$(dpkg --print-architecture)" "$1:all" ;;
	esac
	dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep -q 'ok installed'
}

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

missing=
for package in $packages; do
	case $package in
	linux-perf) command -v perf >/dev/null && continue ;;
	pkg-config | bats | npm) command -v "$package" >/dev/null && continue ;;
	esac
	is_installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
for architecture in $architectures; do
	as_root dpkg --add-architecture "$architecture"
done
as_root apt-get -qq update
# shellcheck disable=SC2086
as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing >/dev/null

# What configure found before is out of date.
mkdir -p build
touch build/setup.stamp
