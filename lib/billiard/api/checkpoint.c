/* The sections of physsim-checkpoint-billiard(5). */
#include "core/checkpoint.h"

#include "billiard/run/advance.h"
#include "billiard/walls/law.h"
#include "core/memory.h"
#include "shape/query/nearby.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PARTICLE_BYTES = 11 * 8
};

static bool has_parameter(const psi_rule_t *rule)
{
    int number = rule->law->number;
    return number == PSI_RESTITUTION_LAW || number == PSI_TM_LAW || number == PSI_TE_LAW;
}

static bool begins_run_of_laws(const psi_table_t *table, size_t wall)
{
    const psi_rule_t *rule = &table->rules[wall];
    return wall == 0 || rule->law != rule[-1].law || rule->parameter != rule[-1].parameter;
}

enum {
    TABLE_VALUES = 12
};

/* Area and perimeter alone would not notice an obstacle that has moved. */
static void describe_table(const psi_table_t *table, double values[TABLE_VALUES])
{
    const psi_shape_summary_t *shape = &table->summary;
    psi_point_t points[TABLE_VALUES / 2] = {shape->bounds.low,
                                            shape->bounds.high,
                                            {shape->area, shape->perimeter},
                                            psi_boundary_centroid(table->shape),
                                            shape->lattice.basis[0],
                                            shape->lattice.basis[1]};
    for (size_t i = 0; i < TABLE_VALUES / 2; i++) {
        values[2 * i] = points[i].x;
        values[2 * i + 1] = points[i].y;
    }
}

static void write_setup(psi_writer_t *writer, const psi_table_t *table)
{
    double values[TABLE_VALUES];
    describe_table(table, values);
    psi_write_section(writer, "TABL");
    psi_write_integer(writer, table->summary.wall_count);
    psi_write_doubles(writer, TABLE_VALUES, values);
    if (table->summary.is_fitted)
        psi_write_section(writer, "FITS");
    psi_write_section(writer, "FORC");
    psi_write_doubles(
        writer, 3, (double[]){table->force.omega, table->force.gravity.x, table->force.gravity.y});
    psi_write_section(writer, "LAWS");
    for (size_t wall = 0; wall < table->summary.wall_count; wall++) {
        if (!begins_run_of_laws(table, wall))
            continue;
        psi_write_integer(writer, wall);
        psi_write_integer(writer, (uint64_t)table->rules[wall].law->number);
        if (has_parameter(&table->rules[wall]))
            psi_write_double(writer, table->rules[wall].parameter);
    }
    psi_write_section(writer, "HOLE");
    psi_write_integer(writer, table->hole_count);
    for (size_t i = 0; i < table->hole_count; i++) {
        const psi_hole_t *hole = &table->holes[i];
        psi_write_integer(writer, (uint64_t)hole->wall);
        psi_write_doubles(writer, 3, (double[]){hole->center.x, hole->center.y, hole->width});
    }
}

static void write_sections(psi_writer_t *writer, const void *simulator)
{
    const ps_billiard_t *billiard = simulator;
    write_setup(writer, &billiard->table);
    psi_write_section(writer, "TIME");
    psi_write_double(writer, billiard->time);
    psi_write_integer(writer, billiard->lagging);
    psi_write_section(writer, "SEED");
    psi_write_integer(writer, billiard->table.seed);
    psi_write_integer(writer, billiard->table.first_index);
    psi_write_section(writer, "PART");
    psi_write_integer(writer, billiard->count);
    for (size_t i = 0; i < billiard->count; i++) {
        const psi_particle_t *p = &billiard->particles[i];
        psi_write_doubles(writer, 7,
                          (double[]){p->time, p->position.x, p->position.y, p->velocity.x,
                                     p->velocity.y, p->cell.x, p->cell.y});
        psi_write_integer(writer, p->collisions);
        psi_write_integer(writer, p->fate);
        psi_write_integer(writer, (uint64_t)(int64_t)p->wall);
        psi_write_integer(writer, p->stalls);
    }
}

ps_status_t ps_billiard_save(const ps_billiard_t *billiard, size_t capacity, void *buffer,
                             size_t *size)
{
    PSI_ENTER(billiard);
    return psi_checkpoint_save("BILL", write_sections, billiard, capacity, buffer, size);
}

/* Another release may round a shape differently, and fit its walls with other pieces.  Release 1.0
 * measured a callback's wall on a grid, which cut its corners and missed its thin parts. */
static double allowed_error(const psi_shape_summary_t *shape, bool from_grid, int value)
{
    enum {
        AREA = 4,
        PERIMETER = 5
    };
    double share = !shape->is_fitted ? 1e-11 : from_grid ? 0x1p-8 : 1e-6;
    double error = share * shape->size + PSI_LEAST_WIDTH * shape->tolerance;
    if (value == PERIMETER)
        return from_grid ? shape->perimeter / 4 : error * shape->perimeter / shape->size;
    return value == AREA ? error * shape->perimeter : error;
}

static ps_status_t check_table(const psi_reader_t *checkpoint, const psi_table_t *table)
{
    static const char *const names[TABLE_VALUES] = {"xmin",
                                                    "ymin",
                                                    "xmax",
                                                    "ymax",
                                                    "area",
                                                    "perimeter",
                                                    "mean x of the walls",
                                                    "mean y of the walls",
                                                    "lattice",
                                                    "lattice",
                                                    "lattice",
                                                    "lattice"};
    const psi_shape_summary_t *shape = &table->summary;
    double values[TABLE_VALUES];
    describe_table(table, values);
    psi_reader_t section;
    bool from_grid = shape->is_fitted && !psi_find_section(checkpoint, "FITS", &section);
    PSI_TRY(psi_require_section(checkpoint, "TABL", &section));
    PSI_TRY(psi_expect_integer(&section, "number of walls", shape->wall_count));
    for (int i = 0; i < TABLE_VALUES; i++) {
        double found = psi_read_double(&section);
        if (!(fabs(found - values[i]) <= allowed_error(shape, from_grid, i)))
            return psi_fail(PS_ECHECKPOINT,
                            "the checkpoint is from another table: its %s is %.17g, not %.17g",
                            names[i], found, values[i]);
    }
    return psi_finish_section(&section, "TABL");
}

static ps_status_t check_force(psi_reader_t *section, const psi_table_t *table)
{
    PSI_TRY(psi_expect_double(section, "magnetic field", table->force.omega));
    PSI_TRY(psi_expect_double(section, "gravity_x", table->force.gravity.x));
    return psi_expect_double(section, "gravity_y", table->force.gravity.y);
}

static ps_status_t check_laws(psi_reader_t *section, const psi_table_t *table)
{
    bool same = true;
    for (size_t wall = 0; same && wall < table->summary.wall_count; wall++) {
        const psi_rule_t *rule = &table->rules[wall];
        if (begins_run_of_laws(table, wall))
            same = psi_read_integer(section) == wall &&
                   psi_read_integer(section) == (uint64_t)rule->law->number &&
                   (!has_parameter(rule) || psi_read_double(section) == rule->parameter);
    }
    if (!same || section->remaining > 0)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's wall laws differ from this handle's");
    return PS_OK;
}

static ps_status_t check_holes(psi_reader_t *section, const psi_table_t *table)
{
    PSI_TRY(psi_expect_integer(section, "number of holes", table->hole_count));
    for (size_t i = 0; i < table->hole_count; i++) {
        const psi_hole_t *hole = &table->holes[i];
        PSI_TRY(psi_expect_integer(section, "wall of a hole", (uint64_t)hole->wall));
        PSI_TRY(psi_expect_double(section, "x of a hole", hole->center.x));
        PSI_TRY(psi_expect_double(section, "y of a hole", hole->center.y));
        PSI_TRY(psi_expect_double(section, "width of a hole", hole->width));
    }
    return PS_OK;
}

static ps_status_t check_setup(const psi_reader_t *checkpoint, const psi_table_t *table)
{
    static const struct {
        const char *tag;
        ps_status_t (*check)(psi_reader_t *section, const psi_table_t *table);
    } parts[] = {{"FORC", check_force}, {"LAWS", check_laws}, {"HOLE", check_holes}};
    PSI_TRY(check_table(checkpoint, table));
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        psi_reader_t section;
        PSI_TRY(psi_require_section(checkpoint, parts[i].tag, &section));
        PSI_TRY(parts[i].check(&section, table));
        PSI_TRY(psi_finish_section(&section, parts[i].tag));
    }
    return PS_OK;
}

typedef struct {
    double time, fastest;
    uint64_t lagging, seed, first_index, count;
    psi_particle_t *particles;
} state_t;

static bool is_cell(const psi_shape_summary_t *shape, double cell)
{
    return cell == rint(cell) && fabs(cell) <= (shape->is_periodic ? 0x1p53 : 0);
}

/* A particle may rest a few times the tolerance behind a wall, in a corner.  One that release 1.0
 * let through a callback's wall is not known to be lost until it flies on, and is left to that. */
static bool is_placed(const psi_table_t *table, const psi_particle_t *particle)
{
    const psi_shape_summary_t *shape = &table->summary;
    psi_point_t point = particle->position;
    if (!isfinite(point.x) || !isfinite(point.y) || !is_cell(shape, particle->cell.x) ||
        !is_cell(shape, particle->cell.y))
        return false;
    bool inside = psi_box_holds(psi_box_grown(shape->bounds, shape->size), point);
    if (!inside || shape->is_fitted || particle->fate == PS_LOST)
        return inside;
    return psi_shape_nearly_holds(table->shape, point);
}

static bool read_particle(psi_reader_t *section, const psi_table_t *table, double clock,
                          psi_particle_t *particle)
{
    double values[7];
    psi_read_doubles(section, 7, values);
    uint64_t collisions = psi_read_integer(section), fate = psi_read_integer(section);
    uint64_t wall = psi_read_integer(section), stalls = psi_read_integer(section);
    *particle = (psi_particle_t){.time = values[0],
                                 .position = {values[1], values[2]},
                                 .velocity = {values[3], values[4]},
                                 .cell = {values[5], values[6]},
                                 .collisions = collisions,
                                 .fate = (uint8_t)fate,
                                 .wall = (int32_t)wall,
                                 .stalls = (uint16_t)stalls};
    bool at_wall = fate != PS_FLYING && fate != PS_LOST;
    return fate <= PS_ESCAPED &&
           (at_wall ? wall < table->summary.wall_count : wall == (uint64_t)PS_NO_WALL) &&
           stalls <= PSI_STALLS_WHEN_STUCK && collisions < UINT64_C(1) << 59 &&
           particle->time <= clock && particle->time >= -1e101 &&
           psi_norm(particle->velocity) <= 4 * PSI_LARGEST && is_placed(table, particle);
}

static ps_status_t read_particles(const psi_reader_t *checkpoint, const psi_table_t *table,
                                  state_t *state)
{
    psi_reader_t section;
    PSI_TRY(psi_require_section(checkpoint, "PART", &section));
    state->count = psi_read_integer(&section);
    if (state->count > PSI_MAX_PARTICLES || state->count * PARTICLE_BYTES != section.remaining)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint does not hold its %" PRIu64 " particles",
                        state->count);
    state->particles = psi_allocate((size_t)state->count, sizeof *state->particles);
    if (!state->particles)
        return PS_ENOMEM;
    double furthest = fabs(state->time);
    for (size_t i = 0; i < state->count; i++) {
        psi_particle_t *particle = &state->particles[i];
        PSI_TRY(psi_poll_round(i));
        if (!read_particle(&section, table, state->time, particle))
            return psi_fail(PS_ECHECKPOINT,
                            "the checkpoint's particle %zu is impossible on this table", i);
        if (particle->fate == PS_FLYING) {
            state->fastest = psi_max(state->fastest, psi_norm(particle->velocity));
            furthest = psi_max(furthest, fabs(particle->time));
        }
    }
    /* With room for the speed that particles have gained. */
    if (psi_check_clock(table, state->fastest, furthest / 64) != PS_OK)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's clock is impossible: %s",
                        ps_last_error());
    return psi_finish_section(&section, "PART");
}

static ps_status_t read_state(const psi_reader_t *checkpoint, const psi_table_t *table,
                              state_t *state)
{
    psi_reader_t section;
    PSI_TRY(psi_require_section(checkpoint, "TIME", &section));
    state->time = psi_read_double(&section);
    state->lagging = psi_read_integer(&section);
    PSI_TRY(psi_finish_section(&section, "TIME"));
    if (!isfinite(state->time) || state->lagging > 1)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's clock is impossible");
    PSI_TRY(psi_require_section(checkpoint, "SEED", &section));
    state->seed = psi_read_integer(&section);
    state->first_index = psi_read_integer(&section);
    PSI_TRY(psi_finish_section(&section, "SEED"));
    return read_particles(checkpoint, table, state);
}

ps_status_t ps_billiard_restore(ps_billiard_t *billiard, size_t size, const void *buffer)
{
    PSI_ENTER(billiard);
    PSI_WATCH_THREAD();
    psi_reader_t checkpoint;
    PSI_TRY(
        psi_checkpoint_open(&checkpoint, "BILL", "TABLFITSFORCLAWSHOLETIMESEEDPART", size, buffer));
    PSI_TRY(check_setup(&checkpoint, &billiard->table));
    state_t state = {0};
    ps_status_t status = read_state(&checkpoint, &billiard->table, &state);
    free(status == PS_OK ? billiard->particles : state.particles);
    if (status != PS_OK)
        return status;
    billiard->particles = state.particles;
    billiard->count = (size_t)state.count;
    billiard->time = state.time;
    billiard->fastest = state.fastest;
    billiard->lagging = state.lagging;
    billiard->table.seed = state.seed;
    billiard->table.first_index = state.first_index;
    return PS_OK;
}
