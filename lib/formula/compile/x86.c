#include "formula/compile/x86.h"

#include <string.h>

void psi_put_bytes(psi_machine_code_t *code, const void *bytes, size_t count)
{
    memcpy(code->bytes + code->size, bytes, count);
    code->size += count;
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
