/* math.h, with a fused multiply-add that rounds once.  MinGW's rounds several times, so there ours
 * stands in wherever the instruction cannot be used.  It is built on every x86-64 system, so that
 * it can be tested against the instruction. */
#ifndef PSI_CORE_SYSTEM_FMA_H
#define PSI_CORE_SYSTEM_FMA_H

#include <math.h>

#if defined(__x86_64__) && defined(__SIZEOF_FLOAT128__)
#define PSI_HAVE_SOFTWARE_FMA
double psi_software_fma(double a, double b, double c) __attribute__((const));
float psi_software_fmaf(float a, float b, float c) __attribute__((const));
#endif

#if defined(_WIN32) && defined(__FMA__)
#define fma __builtin_fma /* which is the instruction even without optimisation */
#define fmaf __builtin_fmaf
#elif defined(_WIN32) && defined(PSI_HAVE_SOFTWARE_FMA)
#define fma psi_software_fma
#define fmaf psi_software_fmaf
#endif

#endif
