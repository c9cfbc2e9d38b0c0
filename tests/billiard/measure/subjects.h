/* The billiards that the measurements are tried on, and ways to read a survey. */
#ifndef TESTS_BILLIARD_MEASURE_SUBJECTS_H
#define TESTS_BILLIARD_MEASURE_SUBJECTS_H

#include "billiard/billiards.h"

#include <stdlib.h>

typedef enum {
    CIRCLE,   /* of radius 1 */
    ELLIPSE,  /* with semi-axes 2 and 1 */
    STADIUM,  /* of radius 1 and length 2 */
    SINAI,    /* of side 2 and radius 0.5 */
    LSHAPE,   /* three unit squares */
    MUSHROOM, /* of radius 1, on a unit square */
    CARDIOID,
    GAS,              /* unit discs on a triangular lattice of spacing 2.2 */
    CALLBACK_ELLIPSE, /* the ellipse, with a gradient and a bound */
    CALLBACK_SINAI,   /* the Sinai table, whose disc is a bare function */
    SUBJECT_COUNT,
    SQUARE = SUBJECT_COUNT, /* [-1, 1]^2 */
    WIDE_GAS                /* of spacing 2.3 */
} subject_t;

typedef enum {
    STRAIGHT,
    MAGNETIC,
    FALLING,
    MOTION_COUNT
} motion_t;

ps_shape_t *subject_shape(subject_t subject);
ps_billiard_t *subject_billiard(subject_t subject, motion_t motion);
double subject_perimeter(subject_t subject);

/* These destroy the billiard. */
ps_survey_t *survey_of(ps_billiard_t *billiard, uint32_t options);
ps_survey_t *survey_of_one(ps_billiard_t *billiard, const double particle[4], uint32_t options);

double quantity_of(const ps_survey_t *survey, ps_quantity_t quantity, size_t particle);

#endif
