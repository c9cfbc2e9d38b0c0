/* The encoding of the few x86-64 instructions that the emitter needs. */
#ifndef PSI_FORMULA_COMPILE_X86_H
#define PSI_FORMULA_COMPILE_X86_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writers assume that there is room. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} psi_machine_code_t;

/* None of these needs an index byte as a base. */
enum {
    PSI_RAX = 0,
    PSI_RCX = 1,
    PSI_RDX = 2,
    PSI_RBX = 3,
    PSI_RBP = 5,
    PSI_RSI = 6,
    PSI_R13 = 13,
    PSI_R14 = 14
};

/* A vector register, or the memory at a general register plus an offset. */
typedef struct {
    bool is_memory;
    int number;
    int32_t offset;
} psi_x86_operand_t;

/* The fields of a VEX prefix, above the opcode's own byte. */
enum {
    PSI_VEX_66 = 1 << 8,
    PSI_VEX_F2 = 3 << 8,
    PSI_VEX_256 = 1 << 10,
    PSI_VEX_W = 1 << 15,
    PSI_VEX_0F = 1 << 16,
    PSI_VEX_0F38 = 2 << 16,
    PSI_VEX_0F3A = 3 << 16
};

void psi_put_bytes(psi_machine_code_t *code, const void *bytes, size_t count);

#define PSI_PUT(code, ...) \
    psi_put_bytes(code, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* Add to a general register. */
void psi_put_addition(psi_machine_code_t *code, int target, int8_t amount);

/* target = first op second.  `first` is 0 for an instruction that has none. */
void psi_put_vex(psi_machine_code_t *code, unsigned opcode, int target, int first,
                 psi_x86_operand_t second);

/* The same on eight doubles, with 32 registers.  `masking` is 0 or has these bits. */
enum {
    PSI_MASK_K1 = 1,
    PSI_MASK_ZEROING = 0x80
};

void psi_put_evex(psi_machine_code_t *code, unsigned opcode, unsigned masking, int target,
                  int first, psi_x86_operand_t second);

#endif
