#include "core/checkpoint.h"

#include "core/checksum.h"
#include "core/progress.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char magic[8] = {'\x89', 'P', 'H', 'Y', 'S', 'S', 'I', 'M'};

enum {
    FORMAT_VERSION = 1,
    TAG_SIZE = 4,
    VERSION_OFFSET = 8,
    KIND_OFFSET = 12,
    LENGTH_OFFSET = 16,
    HEADER_SIZE = 24,
    SECTION_HEADER_SIZE = 12,
    CHECKSUM_SIZE = 4,
    MAX_SECTIONS = 256
};

struct psi_writer {
    unsigned char *buffer; /* NULL while measuring */
    size_t size;
    size_t section_start; /* of the open section's payload, or 0 */
    size_t work;
    ps_status_t status; /* once a poll has failed, nothing more is written */
};

/* Copy words between the host's byte order and little-endian, in either direction. */
static void copy_words(void *target, const void *source, size_t count, size_t width)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    if (count > 0)
        memcpy(target, source, count * width);
#else
    for (size_t i = 0; i < count * width; i++)
        ((unsigned char *)target)[i] = ((const unsigned char *)source)[i ^ (width - 1)];
#endif
}

static uint32_t load32(const unsigned char *bytes)
{
    uint32_t value;
    copy_words(&value, bytes, 1, sizeof value);
    return value;
}

static uint64_t load64(const unsigned char *bytes)
{
    uint64_t value;
    copy_words(&value, bytes, 1, sizeof value);
    return value;
}

static void write_words(psi_writer_t *writer, const void *words, size_t count, size_t width)
{
    if (writer->status == PS_OK)
        writer->status = psi_poll_work(&writer->work, count * width);
    if (writer->buffer && writer->status == PS_OK)
        copy_words(writer->buffer + writer->size, words, count, width);
    writer->size += count * width;
}

void psi_write_integer(psi_writer_t *writer, uint64_t value)
{
    write_words(writer, &value, 1, sizeof value);
}

void psi_write_double(psi_writer_t *writer, double value)
{
    write_words(writer, &value, 1, sizeof value);
}

void psi_write_doubles(psi_writer_t *writer, size_t count, const double *values)
{
    write_words(writer, values, count, sizeof *values);
}

void psi_write_floats(psi_writer_t *writer, size_t count, const float *values)
{
    write_words(writer, values, count, sizeof *values);
}

static void close_section(psi_writer_t *writer)
{
    uint64_t length = writer->size - writer->section_start;
    if (writer->buffer && writer->section_start > 0)
        copy_words(writer->buffer + writer->section_start - sizeof length, &length, 1,
                   sizeof length);
}

void psi_write_section(psi_writer_t *writer, const char *tag)
{
    close_section(writer);
    write_words(writer, tag, TAG_SIZE, 1);
    psi_write_integer(writer, 0);
    writer->section_start = writer->size;
}

ps_status_t psi_checkpoint_save(const char *kind, psi_save_fn save, const void *simulator,
                                size_t capacity, void *buffer, size_t *size)
{
    PSI_REQUIRE_POINTER(size);
    PSI_WATCH_THREAD();
    psi_writer_t writer = {.size = HEADER_SIZE + CHECKSUM_SIZE};
    save(&writer, simulator);
    PSI_TRY(writer.status);
    *size = writer.size;
    if (!buffer && capacity == 0)
        return PS_OK;
    PSI_REQUIRE_POINTER(buffer);
    PSI_TRY(psi_check_capacity("buffer", capacity, *size));

    writer = (psi_writer_t){.buffer = buffer};
    write_words(&writer, magic, sizeof magic, 1);
    write_words(&writer, &(uint32_t){FORMAT_VERSION}, 1, sizeof(uint32_t));
    write_words(&writer, kind, TAG_SIZE, 1);
    psi_write_integer(&writer, *size);
    save(&writer, simulator);
    close_section(&writer);
    PSI_TRY(writer.status);
    uint32_t checksum;
    PSI_TRY(psi_checksum(writer.size, buffer, &checksum));
    write_words(&writer, &checksum, 1, CHECKSUM_SIZE);
    return writer.status;
}

static void read_words(psi_reader_t *reader, void *words, size_t count, size_t width)
{
    if (count > reader->remaining / width) {
        reader->overrun = true;
        reader->remaining = 0;
        memset(words, 0, count * width);
        return;
    }
    copy_words(words, reader->next, count, width);
    reader->next += count * width;
    reader->remaining -= count * width;
}

uint64_t psi_read_integer(psi_reader_t *reader)
{
    uint64_t value;
    read_words(reader, &value, 1, sizeof value);
    return value;
}

double psi_read_double(psi_reader_t *reader)
{
    double value;
    read_words(reader, &value, 1, sizeof value);
    return value;
}

void psi_read_doubles(psi_reader_t *reader, size_t count, double *values)
{
    read_words(reader, values, count, sizeof *values);
}

void psi_read_floats(psi_reader_t *reader, size_t count, float *values)
{
    read_words(reader, values, count, sizeof *values);
}

/* Take the next section off the reader and return its tag, or NULL if no whole one is left. */
static const char *take_section(psi_reader_t *reader, psi_reader_t *section)
{
    if (reader->remaining < SECTION_HEADER_SIZE)
        return NULL;
    const unsigned char *header = reader->next;
    uint64_t length = load64(header + TAG_SIZE);
    if (length > reader->remaining - SECTION_HEADER_SIZE)
        return NULL;
    *section = (psi_reader_t){.next = header + SECTION_HEADER_SIZE, .remaining = (size_t)length};
    reader->next += SECTION_HEADER_SIZE + length;
    reader->remaining -= SECTION_HEADER_SIZE + length;
    return (const char *)header;
}

bool psi_find_section(const psi_reader_t *checkpoint, const char *tag, psi_reader_t *section)
{
    psi_reader_t rest = *checkpoint;
    for (const char *found; (found = take_section(&rest, section));)
        if (memcmp(found, tag, TAG_SIZE) == 0)
            return true;
    return false;
}

ps_status_t psi_require_section(const psi_reader_t *checkpoint, const char *tag,
                                psi_reader_t *section)
{
    if (!psi_find_section(checkpoint, tag, section))
        return psi_fail(PS_ECHECKPOINT, "the checkpoint lacks its %s section", tag);
    return PS_OK;
}

ps_status_t psi_finish_section(const psi_reader_t *section, const char *tag)
{
    if (section->overrun || section->remaining > 0)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's %s section is too %s", tag,
                        section->overrun ? "short" : "long");
    return PS_OK;
}

static bool is_known(const char *tag, const char *known_tags)
{
    for (; *known_tags; known_tags += TAG_SIZE)
        if (memcmp(tag, known_tags, TAG_SIZE) == 0)
            return true;
    return false;
}

static ps_status_t check_sections(psi_reader_t rest, const char *known_tags)
{
    for (size_t count = 0; rest.remaining > 0; count++) {
        psi_reader_t section;
        const char *tag = take_section(&rest, &section);
        if (!tag || count == MAX_SECTIONS || psi_find_section(&rest, tag, &section))
            return psi_fail(PS_ECHECKPOINT, "the checkpoint's list of sections is damaged");
        if (tag[0] >= 'A' && tag[0] <= 'Z' && !is_known(tag, known_tags))
            return psi_fail(PS_ECHECKPOINT, "the checkpoint's %.4s section needs a newer library",
                            tag);
    }
    return PS_OK;
}

static ps_status_t check_envelope(size_t size, const unsigned char *bytes)
{
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return psi_fail(PS_ECHECKPOINT, "this is not a libphyssim checkpoint");
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint is truncated to %zu bytes", size);
    uint32_t version = load32(bytes + VERSION_OFFSET);
    if (version > FORMAT_VERSION)
        return psi_fail(PS_ECHECKPOINT,
                        "the checkpoint has format %" PRIu32 ", newer than this library's %d",
                        version, FORMAT_VERSION);
    uint64_t length = load64(bytes + LENGTH_OFFSET);
    if (length != size)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint is %s: it has %zu bytes, not %" PRIu64,
                        size < length ? "truncated" : "too long", size, length);
    size_t covered = size - CHECKSUM_SIZE;
    uint32_t checksum;
    PSI_TRY(psi_checksum(covered, bytes, &checksum));
    if (version == 0 || load32(bytes + covered) != checksum)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint is damaged: its checksum is wrong");
    return PS_OK;
}

ps_status_t psi_checkpoint_open(psi_reader_t *checkpoint, const char *kind, const char *known_tags,
                                size_t size, const void *buffer)
{
    PSI_REQUIRE_POINTER(buffer);
    const unsigned char *bytes = buffer;
    PSI_TRY(check_envelope(size, bytes));
    if (memcmp(bytes + KIND_OFFSET, kind, TAG_SIZE) != 0)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint is from another simulator: %.4s, not %s",
                        (const char *)bytes + KIND_OFFSET, kind);
    *checkpoint = (psi_reader_t){.next = bytes + HEADER_SIZE,
                                 .remaining = size - HEADER_SIZE - CHECKSUM_SIZE};
    return check_sections(*checkpoint, known_tags);
}

ps_status_t psi_expect_integer(psi_reader_t *reader, const char *name, uint64_t expected)
{
    uint64_t found = psi_read_integer(reader);
    if (found != expected)
        return psi_fail(PS_ECHECKPOINT,
                        "the checkpoint's %s is %" PRIu64 ", but this handle's is %" PRIu64, name,
                        found, expected);
    return PS_OK;
}

ps_status_t psi_expect_double(psi_reader_t *reader, const char *name, double expected)
{
    double found = psi_read_double(reader);
    if (found != expected && !(isnan(found) && isnan(expected)))
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's %s is %.17g, but this handle's is %.17g",
                        name, found, expected);
    return PS_OK;
}

ps_status_t psi_require_valid(bool holds, const char *what)
{
    return holds ? PS_OK : psi_fail(PS_ECHECKPOINT, "the checkpoint's %s is not valid", what);
}

ps_status_t psi_read_finite(psi_reader_t *reader, size_t count, double *values, const char *what)
{
    psi_read_doubles(reader, count, values);
    return psi_require_valid(psi_check_finite_array(what, count, values) == PS_OK, what);
}
