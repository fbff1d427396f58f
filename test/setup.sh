#!/bin/sh
# Installs the Debian packages that the given make goals need, and only those that are missing.
# The word "runtimes" adds other people's programs, which a few tests record.
# Some packages must not or cannot be installed, and are unpacked under build/unpacked instead.
set -eu

packages='gcc libc6-dev make autoconf pkg-config libxml2-dev libdw-dev libelf-dev
	libcapstone-dev libiberty-dev zlib1g-dev liblzma-dev libdebuginfod-dev libarchive-dev libzstd-dev'
architectures=
unpacked=build/unpacked
wanted=

for goal; do
	case $goal in
	check | sanitize)
		packages="$packages bats jq python3 g++ binutils util-linux procps iproute2 dpkg-dev
			debuginfod dwz xz-utils linux-perf tmux"
		;;
	runtimes) packages="$packages sqlite3 golang-go rustc default-jdk-headless nodejs redis-tools" ;;
	deb) packages="$packages dpkg-dev" ;;
	fuzz) packages="$packages clang libclang-rt-dev python3" ;;
	lint) packages="$packages clang-format clang-tidy shellcheck flake8 mandoc npm" ;;
	check-browser)
		packages="$packages bats jq python3 g++ binutils iproute2 npm chromium-headless-shell
			firefox-esr fonts-dejavu-core"
		;;
	check-arm)
		architectures='armhf arm64'
		wanted="$wanted vmlinuz perf"
		packages="$packages bats jq python3 iproute2 cpio qemu-system-arm
			g++-arm-linux-gnueabihf g++-aarch64-linux-gnu"
		;;
	check-musl)
		wanted="$wanted libxml2"
		packages="$packages bats jq python3 binutils util-linux iproute2 dpkg-dev musl-tools"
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

# Installing a kernel would put it in /boot, and bring the tools that make it bootable.
# This one has 16 KiB pages, which no other board has.
unpack_vmlinuz() {
	image=$(apt-cache depends linux-image-6.12-arm64-16k:arm64 | awk '$1 == "Depends:" { print $2 }')
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${image:?Debian has no Linux 6.12 for arm64}"
	dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards './boot/vmlinuz-*'
	mv boot/vmlinuz-* vmlinuz
}

# An Arm perf would take the place of this machine's own, and so would the Perl that it asks for.
unpack_perf() {
	libraries=$(apt-cache depends --recurse --important linux-perf:arm64 | grep -E '^(lib|zlib).*:arm64$')
	# shellcheck disable=SC2086
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download linux-perf:arm64 $libraries
	for archive in ./*.deb; do
		dpkg-deb --extract "$archive" perf
	done
}

# Few machines list source packages, so they are listed here, from wherever the binaries come.
unpack_libxml2() {
	# shellcheck disable=SC2016
	apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >sources.list
	mkdir -p lists/partial
	set -- -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$PWD/sources.list" \
		-o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD"
	apt-get "$@" update
	apt-get "$@" source --download-only libxml2

	# apt has checked the files. Their uploader's key is not on most machines.
	dpkg-source -q --no-check --extract libxml2_*.dsc libxml2
}

missing=
for package in $packages; do
	case $package in
	linux-perf) command -v perf >/dev/null && continue ;;
	pkg-config | bats | npm) command -v "$package" >/dev/null && continue ;;
	esac
	is_installed "$package" || missing="$missing $package"
done
absent=
for name in $wanted; do
	[ -e "$unpacked/$name" ] || absent="$absent $name"
done
[ -n "$missing$absent" ] || exit 0

for architecture in $architectures; do
	as_root dpkg --add-architecture "$architecture"
done
as_root apt-get -qq update

if [ -n "$missing" ]; then
	echo "Installing:$missing"
	# shellcheck disable=SC2086
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing >/dev/null

	# What configure found before is out of date.
	mkdir -p build
	touch build/setup.stamp
fi

for name in $absent; do
	echo "Unpacking: $name"
	work=$unpacked/$name.partial
	rm -rf "$work"
	mkdir -p "$work"
	(cd "$work" && "unpack_$name")
	mv "$work/$name" "$unpacked"
	rm -rf "$work"
done
