/* The floating-point mode.  These stay out of line so that no arithmetic moves across them.
 * Sticky exception flags may be left raised, as any libm function leaves them. */
#include "core/call.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

/* The lower half of a mode is MXCSR, and the upper half the x87 control word.  MinGW's libm
 * computes on the x87, to a precision that differs between threads, and glibc's strtod() rounds as
 * it does. */
enum {
    PLAIN_MODE = 0x037f << 16 | 0x1f80, /* no traps, rounding to nearest, full precision */
    FLUSH_BITS = 0x8040,                /* flush-to-zero and denormals-are-zero */
    EXCEPTION_BITS = 0x3f               /* the sticky flags of MXCSR, and the masks of the x87 */
};

static uint16_t read_x87_control(void)
{
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return control;
}

static uint64_t read_mode(void)
{
    return (uint64_t)read_x87_control() << 16 | (_mm_getcsr() & 0xffff & ~(unsigned)EXCEPTION_BITS);
}

static void write_mode(uint64_t mode)
{
    _mm_setcsr((uint16_t)mode | (_mm_getcsr() & EXCEPTION_BITS));
    uint16_t control = (uint16_t)(mode >> 16);
    if (control == read_x87_control())
        return;
    if (~control & EXCEPTION_BITS)
        __asm__ volatile("fnclex"); /* the x87 traps on a flag that was raised while masked */
    __asm__ volatile("fldcw %0" : : "m"(control));
}

#elif defined(__aarch64__)

/* FPCR: zero rounds to nearest with no traps, and bit 24 flushes to zero. */
enum {
    PLAIN_MODE = 0,
    FLUSH_BITS = 1 << 24
};

static uint64_t read_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#endif

#if defined(__x86_64__) || defined(__aarch64__)

/* Writing the register stalls the pipeline, and the mode is usually right already. */
static uint64_t exchange_mode(uint64_t wanted)
{
    uint64_t found = read_mode();
    if (found != wanted)
        write_mode(wanted);
    return found;
}

psi_float_mode_t psi_set_float_mode(psi_subnormals_t subnormals)
{
    return exchange_mode(PLAIN_MODE | (subnormals == PSI_FLUSH_SUBNORMALS ? FLUSH_BITS : 0));
}

void psi_restore_float_mode(const psi_float_mode_t *saved)
{
    exchange_mode(*saved);
}

#else

psi_float_mode_t psi_set_float_mode(psi_subnormals_t subnormals)
{
    (void)subnormals;
    fenv_t saved;
    feholdexcept(&saved);
    fesetround(FE_TONEAREST);
    return saved;
}

void psi_restore_float_mode(const psi_float_mode_t *saved)
{
    fesetenv(saved);
}

#endif
