/* Short ways through every path of each part that allocates or starts threads.  Each releases all
 * that it took, whatever fails. */
#ifndef TESTS_HOST_SCENARIOS_H
#define TESTS_HOST_SCENARIOS_H

#include "core/status.h"

#include <physsim/physsim.h>

/* Run a scenario once for each of its requests, with that one failing. */
void fail_each_request(ps_status_t (*scenario)(void));

ps_status_t shape_scenario(void);
ps_status_t billiard_scenario(void);
ps_status_t measure_scenario(void);
ps_status_t ode_scenario(void);
ps_status_t membrane_scenario(void);

#endif
