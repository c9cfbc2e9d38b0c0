/* Restores edited checkpoints.  The input picks a simulator and edits one of its real checkpoints,
 * whose length and checksum are then mended, so that the edits reach the sections' own checks. */
#include "core/checksum.h"
#include "host/simulators.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY = 1 << 14,
    LENGTH_OFFSET = 16,
    EDIT_SIZE = 11 /* a kind, a place of two bytes, and eight bytes of value */
};

typedef struct {
    unsigned char bytes[CAPACITY];
    size_t size;
} image_t;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void save(const simulator_t *simulator, void *handle, image_t *image)
{
    require(simulator->save(handle, CAPACITY, image->bytes, &image->size) == PS_OK);
}

static void edit(image_t *image, const uint8_t *data)
{
    static const double extremes[] = {0, -1, 5e-324, 1e-300, 1e17, 1.7e308, INFINITY, NAN};
    size_t place = (data[1] | data[2] << 8) % image->size;
    unsigned char *aligned = image->bytes + place / 4 * 4;
    switch (data[0] % 8) {
    case 0:
        image->size = place > 32 ? place : image->size;
        break;
    case 1:
    case 2:
        memcpy(aligned, data + 3, 8);
        break;
    case 3:
    case 4:
        memcpy(aligned, &extremes[data[3] % 8], 8);
        break;
    case 5:
        memcpy(aligned, &(int64_t){(int8_t)data[3]}, 8);
        break;
    default:
        image->bytes[place] ^= data[3];
    }
}

static void mend(image_t *image)
{
    memcpy(image->bytes + LENGTH_OFFSET, &(uint64_t){image->size}, 8);
    uint32_t checksum;
    require(psi_checksum(image->size - 4, image->bytes, &checksum) == PS_OK);
    memcpy(image->bytes + image->size - 4, &checksum, 4);
}

static int stop(double fraction, void *user)
{
    (void)fraction, (void)user;
    return 1;
}

/* From a block of the exact size, so that ASan sees any read past its end. */
static ps_status_t restore(const simulator_t *simulator, void *handle, const image_t *image)
{
    void *exact = malloc(image->size);
    require(exact);
    ps_status_t status =
        simulator->restore(handle, image->size, memcpy(exact, image->bytes, image->size));
    free(exact);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static image_t before, edited, after;
    if (size == 0)
        return 0;
    const simulator_t *simulator = &simulators[data[0] % SIMULATOR_VARIANTS];
    void *handle;
    require(simulator->create(&handle, 1) == PS_OK);
    require(simulator->advance(handle, data[0] / 256.0) == PS_OK);
    save(simulator, handle, &before);
    require(simulator->restore(handle, size, data) == PS_ECHECKPOINT);

    edited = before;
    for (size_t next = 1; next + EDIT_SIZE <= size; next += EDIT_SIZE)
        edit(&edited, data + next);
    mend(&edited);

    if (restore(simulator, handle, &edited) == PS_OK) { /* it may fail now, but not crash or hang */
        simulator->set_progress(handle, stop, NULL);
        simulator->advance(handle, simulator->time(handle) + 1);
        simulator->summary(handle);
    } else {
        save(simulator, handle, &after);
        require(after.size == before.size && memcmp(after.bytes, before.bytes, after.size) == 0);
    }
    simulator->destroy(handle);
    return 0;
}
