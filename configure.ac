dnl Probes for the compiler and the libraries, and writes config.mk for the Makefile, which runs
dnl this itself. Pass options as make CONFIGURE_FLAGS=--without-dump.
AC_PREREQ([2.69])
AC_INIT([gator-tools], [1.0.0])
AC_PROG_CC
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])

AC_ARG_WITH([dump],
	[AS_HELP_STRING([--without-dump], [leave out gator-dump and the libraries that it needs])],
	[], [with_dump=check])

AC_ARG_WITH([unwind],
	[AS_HELP_STRING([--without-unwind], [leave out libdw, and the use of unwind tables])],
	[], [with_unwind=check])

AC_ARG_WITH([debuginfod],
	[AS_HELP_STRING([--without-debuginfod], [leave out gator-dump's use of DEBUGINFOD_URLS])],
	[], [with_debuginfod=check])

AC_ARG_WITH([zstd],
	[AS_HELP_STRING([--without-zstd], [leave out gator-convert's reading of perf record -z])],
	[], [with_zstd=check])

AS_CASE([" $LDFLAGS "], [*" -static "*], [static=--static], [static=])

dnl GATOR_PACKAGES(PREFIX, PACKAGES, IF-MISSING): sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([GATOR_PACKAGES], [
	AC_MSG_CHECKING([for $2])
	AS_IF([$PKG_CONFIG --exists $2], [
		AC_MSG_RESULT([yes])
		$1_CFLAGS=`$PKG_CONFIG --cflags $2 | sed 's/-I/-isystem /g'`
		$1_LIBS=`$PKG_CONFIG $static --libs $2`
	], [
		AC_MSG_RESULT([no])
		$3
	])
])

GATOR_PACKAGES([XML], [libxml-2.0],
	[AC_MSG_ERROR([libxml2 and pkg-config are required; 'make setup' installs them])])

dnl Debian's libxml2 uses ICU, which is C++, for unusual encodings. Its data would add 30 MB to
dnl each static program. Given none, it refuses those encodings. The .pc file also omits liblzma.
AS_CASE([$static,$XML_LIBS], [--static,*-licudata*], [
	icu_major=`$PKG_CONFIG --modversion icu-uc | cut -d. -f1`
	XML_LIBS="-Wl,--defsym=icudt${icu_major}_dat=0 $XML_LIBS -llzma -lstdc++"
])

have_dump=no
AS_IF([test "$with_dump" != no], [
	have_dump=yes
	GATOR_PACKAGES([DUMP], [libdw libelf capstone zlib liblzma libarchive], [have_dump=no])
	AC_CHECK_LIB([iberty], [cplus_demangle], [DUMP_LIBS="$DUMP_LIBS -liberty"], [have_dump=no])
	AS_CASE([$have_dump,$with_dump],
		[no,yes], [AC_MSG_ERROR([gator-dump lacks a library; 'make setup' installs it])],
		[no,*], [AC_MSG_WARN([gator-dump is left out for want of a library; see 'make setup'])])
])

dnl libdebuginfod is loaded only when a server is named, which a static program cannot do.
AS_IF([test "$have_dump" = yes && test "$with_debuginfod" != no], [
	have_debuginfod=no
	AS_IF([test -z "$static"], [AC_CHECK_HEADER([elfutils/debuginfod.h], [have_debuginfod=yes])])
	AS_CASE([$have_debuginfod,$with_debuginfod],
		[yes,*], [
			DUMP_CFLAGS="$DUMP_CFLAGS -DHAVE_DEBUGINFOD"
			AC_CHECK_FUNC([dlopen], [], [DUMP_LIBS="$DUMP_LIBS -ldl"])
		],
		[no,yes], [AC_MSG_ERROR([debuginfod needs libdebuginfod and dynamic linking])])
])

dnl When cross-compiling, pkg-config may be describing the host's library, so link with it too.
have_unwind=0
AS_IF([test "$with_unwind" != no], [
	GATOR_PACKAGES([UNWIND], [libdw libelf], [UNWIND_LIBS=])
	AC_CHECK_LIB([dw], [dwarf_cfi_addrframe], [have_unwind=1], [UNWIND_LIBS=], [$UNWIND_LIBS])
	AS_CASE([$have_unwind,$with_unwind],
		[0,yes], [AC_MSG_ERROR([unwind tables need libdw; 'make setup' installs it])],
		[0,*], [AC_MSG_WARN([without libdw, only programs with frame pointers get whole stacks])])
])

have_zstd=0
AS_IF([test "$with_zstd" != no], [
	GATOR_PACKAGES([ZSTD], [libzstd], [ZSTD_LIBS=])
	AS_IF([test -n "$ZSTD_LIBS"],
		[AC_CHECK_LIB([zstd], [ZSTD_decompressStream], [have_zstd=1], [ZSTD_LIBS=], [$ZSTD_LIBS])])
	AS_CASE([$have_zstd,$with_zstd],
		[0,yes], [AC_MSG_ERROR([compressed recordings need libzstd; 'make setup' installs it])])
])

cat >config.mk <<EOF
VERSION = $PACKAGE_VERSION
HAVE_DUMP = $have_dump
XML_CFLAGS = $XML_CFLAGS
XML_LIBS = $XML_LIBS
DUMP_CFLAGS = $DUMP_CFLAGS
DUMP_LIBS = $DUMP_LIBS
HAVE_UNWIND_TABLES = $have_unwind
UNWIND_CFLAGS = $UNWIND_CFLAGS
UNWIND_LIBS = $UNWIND_LIBS
HAVE_ZSTD = $have_zstd
ZSTD_CFLAGS = $ZSTD_CFLAGS
ZSTD_LIBS = $ZSTD_LIBS
EOF
AC_OUTPUT
