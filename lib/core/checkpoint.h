/* The container of physsim-checkpoint(5): a header, tagged sections and a checksum.  A tag is
 * four characters.  One that starts with a capital is required, and any other is optional. */
#ifndef PSI_CORE_CHECKPOINT_H
#define PSI_CORE_CHECKPOINT_H

#include "core/status.h"

#include <stdbool.h>

typedef struct psi_writer psi_writer_t;

/* Write a simulator's sections.  It is called once to measure and once to write. */
typedef void (*psi_save_fn)(psi_writer_t *writer, const void *simulator);

/* All of a public save function.  *size is always set; with a NULL buffer and no capacity,
 * nothing else is done. */
ps_status_t psi_checkpoint_save(const char *kind, psi_save_fn save, const void *simulator,
                                size_t capacity, void *buffer, size_t *size);

/* Start a section, which lasts until the next one or the end. */
void psi_write_section(psi_writer_t *writer, const char *tag);
void psi_write_integer(psi_writer_t *writer, uint64_t value);
void psi_write_double(psi_writer_t *writer, double value);
void psi_write_doubles(psi_writer_t *writer, size_t count, const double *values);
void psi_write_floats(psi_writer_t *writer, size_t count, const float *values);

/* A stretch of bytes.  Reading past its end gives zeros and sets `overrun`.  A copy of a reader
 * reads the same bytes again, so a section can be checked in full before it is applied. */
typedef struct {
    const unsigned char *next;
    size_t remaining;
    bool overrun;
} psi_reader_t;

/* Check the header, the checksum and the framing, and that each required section is among
 * `known_tags`, a string of tags such as "SETPTIME". */
ps_status_t psi_checkpoint_open(psi_reader_t *checkpoint, const char *kind, const char *known_tags,
                                size_t size, const void *buffer);

/* Find a section that may be absent, or one that must be there. */
bool psi_find_section(const psi_reader_t *checkpoint, const char *tag, psi_reader_t *section);
ps_status_t psi_require_section(const psi_reader_t *checkpoint, const char *tag,
                                psi_reader_t *section);

/* PS_ECHECKPOINT unless the section was read exactly to its end. */
ps_status_t psi_finish_section(const psi_reader_t *section, const char *tag);

uint64_t psi_read_integer(psi_reader_t *reader);
double psi_read_double(psi_reader_t *reader);
void psi_read_doubles(psi_reader_t *reader, size_t count, double *values);
void psi_read_floats(psi_reader_t *reader, size_t count, float *values);

/* Read one setting, and refuse the checkpoint by that name if the handle's differs. */
ps_status_t psi_expect_integer(psi_reader_t *reader, const char *name, uint64_t expected);
ps_status_t psi_expect_double(psi_reader_t *reader, const char *name, double expected);

/* PS_ECHECKPOINT, naming what is at fault, unless a condition holds or the values are finite. */
ps_status_t psi_require_valid(bool holds, const char *what);
ps_status_t psi_read_finite(psi_reader_t *reader, size_t count, double *values, const char *what);

#endif
