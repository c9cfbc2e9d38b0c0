/* What saving and restoring share.  physsim-checkpoint-membrane(5) describes the sections. */
#ifndef PSI_MEMBRANE_API_SAVE_H
#define PSI_MEMBRANE_API_SAVE_H

#include "core/checkpoint.h"
#include "membrane/handle.h"

#define PSI_MEMBRANE_KIND "MEMB"

#endif
