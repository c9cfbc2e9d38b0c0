#include "host.h"

int play_blocks(process_fn *process, void *drum, size_t blocks, size_t samples, uint64_t probe)
{
    float sound[1024];
    int status = 0;
    for (size_t block = 0; block < blocks && status == 0; block++)
        status = process(drum, samples, 0, NULL, NULL, 1, &probe, sound);
    return status;
}

int step_singly(step_fn *step, set_constant_fn *set_constant, set_tension_fn *set_tension,
                void *drum, uint64_t force, double tension, size_t steps)
{
    int status = 0;
    for (size_t n = 0; n < steps && status == 0; n++) {
        double share = 1 - 1e-9 * (double)(n % 256);
        if (set_constant)
            status = set_constant(drum, force, share);
        if (set_tension && status == 0)
            status = set_tension(drum, share * tension, share * tension);
        if (status == 0)
            status = step(drum, 1);
    }
    return status;
}
