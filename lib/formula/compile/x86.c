#include "formula/compile/x86.h"

#include <string.h>

void psi_put_bytes(psi_machine_code_t *code, const void *bytes, size_t count)
{
    memcpy(code->bytes + code->size, bytes, count);
    code->size += count;
}

void psi_put_addition(psi_machine_code_t *code, int target, int8_t amount)
{
    PSI_PUT(code, 0x48 | target >> 3, 0x83, 0xc0 | (target & 7), (uint8_t)amount);
}

/* Intel 64 and IA-32 Architectures Software Developer's Manual, volume 2, section 2.3. */
void psi_put_vex(psi_machine_code_t *code, unsigned opcode, int target, int first,
                 psi_x86_operand_t second)
{
    unsigned map = opcode >> 16, fields = (opcode >> 8 & 0x87) | (15U - first) << 3;
    unsigned low_target = (unsigned)(target < 8) << 7;
    if (map == 1 && !(opcode & PSI_VEX_W) && second.number < 8)
        PSI_PUT(code, 0xc5, low_target | fields);
    else
        PSI_PUT(code, 0xc4, low_target | 0x40 | (second.number < 8) << 5 | map, fields);
    unsigned mode = !second.is_memory ? 3 : second.offset < 128 ? 1 : 2;
    PSI_PUT(code, opcode & 0xff, mode << 6 | (target & 7) << 3 | (second.number & 7));
    if (second.is_memory)
        psi_put_bytes(code, &second.offset, mode == 1 ? 1 : 4);
}

/* Section 2.7.  A short offset counts in whole vectors. */
void psi_put_evex(psi_machine_code_t *code, unsigned opcode, unsigned masking, int target,
                  int first, psi_x86_operand_t second)
{
    unsigned high_bits = (target & 8) << 4 | (second.number & 24) << 2 | (target & 16);
    PSI_PUT(code, 0x62, (high_bits ^ 0xf0) | opcode >> 16, 0x85 | (~first & 15) << 3,
            masking | 0x40 | (~first & 16) >> 1);
    int32_t vectors = second.offset / 64;
    unsigned mode = !second.is_memory ? 3 : vectors < 128 ? 1 : 2;
    PSI_PUT(code, opcode & 0xff, mode << 6 | (target & 7) << 3 | (second.number & 7));
    if (second.is_memory)
        psi_put_bytes(code, mode == 1 ? &vectors : &second.offset, mode == 1 ? 1 : 4);
}
