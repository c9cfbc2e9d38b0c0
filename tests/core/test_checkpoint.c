#include "support/support.h"

#include "core/checkpoint.h"
#include "core/checksum.h"

static void save_sample(psi_writer_t *writer, const void *second_tag)
{
    psi_write_section(writer, "DATA");
    psi_write_integer(writer, 0x0102);
    psi_write_double(writer, -2);
    psi_write_section(writer, second_tag);
    psi_write_floats(writer, 1, &(float){1});
}

/* The layout of physsim-checkpoint(5), without the checksum. */
static const char sample[] = "\x89PHYSSIM\1\0\0\0TEST\x48\0\0\0\0\0\0\0"
                             "DATA\x10\0\0\0\0\0\0\0"
                             "\2\1\0\0\0\0\0\0\0\0\0\0\0\0\0\xc0"
                             "more\4\0\0\0\0\0\0\0\0\0\x80\x3f";

enum {
    SAMPLE_SIZE = sizeof sample - 1 + 4
};

static void write_sample(unsigned char *bytes, const char *second_tag)
{
    size_t size;
    assert_ok(psi_checkpoint_save("TEST", save_sample, second_tag, SAMPLE_SIZE, bytes, &size));
    ck_assert_uint_eq(size, SAMPLE_SIZE);
}

static ps_status_t open_sample(size_t size, const unsigned char *bytes)
{
    psi_reader_t checkpoint;
    return psi_checkpoint_open(&checkpoint, "TEST", "DATA", size, bytes);
}

START_TEST(the_checksum_is_crc32)
{
    uint32_t checksum;
    assert_ok(psi_checksum(9, "123456789", &checksum));
    ck_assert_uint_eq(checksum, 0xcbf43926); /* the standard check value */
}
END_TEST

START_TEST(the_bytes_are_as_documented_and_read_back)
{
    unsigned char bytes[SAMPLE_SIZE];
    write_sample(bytes, "more");
    assert_same_bits(bytes, sample, sizeof sample - 1);

    psi_reader_t checkpoint, section;
    assert_ok(psi_checkpoint_open(&checkpoint, "TEST", "DATA", sizeof bytes, bytes));
    assert_fails(psi_require_section(&checkpoint, "GONE", &section), PS_ECHECKPOINT, "GONE");
    assert_ok(psi_require_section(&checkpoint, "DATA", &section));
    assert_ok(psi_expect_integer(&section, "size", 0x0102));
    assert_fails(psi_finish_section(&section, "DATA"), PS_ECHECKPOINT, "too long");
    assert_fails(psi_expect_double(&section, "drag", 3), PS_ECHECKPOINT, "drag is -2");
    assert_ok(psi_finish_section(&section, "DATA"));
    ck_assert_uint_eq(psi_read_integer(&section), 0);
    assert_fails(psi_finish_section(&section, "DATA"), PS_ECHECKPOINT, "too short");
}
END_TEST

START_TEST(every_truncation_and_flipped_bit_is_refused)
{
    unsigned char bytes[SAMPLE_SIZE];
    write_sample(bytes, "more");
    for (size_t size = 0; size < sizeof bytes; size++)
        assert_fails(open_sample(size, bytes), PS_ECHECKPOINT, "truncated");
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        assert_status(open_sample(sizeof bytes, bytes), PS_ECHECKPOINT);
        bytes[bit / 8] ^= 1 << bit % 8;
    }
}
END_TEST

START_TEST(newer_and_foreign_checkpoints_are_refused_with_the_reason)
{
    unsigned char bytes[SAMPLE_SIZE];
    psi_reader_t checkpoint;
    write_sample(bytes, "MORE");
    assert_fails(open_sample(sizeof bytes, bytes), PS_ECHECKPOINT, "MORE section needs a newer");
    write_sample(bytes, "DATA");
    assert_fails(open_sample(sizeof bytes, bytes), PS_ECHECKPOINT, "list of sections");
    assert_fails(psi_checkpoint_open(&checkpoint, "BILL", "DATA", sizeof bytes, bytes),
                 PS_ECHECKPOINT, "another simulator");
    bytes[8] = 2;
    assert_fails(open_sample(sizeof bytes, bytes), PS_ECHECKPOINT, "format 2, newer");
}
END_TEST

START_TEST(a_short_buffer_is_left_alone)
{
    unsigned char bytes[SAMPLE_SIZE] = {0};
    size_t size;
    assert_fails(psi_checkpoint_save("TEST", save_sample, "more", SAMPLE_SIZE - 1, bytes, &size),
                 PS_EINVAL, "72 are needed");
    ck_assert_int_eq(bytes[0], 0);
}
END_TEST

REGISTER_TESTS(checkpoint, the_checksum_is_crc32, the_bytes_are_as_documented_and_read_back,
               every_truncation_and_flipped_bit_is_refused,
               newer_and_foreign_checkpoints_are_refused_with_the_reason,
               a_short_buffer_is_left_alone)
