/* Eight bytes at a time.  Table k has the remainder of each byte followed by k zero bytes.  The
 * tables are built for each call, since nothing global may change. */
#include "core/checksum.h"

#include "core/progress.h"

enum {
    STRIDE = 8
};

static void fill_tables(uint32_t tables[STRIDE][256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
        tables[0][byte] = remainder;
    }
    for (int k = 1; k < STRIDE; k++)
        for (int byte = 0; byte < 256; byte++)
            tables[k][byte] = tables[k - 1][byte] >> 8 ^ tables[0][tables[k - 1][byte] & 255];
}

ps_status_t psi_checksum(size_t size, const void *bytes, uint32_t *checksum)
{
    uint32_t tables[STRIDE][256], sum = UINT32_MAX;
    fill_tables(tables);
    const unsigned char *next = bytes;
    for (size_t work = 0; size >= STRIDE; size -= STRIDE, next += STRIDE) {
        PSI_TRY(psi_poll_work(&work, STRIDE));
        uint64_t earlier = sum;
        sum = 0;
#pragma GCC unroll 8
        for (int k = STRIDE - 1; k >= 0; k--)
            sum ^= tables[STRIDE - 1 - k][(next[k] ^ earlier >> 8 * k) & 255];
    }
    for (; size > 0; size--, next++)
        sum = sum >> 8 ^ tables[0][(sum ^ *next) & 255];
    *checksum = ~sum;
    return PS_OK;
}
