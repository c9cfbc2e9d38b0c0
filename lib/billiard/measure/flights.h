/* Whole flights of many particles, as the kernels show them to a survey's observer. */
#ifndef PSI_BILLIARD_MEASURE_FLIGHTS_H
#define PSI_BILLIARD_MEASURE_FLIGHTS_H

#include "geometry/vec2.h"

#include <stdint.h>

/* That a kernel keeps in flight. */
enum {
    PSI_MOST_LANES = 32
};

typedef struct {
    double x[PSI_MOST_LANES], y[PSI_MOST_LANES];
} psi_lane_points_t;

static inline psi_point_t psi_point_in_lane(const psi_lane_points_t *points, int lane)
{
    return (psi_point_t){points->x[lane], points->y[lane]};
}

static inline void psi_set_lane(psi_lane_points_t *points, int lane, psi_point_t point)
{
    points->x[lane] = point.x;
    points->y[lane] = point.y;
}

typedef struct {
    /* At the start: */
    _Alignas(64) double start_time[PSI_MOST_LANES];
    psi_lane_points_t position, velocity;
    /* At the collision: */
    double duration[PSI_MOST_LANES], time[PSI_MOST_LANES], piece[PSI_MOST_LANES];
    psi_lane_points_t point, normal, outgoing;
    uint32_t lanes;       /* a bit for each that has a flight */
    const size_t *owners; /* the number of each one's particle */
} psi_flights_t;

/* Returns the lanes that it has not watched.  Their flights are not made, and come again singly. */
typedef uint32_t (*psi_flights_fn)(const void *context, const psi_flights_t *flights);

#endif
