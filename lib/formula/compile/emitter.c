/* One pass over the instructions.  When the registers run out, the value that is needed last goes
 * to its place in the frame (Belady's rule).  A program with lanes loops over them, a vector at a
 * time: four with AVX2, and eight with AVX-512. */
#include "formula/compile/emitter.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    MOST_REGISTERS = 32, /* the last of which is scratch */
    NONE = -1,
    WIDE = 8,         /* lanes */
    MOST_BYTES = 1024 /* for one instruction, with its spills */
};

#define NEVER UINT32_MAX

enum {
    LOAD = PSI_VEX_0F | 0x10,
    STORE = PSI_VEX_0F | 0x11,
    MOVE = PSI_VEX_0F | PSI_VEX_66 | 0x28,
    ROOT = PSI_VEX_0F | 0x51,
    AND = PSI_VEX_0F | PSI_VEX_66 | 0x54,
    AND_NOT = PSI_VEX_0F | PSI_VEX_66 | 0x55,
    XOR = PSI_VEX_0F | PSI_VEX_66 | 0x57,
    COMPARE = PSI_VEX_0F | 0xc2,
    ROUND = PSI_VEX_0F3A | PSI_VEX_66 | 0x09, /* 2 more for a scalar */
    BLEND_BY_MASK = PSI_VEX_0F38 | PSI_VEX_66 | 0x65,
    BLEND = PSI_VEX_0F3A | PSI_VEX_66 | 0x4b,
    FUSED = PSI_VEX_0F38 | PSI_VEX_66 | PSI_VEX_W /* the 231 forms; 1 more for a scalar */
};

/* An opcode's last byte, or a comparison's predicate. */
static const uint8_t codes[PSI_OPERATION_COUNT] = {[PSI_ADD] = 0x58,
                                                   [PSI_MULTIPLY] = 0x59,
                                                   [PSI_SUBTRACT] = 0x5c,
                                                   [PSI_MIN] = 0x5d,
                                                   [PSI_DIVIDE] = 0x5e,
                                                   [PSI_MAX] = 0x5f,
                                                   [PSI_EQUAL] = 0,
                                                   [PSI_LESS] = 1,
                                                   [PSI_LESS_EQUAL] = 2,
                                                   [PSI_NOT_EQUAL] = 4,
                                                   [PSI_MULTIPLY_ADD] = 0xb8,
                                                   [PSI_MULTIPLY_SUBTRACT] = 0xba,
                                                   [PSI_NEGATE_MULTIPLY_ADD] = 0xbc};

typedef struct {
    uint32_t next_use; /* an instruction, or NEVER */
    uint32_t input;    /* 1 + its index among the inputs, or 0 */
    int holder;        /* a register, or NONE */
    bool is_unsaved;   /* only its register has it */
} value_t;

typedef struct {
    psi_machine_code_t *code;
    size_t lanes, vector_lanes;
    int scratch;          /* the register above all that hold values */
    unsigned width, type; /* the VEX fields for any instruction, and for arithmetic */
    int inputs, outputs, frame;
    value_t *values;               /* of each node */
    uint32_t (*later_uses)[3];     /* of each instruction's operands */
    uint32_t held[MOST_REGISTERS]; /* a node, or NEVER */
    unsigned pinned;               /* registers that the instruction in hand reads */
} emitter_t;

static psi_x86_operand_t in_register(int number)
{
    return (psi_x86_operand_t){.number = number};
}

static psi_x86_operand_t in_array(const emitter_t *emitter, int base, uint32_t index)
{
    return (psi_x86_operand_t){true, base, (int32_t)(index * emitter->lanes * sizeof(double))};
}

static psi_x86_operand_t in_memory(const emitter_t *emitter, uint32_t node)
{
    uint32_t input = emitter->values[node].input;
    return input > 0 ? in_array(emitter, emitter->inputs, input - 1)
                     : in_array(emitter, emitter->frame, node);
}

static psi_x86_operand_t locate(emitter_t *emitter, uint32_t node)
{
    int holder = emitter->values[node].holder;
    if (holder == NONE)
        return in_memory(emitter, node);
    emitter->pinned |= 1U << holder;
    return in_register(holder);
}

/* An opcode with no type of its own gets that of the program. */
static void put(emitter_t *emitter, unsigned opcode, int target, int first,
                psi_x86_operand_t second)
{
    unsigned type = opcode & PSI_VEX_66 ? 0 : emitter->type;
    if (emitter->vector_lanes == WIDE)
        psi_put_evex(emitter->code, opcode, 0, target, first, second);
    else
        psi_put_vex(emitter->code, opcode | type | emitter->width, target, first, second);
}

static void evict(emitter_t *emitter, int number)
{
    uint32_t node = emitter->held[number];
    if (node == NEVER)
        return;
    value_t *value = &emitter->values[node];
    if (value->is_unsaved)
        put(emitter, STORE, number, 0, in_memory(emitter, node));
    value->is_unsaved = false;
    value->holder = NONE;
    emitter->held[number] = NEVER;
}

static int take_register(emitter_t *emitter, uint32_t node, bool is_unsaved)
{
    int best = 0;
    uint32_t latest = 0;
    for (int number = 0; number < emitter->scratch && latest != NEVER; number++) {
        uint32_t held = emitter->held[number];
        uint32_t use = held == NEVER ? NEVER : emitter->values[held].next_use;
        if (!(emitter->pinned >> number & 1) && use >= latest) {
            best = number;
            latest = use;
        }
    }
    evict(emitter, best);
    emitter->held[best] = node;
    emitter->pinned |= 1U << best;
    emitter->values[node].holder = best;
    emitter->values[node].is_unsaved = is_unsaved;
    return best;
}

static int load(emitter_t *emitter, uint32_t node)
{
    psi_x86_operand_t source = locate(emitter, node);
    if (!source.is_memory)
        return source.number;
    int number = take_register(emitter, node, false);
    put(emitter, LOAD, number, 0, source);
    return number;
}

/* Free the registers of operands that have had their last use. */
static void release(emitter_t *emitter, const psi_instruction_t *instruction, const uint32_t *uses)
{
    for (int k = 0; k < psi_operand_count(instruction); k++) {
        value_t *value = &emitter->values[instruction->operands[k]];
        value->next_use = uses[k];
        if (uses[k] == NEVER && value->holder != NONE) {
            value->is_unsaved = false;
            evict(emitter, value->holder);
        }
    }
}

/* The result's register, which may be one that the last machine instruction reads. */
static int finish(emitter_t *emitter, const psi_instruction_t *instruction, const uint32_t *uses)
{
    release(emitter, instruction, uses);
    emitter->pinned = 0;
    return take_register(emitter, instruction->target, true);
}

static void emit_unary(emitter_t *emitter, const psi_instruction_t *instruction,
                       const uint32_t *uses)
{
    int a = load(emitter, instruction->operands[0]), result = finish(emitter, instruction, uses);
    bool is_scalar = emitter->lanes == 1;
    if (instruction->operation == PSI_NEGATE) {
        put(emitter, XOR, result, a, in_memory(emitter, PSI_MINUS_ZERO));
    } else if (instruction->operation == PSI_ABS) {
        put(emitter, LOAD, emitter->scratch, 0, in_memory(emitter, PSI_MINUS_ZERO));
        put(emitter, AND_NOT, result, emitter->scratch, in_register(a));
    } else if (instruction->operation == PSI_SQRT) {
        put(emitter, ROOT, result, is_scalar ? a : 0, in_register(a));
    } else {
        put(emitter, ROUND + 2 * is_scalar, result, is_scalar ? a : 0, in_register(a));
        PSI_PUT(emitter->code, 9); /* downwards, and silently */
    }
}

/* Returns the register of the mask.  AVX-512 has a separate kind for those. */
static int compare(emitter_t *emitter, psi_operation_t operation, int a, psi_x86_operand_t b)
{
    int mask = emitter->vector_lanes == WIDE ? PSI_MASK_K1 : emitter->scratch;
    put(emitter, COMPARE, mask, a, b);
    PSI_PUT(emitter->code, codes[operation]);
    return mask;
}

static void emit_binary(emitter_t *emitter, const psi_instruction_t *instruction,
                        const uint32_t *uses)
{
    psi_operation_t operation = instruction->operation;
    const uint32_t *operands = instruction->operands;
    bool swaps = (operation == PSI_ADD || operation == PSI_MULTIPLY) &&
                 emitter->values[operands[0]].holder == NONE;
    int a = load(emitter, operands[swaps]);
    psi_x86_operand_t b = locate(emitter, operands[!swaps]);
    int result = finish(emitter, instruction, uses);
    if (!psi_is_comparison(operation)) {
        put(emitter, PSI_VEX_0F | codes[operation], result, a, b);
        return;
    }
    int mask = compare(emitter, operation, a, b);
    psi_x86_operand_t one = in_memory(emitter, PSI_ONE);
    if (emitter->vector_lanes == WIDE)
        psi_put_evex(emitter->code, LOAD, mask | PSI_MASK_ZEROING, result, 0, one);
    else
        put(emitter, AND, result, mask, one);
}

static void emit_where(emitter_t *emitter, const psi_instruction_t *instruction,
                       const uint32_t *uses)
{
    int condition = load(emitter, instruction->operands[0]);
    int a = load(emitter, instruction->operands[1]), b = load(emitter, instruction->operands[2]);
    int mask = compare(emitter, PSI_NOT_EQUAL, condition, in_memory(emitter, PSI_ZERO));
    int result = finish(emitter, instruction, uses);
    if (emitter->vector_lanes == WIDE) {
        psi_put_evex(emitter->code, BLEND_BY_MASK, mask, result, b, in_register(a));
        return;
    }
    put(emitter, BLEND, result, b, in_register(a));
    PSI_PUT(emitter->code, mask << 4);
}

/* The result overwrites the addend, or a copy of it if that is needed again. */
static void emit_fused(emitter_t *emitter, const psi_instruction_t *instruction,
                       const uint32_t *uses)
{
    const uint32_t *operands = instruction->operands;
    bool swaps = emitter->values[operands[0]].holder == NONE;
    int a = load(emitter, operands[swaps]);
    psi_x86_operand_t b = locate(emitter, operands[!swaps]), c = locate(emitter, operands[2]);
    bool overwrites = !c.is_memory && uses[2] == NEVER;
    release(emitter, instruction, uses);
    if (overwrites)
        emitter->pinned = ~(1U << c.number);
    int result = take_register(emitter, instruction->target, true);
    if (!overwrites)
        put(emitter, c.is_memory ? LOAD : MOVE, result, 0, c);
    put(emitter, FUSED | (codes[instruction->operation] + (emitter->lanes == 1)), result, a, b);
}

/* libm takes one lane at a time, and keeps no vector register. */
static void emit_call(emitter_t *emitter, const psi_instruction_t *instruction,
                      const uint32_t *uses)
{
    psi_machine_code_t *code = emitter->code;
    int arity = psi_arity(instruction->operation);
    uint64_t function = arity == 1 ? (uintptr_t)psi_unary_function(instruction->operation)
                                   : (uintptr_t)psi_binary_function(instruction->operation);
    for (int number = 0; number < emitter->scratch; number++)
        evict(emitter, number);
    release(emitter, instruction, uses);
    if (emitter->lanes > 1)
        PSI_PUT(code, 0xc5, 0xf8, 0x77); /* vzeroupper */
    for (int lane = 0; lane < (int)emitter->vector_lanes; lane++) {
        for (int k = 0; k < arity; k++) {
            psi_x86_operand_t argument = in_memory(emitter, instruction->operands[k]);
            argument.offset += 8 * lane;
            psi_put_vex(code, LOAD | PSI_VEX_F2, k, 0, argument);
        }
        PSI_PUT(code, 0x48, 0xb8); /* mov rax, function */
        psi_put_bytes(code, &function, sizeof function);
        PSI_PUT(code, 0xff, 0xd0); /* call rax */
        psi_x86_operand_t result = in_memory(emitter, instruction->target);
        result.offset += 8 * lane;
        psi_put_vex(code, STORE | PSI_VEX_F2, 0, 0, result);
    }
}

static void emit_instruction(emitter_t *emitter, const psi_instruction_t *instruction,
                             const uint32_t *uses)
{
    uint32_t operation = instruction->operation;
    emitter->pinned = 0;
    if (operation == PSI_INPUT) {
        emitter->values[instruction->target].input = 1 + instruction->operands[0];
    } else if (operation == PSI_OUTPUT) {
        put(emitter, STORE, load(emitter, instruction->operands[0]), 0,
            in_array(emitter, emitter->outputs, instruction->target));
        release(emitter, instruction, uses);
    } else if (psi_is_call(operation)) {
        emit_call(emitter, instruction, uses);
    } else if (psi_arity(operation) == 1) {
        emit_unary(emitter, instruction, uses);
    } else if (psi_arity(operation) == 2) {
        emit_binary(emitter, instruction, uses);
    } else if (operation == PSI_WHERE) {
        emit_where(emitter, instruction, uses);
    } else {
        emit_fused(emitter, instruction, uses);
    }
}

/* Returns whether the program calls libm. */
static bool find_uses(emitter_t *emitter, const psi_instructions_t *list)
{
    bool calls = false;
    for (size_t node = 0; node < list->node_count; node++)
        emitter->values[node] = (value_t){.next_use = NEVER, .holder = NONE};
    for (size_t k = list->count; k-- > 0;) {
        const psi_instruction_t *instruction = &list->items[k];
        for (int i = 0; i < psi_operand_count(instruction); i++)
            emitter->later_uses[k][i] = emitter->values[instruction->operands[i]].next_use;
        for (int i = 0; i < psi_operand_count(instruction); i++)
            emitter->values[instruction->operands[i]].next_use = (uint32_t)k;
        calls |= psi_is_call(instruction->operation);
    }
    return calls;
}

/* Move the arguments to registers that survive calls, and align the stack for those.  On Windows
 * the callee may write to the top 32 bytes of the stack; otherwise a call of libm is the same. */
static void emit_prologue(emitter_t *emitter)
{
    psi_machine_code_t *code = emitter->code;
    PSI_PUT(code, 0x53, 0x55, 0x41, 0x55, 0x41, 0x56); /* push rbx, rbp, r13, r14 */
    PSI_PUT(code, 0x48, 0x83, 0xec, 40);               /* sub rsp, 40 */
    PSI_PUT(code, 0x48, 0x89, 0xf5, 0x49, 0x89, 0xd5); /* mov rbp, rsi; mov r13, rdx */
    PSI_PUT(code, 0x48, 0x89, 0xcb);                   /* mov rbx, rcx */
    emitter->inputs = PSI_RBP;
    emitter->outputs = PSI_R13;
    emitter->frame = PSI_RBX;
}

static void emit_epilogue(psi_machine_code_t *code)
{
    PSI_PUT(code, 0x48, 0x83, 0xc4, 40);               /* add rsp, 40 */
    PSI_PUT(code, 0x41, 0x5e, 0x41, 0x5d, 0x5d, 0x5b); /* pop r14, r13, rbp, rbx */
}

static void emit_loop_end(const emitter_t *emitter, size_t start, int counter)
{
    psi_machine_code_t *code = emitter->code;
    psi_put_addition(code, emitter->inputs, (int8_t)(emitter->vector_lanes * sizeof(double)));
    psi_put_addition(code, emitter->outputs, (int8_t)(emitter->vector_lanes * sizeof(double)));
    psi_put_addition(code, emitter->frame, (int8_t)(emitter->vector_lanes * sizeof(double)));
    psi_put_addition(code, counter, -1);
    int32_t distance = -(int32_t)(code->size + 6 - start);
    PSI_PUT(code, 0x0f, 0x85); /* jnz start */
    psi_put_bytes(code, &distance, sizeof distance);
    PSI_PUT(code, 0xc5, 0xf8, 0x77); /* vzeroupper */
}

static ps_status_t make_room(psi_machine_code_t *code)
{
    uint8_t *bytes = psi_grow(code->bytes, &code->capacity, code->size + (size_t)2 * MOST_BYTES, 1);
    if (!bytes)
        return PS_ENOMEM;
    code->bytes = bytes;
    return PS_OK;
}

static ps_status_t emit_function(emitter_t *emitter, const psi_instructions_t *list)
{
    psi_machine_code_t *code = emitter->code;
    bool saves_registers = find_uses(emitter, list);
    int counter = saves_registers ? PSI_R14 : PSI_RAX;
    for (int number = 0; number < emitter->scratch; number++)
        emitter->held[number] = NEVER;
    PSI_TRY(make_room(code));
    PSI_PUT(code, 0xf3, 0x0f, 0x1e, 0xfa); /* endbr64 */
    if (saves_registers)
        emit_prologue(emitter);
    if (emitter->lanes > 1) /* mov counter, rounds */
        PSI_PUT(code, 0x40 | counter >> 3, 0xb8 | (counter & 7),
                emitter->lanes / emitter->vector_lanes, 0, 0, 0);
    size_t start = code->size;
    for (size_t k = 0; k < list->count; k++) {
        PSI_TRY(psi_poll_round(k));
        PSI_TRY(make_room(code));
        emit_instruction(emitter, &list->items[k], emitter->later_uses[k]);
    }
    if (emitter->lanes > 1)
        emit_loop_end(emitter, start, counter);
    if (saves_registers)
        emit_epilogue(code);
    PSI_PUT(code, 0x31, 0xc0, 0xc3); /* xor eax, eax; ret */
    return PS_OK;
}

ps_status_t psi_emit(psi_machine_code_t *code, const psi_instructions_t *list, size_t lanes,
                     size_t vector_lanes)
{
    emitter_t emitter = {.code = code,
                         .lanes = lanes,
                         .vector_lanes = lanes > 1 ? vector_lanes : 1,
                         .scratch = lanes > 1 && vector_lanes == WIDE ? MOST_REGISTERS - 1 : 15,
                         .width = lanes > 1 ? PSI_VEX_256 : 0,
                         .type = lanes > 1 ? PSI_VEX_66 : PSI_VEX_F2,
                         .inputs = PSI_RSI,
                         .outputs = PSI_RDX,
                         .frame = PSI_RCX,
                         .values = psi_allocate(list->node_count, sizeof *emitter.values),
                         .later_uses = psi_allocate(list->count, sizeof *emitter.later_uses)};
    ps_status_t status =
        emitter.values && emitter.later_uses ? emit_function(&emitter, list) : PS_ENOMEM;
    free(emitter.values);
    free(emitter.later_uses);
    return status;
}
