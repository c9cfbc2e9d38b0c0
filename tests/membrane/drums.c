#include "membrane/drums.h"

ps_membrane_t *drum_of(ps_shape_t *shape, double spacing, ps_precision_t precision)
{
    ps_membrane_t *drum;
    assert_ok(ps_membrane_create(&drum, shape, spacing, precision));
    ps_shape_destroy(shape);
    return drum;
}

ps_membrane_t *rimmed_drum(ps_shape_t *shape, double spacing, ps_precision_t precision,
                           size_t count, const ps_rim_t *rims)
{
    ps_membrane_t *drum;
    assert_ok(ps_membrane_create_with_rim(&drum, shape, spacing, precision, count, rims));
    ps_shape_destroy(shape);
    return drum;
}

ps_membrane_t *timpani(ps_precision_t precision)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, 0.32, 0, 0));
    ps_membrane_t *drum = drum_of(shape, 0.004, precision);
    assert_ok(ps_membrane_set_tension(drum, 3990, 3990));
    assert_ok(ps_membrane_set_density(drum, 0.262));
    assert_ok(ps_membrane_set_time_step(drum, 1.0 / 48000));
    return drum;
}

ps_membrane_t *square_drum(int cells, ps_precision_t precision)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 1, 1));
    return drum_of(shape, 1.0 / cells, precision);
}

ps_membrane_t *disc_drum(int cells, ps_precision_t precision)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, 1, 0, 0));
    return drum_of(shape, 1.0 / cells, precision);
}

static double unit_disc(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x - y * y;
}

ps_membrane_t *shifted_disc_drum(int cells, double shift_x, double shift_y)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, unit_disc, NULL, -1 - shift_x / cells,
                                       -1 - shift_y / cells, 1, 1));
    return drum_of(shape, 1.0 / cells, PS_FLOAT64);
}

double wobble(double time, void *user)
{
    (void)user;
    return time / (1 + time * time) - 0.05;
}

static double slope(double x, double y, void *user)
{
    (void)user;
    return 0.01 * x - 0.005 * y * y;
}

static double lopsided_density(double x, double y, void *user)
{
    (void)user;
    return 1 + (x + 1) * (x + 1) + y * y;
}

static ps_shape_t *pierced_stadium(void)
{
    ps_shape_t *stadium, *hole, *shape;
    assert_ok(ps_shape_create_stadium(&stadium, 1, 0.5, 0, 0));
    assert_ok(ps_shape_create_circle(&hole, 0.25, 0.6, 0.3));
    assert_ok(ps_shape_create_difference(&shape, stadium, hole));
    ps_shape_destroy(stadium);
    ps_shape_destroy(hole);
    return shape;
}

ps_membrane_t *bare_busy_drum(int cells, ps_precision_t precision)
{
    return drum_of(pierced_stadium(), 1.0 / cells, precision);
}

static ps_membrane_t *make_busy(ps_membrane_t *drum, bool loaded)
{
    assert_ok(ps_membrane_set_tension(drum, 1, 1.7));
    assert_ok(ps_membrane_set_drag(drum, 0.3));
    assert_ok(ps_membrane_set_gravity(drum, 2));
    if (loaded)
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, lopsided_density, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, -0.5, 0, 0.2, 0, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_ABOVE, 0.3, -0.5, 0, -0.01, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_HOLDING, 0, 0.7, 0.1, 0, NULL));
    assert_ok(ps_membrane_add_floor(drum, -0.03, slope, NULL, NULL));
    assert_ok(ps_membrane_add_ceiling(drum, 0.025, NULL, NULL, NULL));
    assert_ok(ps_membrane_add_force(drum, 0.1, 0.01, 0.3, 0, NULL));
    assert_ok(ps_membrane_add_pressure(drum, 5, slope, NULL, NULL));
    assert_ok(ps_membrane_add_probe(drum, -0.21, 0.003, NULL));
    assert_ok(ps_membrane_set_sinusoid(drum, BUSY_ROD, 0, 0.03, 9, 0.5));
    assert_ok(ps_membrane_set_signal(drum, BUSY_FORCE, wobble, NULL));
    assert_ok(ps_membrane_strike(drum, -0.2, -0.5, 0.2, 0.05));
    return drum;
}

ps_membrane_t *busy_drum(int cells, ps_precision_t precision, bool loaded)
{
    return make_busy(bare_busy_drum(cells, precision), loaded);
}

ps_membrane_t *busier_drum(int cells, ps_precision_t precision, bool loaded)
{
    const ps_rim_t rims[] = {PS_RIM_FIXED, PS_RIM_ABSORBING, PS_RIM_FREE, PS_RIM_ABSORBING,
                             PS_RIM_FREE};
    ps_membrane_t *drum =
        make_busy(rimmed_drum(pierced_stadium(), 1.0 / cells, precision, 5, rims), loaded);
    assert_ok(ps_membrane_set_viscosity(drum, 0.02 / cells));
    if (loaded)
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DRAG, lopsided_density, NULL));
    assert_ok(ps_membrane_add_mallet(drum, 0.2, -0.2, 0.15, 0.05, 1e4, 1.5, 0, -0.3, NULL));
    assert_ok(ps_membrane_add_mallet(drum, 0.25, -0.2, 0.1, 0.02, 1e3, 1, 0.001, -0.2, NULL));
    assert_ok(ps_membrane_add_mallet(drum, -0.9, 0.1, 0, 0.01, 1e6, 2.5, 0, -0.5, NULL));
    return drum;
}

double lowest_square_mode(double x, double y, void *user)
{
    (void)user;
    return sin(M_PI * x) * sin(M_PI * y);
}

double constant_profile(double x, double y, void *user)
{
    (void)x;
    (void)y;
    return *(double *)user;
}

size_t grid_size(const ps_membrane_t *drum)
{
    return ps_membrane_columns(drum) * ps_membrane_rows(drum);
}

size_t free_nodes(const ps_membrane_t *drum)
{
    uint64_t count;
    assert_ok(ps_membrane_get_counter(drum, PS_MEMBRANE_FREE_NODES, &count));
    return (size_t)count;
}

uint64_t steps_taken(const ps_membrane_t *drum)
{
    uint64_t count;
    assert_ok(ps_membrane_get_counter(drum, PS_MEMBRANE_STEPS, &count));
    return count;
}

double height_at(const ps_membrane_t *drum, double x, double y)
{
    double height;
    assert_ok(ps_membrane_sample(drum, x, y, &height));
    return height;
}

double energy_of(const ps_membrane_t *drum)
{
    double energy;
    assert_ok(ps_membrane_get_energy(drum, &energy));
    return energy;
}

double property_of(const ps_membrane_t *drum, uint64_t id, ps_property_t property)
{
    double value;
    assert_ok(ps_membrane_get_property(drum, id, property, &value));
    return value;
}

double lowest_frequency(ps_membrane_t *drum)
{
    double omega;
    assert_ok(ps_membrane_get_modes(drum, 1, &omega, 0, NULL));
    return omega;
}

void node_position(const ps_membrane_t *drum, size_t index, double *x, double *y)
{
    size_t column = index % ps_membrane_columns(drum), row = index / ps_membrane_columns(drum);
    assert_ok(ps_membrane_get_origin(drum, x, y));
    *x += (double)column * ps_membrane_spacing(drum);
    *y += (double)row * ps_membrane_spacing(drum);
}

double largest_difference(size_t count, const double *first, const double *second)
{
    double largest = 0;
    for (size_t i = 0; i < count && !isnan(largest); i++)
        if (!(fabs(first[i] - second[i]) <= largest))
            largest = fabs(first[i] - second[i]);
    return largest;
}

double *field_of(const ps_membrane_t *drum, ps_field_t field)
{
    double *values = calloc(grid_size(drum), sizeof *values);
    assert_ok(ps_membrane_get_field(drum, field, grid_size(drum), values));
    return values;
}

double *sag_of(ps_membrane_t *drum)
{
    double *values = calloc(grid_size(drum), sizeof *values);
    assert_ok(ps_membrane_get_sag(drum, grid_size(drum), values));
    return values;
}

double *masses_of(const ps_membrane_t *drum)
{
    double *masses = calloc(free_nodes(drum), sizeof *masses);
    assert_ok(ps_membrane_get_masses(drum, free_nodes(drum), masses));
    return masses;
}

int64_t *node_map_of(const ps_membrane_t *drum)
{
    int64_t *numbers = calloc(grid_size(drum), sizeof *numbers);
    assert_ok(ps_membrane_get_node_map(drum, grid_size(drum), numbers));
    return numbers;
}

void *checkpoint_of(const ps_membrane_t *drum, size_t *size)
{
    assert_ok(ps_membrane_save(drum, 0, NULL, size));
    void *bytes = malloc(*size);
    assert_ok(ps_membrane_save(drum, *size, bytes, size));
    return bytes;
}

void apply_stiffness(const ps_membrane_t *drum, const double *vector, double *result)
{
    size_t nodes = free_nodes(drum), count;
    assert_ok(ps_membrane_get_stiffness(drum, 0, NULL, 0, NULL, NULL, &count));
    size_t *starts = calloc(nodes + 1, sizeof *starts), *columns = calloc(count, sizeof *columns);
    double *values = calloc(count, sizeof *values);
    assert_ok(ps_membrane_get_stiffness(drum, nodes + 1, starts, count, columns, values, &count));
    for (size_t row = 0; row < nodes; row++) {
        result[row] = 0;
        for (size_t k = starts[row]; k < starts[row + 1]; k++)
            result[row] += values[k] * vector[columns[k]];
    }
    free(starts);
    free(columns);
    free(values);
}

static double noise(double x, double y, void *state)
{
    (void)x;
    (void)y;
    return next_uniform(state) - 0.5;
}

void randomize_heights(ps_membrane_t *drum, uint64_t seed)
{
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, noise, &seed));
}

void assert_same_state(const ps_membrane_t *first, const ps_membrane_t *second)
{
    size_t first_size, second_size;
    void *first_bytes = checkpoint_of(first, &first_size);
    void *second_bytes = checkpoint_of(second, &second_size);
    ck_assert_uint_eq(first_size, second_size);
    assert_same_bits(first_bytes, second_bytes, first_size);
    free(first_bytes);
    free(second_bytes);
}
