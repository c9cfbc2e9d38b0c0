#include "simd/dispatch.h"

#include "core/system/system.h"

#include <physsim/core.h>

static const char *const isa_names[] = {"generic", "avx2", "avx512"};

static psi_isa_t best_isa(void)
{
#ifdef HAVE_X86_DISPATCH
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
#ifdef HAVE_AVX512
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl"))
            return PSI_ISA_AVX512;
#endif
        return PSI_ISA_AVX2;
    }
#endif
    return PSI_ISA_GENERIC;
}

psi_isa_t psi_usable_isa(void)
{
    psi_isa_t best = best_isa();
    for (psi_isa_t isa = PSI_ISA_GENERIC; isa < best; isa++)
        if (psi_environment_is("PHYSSIM_ISA", isa_names[isa]))
            return isa;
    return best;
}

const char *ps_instruction_set(void)
{
    return isa_names[psi_usable_isa()];
}
