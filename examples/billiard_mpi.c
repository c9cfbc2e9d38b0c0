/* Splits an ensemble over MPI ranks.  Each particle gets the same bits as in one process, because
 * its random draws depend only on the seed and on its index in the whole ensemble.
 *
 *     mpicc billiard_mpi.c $(pkg-config --cflags --libs physsim) && mpiexec -n 2 ./a.out
 *
 * Rank 0 writes the rows (x, y, vx, vy) into billiard_mpi.txt. */
#include <physsim/physsim.h>

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PARTICLES = 10001,
    SEED = 1
};

static void require(int condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        exit(EXIT_FAILURE);
    }
}

static void check(ps_status_t status)
{
    if (status != PS_OK)
        require(0, ps_last_error());
}

/* Particles `first` to first + count - 1, in a Sinai table whose disc scatters diffusely. */
static void fly(size_t first, size_t count, double *particles)
{
    ps_shape_t *table;
    ps_billiard_t *billiard;
    check(ps_shape_create_sinai(&table, 2, 0.5, 0, 0));
    check(ps_billiard_create(&billiard, table));
    check(ps_billiard_set_wall_law(billiard, 4, PS_WALL_DIFFUSE));
    check(ps_billiard_set_seed(billiard, SEED, first));
    check(ps_billiard_scatter(billiard, count, 1));
    check(ps_billiard_advance(billiard, 100));
    check(ps_billiard_get_particles(billiard, count, particles));
    ps_billiard_destroy(billiard);
    ps_shape_destroy(table);
}

static int first_of(int rank, int ranks)
{
    return (int)((long long)PARTICLES * rank / ranks);
}

static void collect_and_write(int ranks, double (*rows)[4])
{
    for (int rank = 1; rank < ranks; rank++) {
        int first = first_of(rank, ranks), count = first_of(rank + 1, ranks) - first;
        MPI_Recv(rows[first], 4 * count, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    FILE *file = fopen("billiard_mpi.txt", "w");
    for (int i = 0; file && i < PARTICLES; i++)
        fprintf(file, "%.17g %.17g %.17g %.17g\n", rows[i][0], rows[i][1], rows[i][2], rows[i][3]);
    require(file && fclose(file) == 0, "cannot write billiard_mpi.txt");
    printf("%d particles flew on %d ranks\n", PARTICLES, ranks);
}

int main(int argc, char **argv)
{
    static double rows[PARTICLES][4];
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int first = first_of(rank, ranks), count = first_of(rank + 1, ranks) - first;
    fly((size_t)first, (size_t)count, rows[first]);
    if (rank == 0)
        collect_and_write(ranks, rows);
    else
        MPI_Send(rows[first], 4 * count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
