#include "billiard/walls/corners.h"
#include "billiard/walls/law.h"

/* The way back is open unless the particle started in the corner, or came from very near it.  Then
 * it is mirrored in the wall that blocks it, and failing that sent along the bisector. */
static psi_point_t leave_wedge(const psi_corner_t *corner, psi_point_t back)
{
    if (psi_corner_admits(corner, back) || psi_twin_admits(corner, back))
        return back;
    for (int side = 0; side < 2; side++)
        if (psi_dot(back, corner->normals[side]) < 0)
            back = psi_mirror(back, corner->normals[side]);
    return psi_corner_admits(corner, back) ? back : psi_scale(psi_norm(back), corner->bisector);
}

/* Beyond this many walls to a half turn, rounding hides whether their number is whole. */
static const double most_walls = 4096;

/* Unfolding a corner of pi / n takes n reflections, whichever wall is hit first.  If n is even they
 * make a half turn, and if it is odd a reflection in the normal of the bisector. */
bool psi_corner_is_mirror(const psi_corner_t *corner)
{
    const psi_point_t *normals = corner->normals;
    double angle = psi_angle(
        (psi_point_t){-psi_dot(normals[0], normals[1]), fabs(psi_cross(normals[0], normals[1]))});
    double walls = rint(PSI_PI / angle);
    return (!corner->reentrant || walls == 1) && walls <= most_walls && fmod(walls, 2) == 1 &&
           fabs(walls * angle - PSI_PI) <= 0x1p-26;
}

/* A hit within rounding of the vertex is on it, which keeps a corner-to-corner orbit exact. */
void psi_reflect_at_corner(const psi_table_t *table, psi_point_t start, psi_hit_t *hit)
{
    const psi_corner_t *corner = hit->corner;
    bool at_vertex =
        psi_is_near(hit->site.point, corner->point, PSI_HIT_RADIUS * table->summary.tolerance);
    if (at_vertex)
        hit->site.point = corner->point;
    hit->mirrored = psi_corner_is_mirror(corner) ? psi_mirror(hit->incoming, corner->bisector)
                                                 : psi_subtract((psi_point_t){0, 0}, hit->incoming);
    if (!corner->reentrant && (at_vertex || psi_is_near(start, corner->point, corner->zone)))
        hit->mirrored = leave_wedge(corner, hit->mirrored);
}
