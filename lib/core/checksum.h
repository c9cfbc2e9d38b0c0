/* CRC-32, as zlib and PNG define it. */
#ifndef PSI_CORE_CHECKSUM_H
#define PSI_CORE_CHECKSUM_H

#include "core/status.h"

/* It fails only if a poll does. */
ps_status_t psi_checksum(size_t size, const void *bytes, uint32_t *checksum);

#endif
