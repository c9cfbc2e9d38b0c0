/* The handle, and what the files of public functions share. */
#ifndef PSI_MEMBRANE_HANDLE_H
#define PSI_MEMBRANE_HANDLE_H

#include "core/call.h"
#include "core/progress.h"
#include "membrane/attachments/list.h"
#include "membrane/model/parameters.h"

/* What the engine's second level holds.  Steps need the previous height.  A change of parameters
 * first turns that into the velocity, and the next step turns it back under the new ones, so the
 * order of the setters does not matter and every start is of second order. */
typedef enum {
    PSI_HOLDS_VELOCITY,
    PSI_HOLDS_PREVIOUS,
    PSI_OVERFLOWED
} psi_state_t;

/* The time is origin + ticks * step. */
typedef struct {
    double origin;
    uint64_t ticks;
    uint64_t steps; /* unlike the ticks, it goes on across a change of step */
} psi_clock_t;

#define PSI_MAX_STEPS (UINT64_C(1) << 53)

/* Scratch rows, each as wide as the grid. */
typedef struct {
    double *below, *here, *above, *lightness, *push, *lag, *result;
} psi_scratch_t;

struct ps_membrane {
    psi_guard_t guard;
    ps_shape_t *shape;
    psi_grid_t grid;
    psi_engine_t engine;
    psi_parameters_t parameters;
    psi_state_t state;
    psi_clock_t clock;
    psi_attachments_t attachments;
    psi_scratch_t scratch;
    psi_pool_t *pool;
    psi_progress_t progress;
    /* Work that a stop left half done, or NULL.  It is void once the revision has moved on. */
    struct psi_statics *statics;
    struct psi_subspace *subspace;
    uint64_t revision; /* of the parameters and the density */
};

static inline double psi_time_after(const ps_membrane_t *membrane, uint64_t steps)
{
    double ticks = (double)(membrane->clock.ticks + steps);
    return membrane->clock.origin + ticks * membrane->parameters.step;
}

/* membrane.c */

/* PS_EINVAL unless the point is in the shape.  `what` is for the message: "a rod". */
ps_status_t psi_check_inside(const ps_membrane_t *membrane, const char *what, double x, double y);

/* Evaluate a profile at every free node, in order. */
ps_status_t psi_evaluate_profile(ps_membrane_t *membrane, ps_profile_fn profile, void *user,
                                 double *packed);

/* attach.c */

/* Check the radius and the position of an attachment of a valid kind. */
ps_status_t psi_check_attachment(const ps_membrane_t *membrane, const psi_attachment_t *item);

/* matrices.c */

/* Each free node's mass, where an interior node of the least density has the mass `unit`. */
void psi_find_masses(const ps_membrane_t *membrane, double unit, double *masses);

/* settings.c */

/* Take on settled parameters, leaving the levels as they are. */
void psi_adopt_parameters(ps_membrane_t *membrane, const psi_parameters_t *parameters);

/* state.c */

ps_status_t psi_check_field(ps_field_t field);
ps_status_t psi_check_not_overflowed(const ps_membrane_t *membrane);

/* Convert the second level.  Only the way to the previous height calls the signals. */
void psi_hold_velocity(ps_membrane_t *membrane);
ps_status_t psi_hold_previous(ps_membrane_t *membrane);

/* Set every attachment's value for the present time. */
ps_status_t psi_refresh_signals(ps_membrane_t *membrane);

/* Call this before reading a field's rows.  It changes only what the handle caches. */
ps_status_t psi_prepare_reading(const ps_membrane_t *membrane, ps_field_t field);

/* A full row of any field, valid until the next use of the scratch rows. */
const double *psi_read_row(const ps_membrane_t *membrane, ps_field_t field, size_t row);

/* Fill the scratch rows `below`, `here` and `above` with heights. */
void psi_read_neighbourhood(const ps_membrane_t *membrane, size_t row);

/* A row of the least density over the density, in the scratch row of that name. */
const double *psi_read_lightness(const ps_membrane_t *membrane, size_t row);

/* What turns a load's value, times a node's weight, into a force. */
static inline double psi_load_area(const psi_grid_t *grid, ps_attachment_t kind)
{
    return kind == PS_ATTACHMENT_PRESSURE ? grid->spacing * grid->spacing : 1;
}

#endif
