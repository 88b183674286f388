/* The twin of the transpose sample. Usage: transpose [ORDER [STEPS]] */
#include "twin.h"

#define TILE 32

static void transpose(double *restrict block, double *restrict outbox, long side) {
    for (long top = 0; top < side; top += TILE)
        for (long left = 0; left < side; left += TILE)
            for (long i = top; i < min(top + TILE, side); i++)
                for (long j = left; j < min(left + TILE, side); j++) outbox[i * side + j] = block[j * side + i]++;
}

static void add(const double *restrict received, double *restrict block, long area) {
    for (long i = 0; i < area; i++) block[i] += received[i];
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    long side = (argument(argc, argv, 1, 1000) + pes - 1) / pes, steps = argument(argc, argv, 2, 200);
    long order = side * pes, area = side * side;
    double *a = checked(calloc(area * pes, sizeof *a)), *b = checked(calloc(area * pes, sizeof *b));
    double *outbox = checked(calloc(area, sizeof *outbox));
    double *inbox = symmetric(area * pes, sizeof *inbox);
    long *arrived = symmetric(pes, sizeof *arrived);
    for (long row = 0; row < side; row++)
        for (long column = 0; column < order; column++)
            a[column / side * area + row * side + column % side] = (me * side + row) * order + column;

    long timed = (steps + 1) / 2;
    double start = 0;
    for (long step = 0; step < steps; step++) {
        if (step == steps - timed) start = nanos();
        transpose(a + me * area, outbox, side);
        add(outbox, b + me * area, area);
        for (int phase = 1; phase < pes; phase++) {
            int to = (me + phase) % pes, from = (me - phase + pes) % pes;
            transpose(a + to * area, outbox, side);
            put_signal(inbox + me * area, outbox, area, arrived + me, to);
            shmem_long_wait_until(arrived + from, SHMEM_CMP_GT, step);
            add(inbox + from * area, b + from * area, area);
        }
        shmem_barrier_all();
    }
    double micros = (nanos() - start) / 1e3;

    for (long row = 0; row < side; row++)
        for (long column = 0; column < order; column++) {
            long expected = steps * (column * order + me * side + row) + steps * (steps - 1) / 2;
            require(b[column / side * area + row * side + column % side] == expected, "transpose");
        }
    shmem_barrier_all();
    double bytes = 2.0 * sizeof *a * order * order * timed;
    if (me == 0) printf("transpose: %ld x %ld matrix, %ld steps on %d PEs, correct, %.1f MB/s\n", order, order, steps, pes, bytes / micros);
    shmem_finalize();
    return 0;
}
