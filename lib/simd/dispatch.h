/* Choosing kernels at run time.  A kernel source is built once for each instruction set, and
 * each build defines one table of functions: NAME_generic, NAME_avx2 or NAME_avx512.
 *
 *     in a header:    PSI_DECLARE_KERNELS(psi_x_kernels_t, psi_x_kernels);
 *     in the source:  const psi_x_kernels_t PSI_KERNEL_TABLE(psi_x_kernels) = {...};
 *     in create:      handle->kernels = PSI_SELECT_KERNELS(psi_x_kernels);
 */
#ifndef PSI_SIMD_DISPATCH_H
#define PSI_SIMD_DISPATCH_H

typedef enum {
    PSI_ISA_GENERIC,
    PSI_ISA_AVX2,
    PSI_ISA_AVX512
} psi_isa_t;

/* The best that this build and processor have, capped by PHYSSIM_ISA. */
psi_isa_t psi_usable_isa(void);

#define PSI_DECLARE_KERNELS(type, name) extern const type name##_generic, name##_avx2, name##_avx512

#if defined(PSI_BUILD_AVX512)
#define PSI_KERNEL_TABLE(name) name##_avx512
#elif defined(PSI_BUILD_AVX2)
#define PSI_KERNEL_TABLE(name) name##_avx2
#else
#define PSI_KERNEL_TABLE(name) name##_generic
#endif

#if defined(HAVE_AVX512)
#define PSI_SELECT_KERNELS(name) \
    ((const void *[]){&name##_generic, &name##_avx2, &name##_avx512}[psi_usable_isa()])
#elif defined(HAVE_X86_DISPATCH)
#define PSI_SELECT_KERNELS(name) ((const void *[]){&name##_generic, &name##_avx2}[psi_usable_isa()])
#else
#define PSI_SELECT_KERNELS(name) (&name##_generic)
#endif

#endif
