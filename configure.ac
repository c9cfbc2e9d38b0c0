AC_PREREQ([2.69])
AC_INIT([libphyssim], [1.1.0])
AC_CONFIG_SRCDIR([include/physsim/physsim.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AM_MAINTAINER_MODE([enable])

dnl libtool's current:revision:age.  A release that adds functions raises current
dnl and age together, so the soname stays libphyssim.so.1.
AC_SUBST([LIBRARY_VERSION_INFO], [2:0:1])

: ${CFLAGS="-O3 -g"}
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_AWK
AC_PROG_LN_S
dnl With pic-only, one set of objects serves both libraries, and the static one
dnl can go into a plug-in.
LT_INIT([pic-only win32-dll])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is needed to generate configure])])
PKG_PROG_PKG_CONFIG

AS_CASE([$host_os], [mingw* | windows*], [is_windows=yes], [is_windows=no])
AM_CONDITIONAL([WINDOWS], [test $is_windows = yes])

dnl In strict C11, MinGW hides the Bessel functions.
AC_SUBST([SYSTEM_CFLAGS], [])
AS_IF([test $is_windows = yes], [SYSTEM_CFLAGS=-std=gnu11])

AC_SEARCH_LIBS([fma], [m], [], [AC_MSG_ERROR([libm is required])])
AS_IF([test $is_windows = no],
  [AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are required])])])
AC_CHECK_FUNCS([sched_getaffinity madvise])
AC_CHECK_DECLS([MADV_HUGEPAGE], [], [], [[#include <sys/mman.h>]])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl PS_LINKS(description, variable, flags, program): does it build with these flags?
AC_DEFUN([PS_LINKS], [
  AC_MSG_CHECKING([for $1])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $3"
  AC_LINK_IFELSE([$4], [$2=yes], [$2=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$$2])])

echo 'PROBE { global: main; local: *; };' > conftest.map
PS_LINKS([linker version scripts], [have_version_script], [-Wl,--version-script=conftest.map],
  [AC_LANG_PROGRAM()])
rm -f conftest.map
AM_CONDITIONAL([HAVE_VERSION_SCRIPT], [test $have_version_script = yes])

PS_LINKS([linker symbol wrapping], [have_wrap], [-Wl,--wrap=calloc], [AC_LANG_PROGRAM()])
AM_CONDITIONAL([HAVE_LINKER_WRAP], [test $have_wrap = yes])

dnl On Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned.
dnl The assembler of binutils 2.38 can make the moves unaligned.  All objects get its flag, since
dnl CFLAGS may enable AVX.
avx_is_safe=yes
AC_CHECK_DECL([__clang__], [is_clang=yes], [is_clang=no])
AS_IF([test $is_windows = yes && test $is_clang = no],
  [unaligned=-Wa,-muse-unaligned-vector-move
   PS_LINKS([unaligned vector moves], [avx_is_safe], [$unaligned], [AC_LANG_PROGRAM()])
   AS_IF([test $avx_is_safe = yes], [SYSTEM_CFLAGS="$SYSTEM_CFLAGS $unaligned"],
     [AC_CHECK_DECL([__AVX__],
       [AC_MSG_ERROR([AVX on Windows needs binutils 2.38 or Clang; take it out of CFLAGS])])])])

AC_ARG_ENABLE([dispatch],
  [AS_HELP_STRING([--disable-dispatch], [build only the generic kernels])])
have_dispatch=no
AS_IF([test "x$enable_dispatch" != xno && test $avx_is_safe = yes],
  [PS_LINKS([x86 run-time dispatch], [have_dispatch], [-mavx2 -mfma -mavx512f -mavx512dq -mavx512vl],
    [AC_LANG_PROGRAM([[#include <immintrin.h>]], [[return __builtin_cpu_supports("avx512dq");]])])])
AS_IF([test $have_dispatch = yes],
  [AC_DEFINE([HAVE_X86_DISPATCH], [1], [Define to build the AVX2 kernels.])])

AC_ARG_ENABLE([avx512], [AS_HELP_STRING([--disable-avx512], [leave out the AVX-512 kernels])])
have_avx512=$have_dispatch
AS_IF([test "x$enable_avx512" = xno], [have_avx512=no])
AS_IF([test $have_avx512 = yes], [AC_DEFINE([HAVE_AVX512], [1], [Define to build the AVX-512 kernels.])])
AM_CONDITIONAL([HAVE_AVX512], [test $have_avx512 = yes])

dnl With -fipa-ra, GCC 12 leaves out vzeroupper after a call to a local function, and
dnl each later call into SSE code, such as a callback, stalls.
PS_LINKS([-fno-ipa-ra], [have_ipa_ra], [-Werror -fno-ipa-ra], [AC_LANG_PROGRAM()])
AVX_CFLAGS="-mavx2 -mfma"
AS_IF([test $have_ipa_ra = yes], [AVX_CFLAGS="$AVX_CFLAGS -fno-ipa-ra"])
AC_SUBST([AVX_CFLAGS])
AM_CONDITIONAL([HAVE_X86_DISPATCH], [test $have_dispatch = yes])

AC_ARG_WITH([klu],
  [AS_HELP_STRING([--with-klu], [factor sparse systems with SuiteSparse KLU @<:@default: if found@:>@])])
have_klu=no
dnl SuiteSparse ships KLU.pc since version 7.  Older ones must be on the compiler's paths.
AS_IF([test "x$with_klu" != xno],
  [saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
   PKG_CHECK_MODULES([KLU], [KLU], [CPPFLAGS="$CPPFLAGS $KLU_CFLAGS" LIBS="$KLU_LIBS $LIBS"], [:])
   AC_CHECK_HEADERS([klu.h suitesparse/klu.h],
     [AC_SEARCH_LIBS([klu_factor], [klu], [have_klu=yes])
      break])
   AS_IF([test $have_klu = no], [CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS])])
AS_IF([test $have_klu = yes], [AC_DEFINE([HAVE_KLU], [1], [Define to use SuiteSparse KLU.])],
  [test "x$with_klu" = xyes],
  [AC_MSG_ERROR([--with-klu was given, but SuiteSparse KLU was not found (Debian: libsuitesparse-dev)])])

dnl PS_STATIC_DEPENDENCIES(libraries): what a dependency itself needs, which a static link must name.
AC_DEFUN([PS_STATIC_DEPENDENCIES],
  [for library in $1; do
     AC_CHECK_LIB([$library], [main], [STATIC_DEPENDENCIES="$STATIC_DEPENDENCIES -l$library"])
   done])
AC_SUBST([STATIC_DEPENDENCIES], [])
AS_IF([test $have_klu = yes], [PS_STATIC_DEPENDENCIES([amd colamd btf suitesparseconfig])])

AC_ARG_WITH([lapack],
  [AS_HELP_STRING([--with-lapack], [factor large dense systems with LAPACK @<:@default: no@:>@])],
  [], [with_lapack=no])
AS_IF([test "x$with_lapack" != xno],
  [AC_SEARCH_LIBS([dgemm_], [blas openblas], [], [with_lapack=missing])
   AC_SEARCH_LIBS([dgetrf_], [lapack openblas], [], [with_lapack=missing])
   AS_IF([test "x$with_lapack" = xmissing],
     [AC_MSG_ERROR([--with-lapack was given, but LAPACK was not found (Debian: liblapack-dev)])])
   PS_STATIC_DEPENDENCIES([gfortran quadmath])
   AC_DEFINE([HAVE_LAPACK], [1], [Define to use LAPACK.])])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test $have_check = yes])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([GNUmakefile])
AC_OUTPUT

AC_MSG_NOTICE([KLU: $have_klu, LAPACK: $with_lapack, x86 dispatch: $have_dispatch, Check: $have_check])
