/* What each kind of attachment is and does. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_KINDS_H
#define PSI_MEMBRANE_ATTACHMENTS_KINDS_H

#include <physsim/membrane.h>
#include <stdbool.h>

/* In the order in which they act within a step. */
typedef enum {
    PSI_LOAD,
    PSI_MALLET,
    PSI_CONTACT,
    PSI_PROBE,
    PSI_ACTIONS
} psi_action_t;

typedef struct {
    const char *name;        /* for messages: "a rod" */
    const char *signal_name; /* what its signal gives, or NULL if it has none */
    psi_action_t action;
    int side;          /* the way a contact pushes: 1 for up, -1 for down, 0 for both */
    bool has_position; /* otherwise it covers the whole membrane */
    bool is_per_area;  /* a load whose signal is a pressure */
} psi_kind_t;

enum {
    PSI_KIND_COUNT = PS_ATTACHMENT_MALLET + 1
};

/* By ps_attachment_t. */
extern const psi_kind_t psi_kinds[PSI_KIND_COUNT];

static inline bool psi_is_load(ps_attachment_t kind)
{
    return psi_kinds[kind].action == PSI_LOAD;
}

static inline bool psi_is_contact(ps_attachment_t kind)
{
    return psi_kinds[kind].action == PSI_CONTACT;
}

static inline bool psi_is_mallet(ps_attachment_t kind)
{
    return psi_kinds[kind].action == PSI_MALLET;
}

/* Whether its reading is a force. */
static inline bool psi_reads_force(ps_attachment_t kind)
{
    return psi_is_contact(kind) || psi_is_mallet(kind);
}

static inline bool psi_has_position(ps_attachment_t kind)
{
    return psi_kinds[kind].has_position;
}

static inline bool psi_has_signal(ps_attachment_t kind)
{
    return psi_kinds[kind].signal_name != NULL;
}

/* What turns a load's value, times a node's weight, into a force. */
static inline double psi_load_area(ps_attachment_t kind, double spacing)
{
    return psi_kinds[kind].is_per_area ? spacing * spacing : 1;
}

#endif
