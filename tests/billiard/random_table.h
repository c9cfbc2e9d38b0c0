/* Random tables of every kind. */
#ifndef TESTS_BILLIARD_RANDOM_TABLE_H
#define TESTS_BILLIARD_RANDOM_TABLE_H

#include "billiard/billiards.h"

enum {
    TABLE_KINDS = 12,
    PARTITIONED_TABLE = 11 /* its last wall has two faces */
};

/* About 2 across, and near (0, 0).  The kind goes round with the number. */
ps_shape_t *random_table(uint64_t number, uint64_t *seed);

#endif
