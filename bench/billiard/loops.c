#include "loops.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct particle {
    double x, y, vx, vy;
} particle_t;

typedef struct table {
    double half_side;
    size_t disc_count;
    const double *discs;
} table_t;

/* Takes a particle through its next collision, and returns the time of flight. */
typedef double (*bounce_fn)(particle_t *particle, const table_t *table);

INLINE double fly(particle_t *p, double time)
{
    p->x += time * p->vx;
    p->y += time * p->vy;
    return time;
}

INLINE void reflect(particle_t *p, double nx, double ny, double inverse_square)
{
    const double change = 2 * inverse_square * (p->vx * nx + p->vy * ny);
    p->vx -= change * nx;
    p->vy -= change * ny;
}

/* Unit half circles about (+-1, 0). */
INLINE double stadium_bounce(particle_t *p, const table_t *table)
{
    (void)table;
    double time = (copysign(1, p->vy) - p->y) / p->vy;
    const double reached = p->x + time * p->vx;
    if (fabs(reached) <= 1) {
        fly(p, time);
        p->vy = -p->vy;
        return time;
    }
    /* Taking the speed as 1 here would let its rounding error grow exponentially. */
    const double center = copysign(1, reached), dx = p->x - center;
    const double a = p->vx * p->vx + p->vy * p->vy, b = dx * p->vx + p->y * p->vy;
    time = fly(p, (sqrt(b * b - a * (dx * dx + p->y * p->y - 1)) - b) * (1 / a));
    reflect(p, p->x - center, p->y, 1);
    return time;
}

/* Semi-axes 2 and 1. */
INLINE double ellipse_bounce(particle_t *p, const table_t *table)
{
    (void)table;
    const double a = 0.25 * p->vx * p->vx + p->vy * p->vy, b = 0.25 * p->x * p->vx + p->y * p->vy;
    const double c = 0.25 * p->x * p->x + p->y * p->y - 1;
    const double time = fly(p, (sqrt(b * b - a * c) - b) * (1 / a));
    const double nx = 0.25 * p->x, ny = p->y;
    reflect(p, nx, ny, 1 / (nx * nx + ny * ny));
    return time;
}

INLINE double square_bounce(particle_t *p, double half_side)
{
    const double across = (copysign(half_side, p->vx) - p->x) / p->vx;
    const double up = (copysign(half_side, p->vy) - p->y) / p->vy;
    const double time = fly(p, across < up ? across : up);
    if (across < up)
        p->vx = -p->vx;
    else
        p->vy = -p->vy;
    return time;
}

/* The discs lie within the square, so any hit on one comes before the square's. */
INLINE double discs_bounce(particle_t *p, const table_t *table)
{
    const double a = p->vx * p->vx + p->vy * p->vy;
    const double *nearest = NULL;
    double least = INFINITY; /* a times the time */
    for (size_t k = 0; k < table->disc_count; k++) {
        const double *disc = table->discs + 3 * k;
        const double dx = disc[0] - p->x, dy = disc[1] - p->y;
        const double aside = dx * p->vy - dy * p->vx, room = a * disc[2] * disc[2] - aside * aside;
        if (room <= 0)
            continue;
        const double ahead = dx * p->vx + dy * p->vy;
        if (ahead > 0 && ahead - sqrt(room) < least) {
            least = ahead - sqrt(room);
            nearest = disc;
        }
    }
    if (!nearest)
        return square_bounce(p, table->half_side);
    const double time = fly(p, least * (1 / a));
    reflect(p, p->x - nearest[0], p->y - nearest[1], 1 / (nearest[2] * nearest[2]));
    return time;
}

/* Constant, so that the compiler leaves a loop for this one table. */
static const table_t sinai = {1, 1, (const double[]){0, 0, 0.5}};

INLINE uint64_t advance(bounce_fn bounce, const table_t *table, size_t count, double *particles,
                        double duration)
{
    uint64_t collisions = 0;
    for (double *row = particles; row < particles + 4 * count; row += 4) {
        particle_t last = {row[0], row[1], row[2], row[3]}, next = last;
        double left = duration, flight = bounce(&next, table);
        for (; flight <= left; collisions++) {
            left -= flight;
            last = next;
            flight = bounce(&next, table);
        }
        fly(&last, left);
        row[0] = last.x, row[1] = last.y, row[2] = last.vx, row[3] = last.vy;
    }
    return collisions;
}

INLINE void trace(bounce_fn bounce, const table_t *table, const double *start, size_t count,
                  double *rows)
{
    particle_t p = {start[0], start[1], start[2], start[3]};
    double time = 0;
    for (double *row = rows; row < rows + 5 * count; row += 5) {
        row[0] = time, row[1] = p.x, row[2] = p.y, row[3] = p.vx, row[4] = p.vy;
        time += bounce(&p, table);
    }
}

uint64_t stadium_advance(size_t count, double *particles, double duration)
{
    return advance(stadium_bounce, NULL, count, particles, duration);
}

uint64_t sinai_advance(size_t count, double *particles, double duration)
{
    return advance(discs_bounce, &sinai, count, particles, duration);
}

uint64_t discs_advance(size_t count, double *particles, double duration, double half_side,
                       size_t disc_count, const double *discs)
{
    const table_t table = {half_side, disc_count, discs};
    return advance(discs_bounce, &table, count, particles, duration);
}

void stadium_trace(const double *start, size_t count, double *rows)
{
    trace(stadium_bounce, NULL, start, count, rows);
}

void sinai_trace(const double *start, size_t count, double *rows)
{
    trace(discs_bounce, &sinai, start, count, rows);
}

void ellipse_trace(const double *start, size_t count, double *rows)
{
    trace(ellipse_bounce, NULL, start, count, rows);
}
