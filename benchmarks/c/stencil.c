/* The twin of the stencil sample. Usage: stencil [SIZE [STEPS [ROW]]]
 * With ROW it prints the time of a step under that name, as kernels.c does. */
#include "twin.h"

#define RADIUS 2

typedef struct { int id, neighbour; long edge, halo, rows, columns; } side;

static long stride;

static long at(long i, long j) { return (i + RADIUS) * stride + j + RADIUS; }

static void copy_rows(double *to, long to_stride, const double *from, long from_stride, const side *s) {
    for (long i = 0; i < s->rows; i++) memcpy(to + i * to_stride, from + i * from_stride, s->columns * sizeof *to);
}

static void apply_star(const double *restrict in, long stride, double *restrict out, long from, long to) {
    for (long j = from; j < to; j++) {
        double near = in[j + 1] - in[j - 1] + in[j + stride] - in[j - stride];
        double far = in[j + 2] - in[j - 2] + in[j + 2 * stride] - in[j - 2 * stride];
        out[j] += near / 4 + far / 8;
    }
}

static void add_one(double *in, long width) {
    for (long j = 0; j < width; j++) in[j] += 1;
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes(), across = 1;
    long size = argument(argc, argv, 1, 1000), steps = argument(argc, argv, 2, 400);
    require(size >= RADIUS * pes + 3, "the grid is too small");
    for (int d = 1; d * d <= pes; d++) if (pes % d == 0) across = d;
    int down = pes / across, row = me / across, column = me % across;
    long top = row * size / down, height = (row + 1) * size / down - top;
    long left = column * size / across, width = (column + 1) * size / across - left;
    stride = (size + across - 1) / across + 2 * RADIUS;
    long slot = RADIUS * stride;
    double *in = checked(calloc((height + 2 * RADIUS) * stride, sizeof *in));
    double *out = checked(calloc(height * width, sizeof *out));
    double *outbox = checked(calloc(slot, sizeof *outbox));
    double *inbox = symmetric(8 * slot, sizeof *inbox);
    long *arrived = symmetric(4, sizeof *arrived);

    side sides[4], *end = sides;
    if (row > 0) *end++ = (side){0, me - across, at(0, 0), at(-RADIUS, 0), RADIUS, width};
    if (row < down - 1) *end++ = (side){1, me + across, at(height - RADIUS, 0), at(height, 0), RADIUS, width};
    if (column > 0) *end++ = (side){2, me - 1, at(0, 0), at(0, -RADIUS), height, RADIUS};
    if (column < across - 1) *end++ = (side){3, me + 1, at(0, width - RADIUS), at(0, width), height, RADIUS};
    long i0 = max(0, RADIUS - top), i1 = min(height, size - RADIUS - top);
    long j0 = max(0, RADIUS - left), j1 = min(width, size - RADIUS - left);
    for (long i = 0; i < height; i++) for (long j = 0; j < width; j++) in[at(i, j)] = top + i + left + j;

    long timed = (steps + 1) / 2;
    double start = 0;
    for (long step = 0; step < steps; step++) {
        if (step == steps - timed) {
            shmem_barrier_all();
            start = nanos();
        }
        for (side *s = sides; s < end; s++) {
            copy_rows(outbox, s->columns, in + s->edge, stride, s);
            put_signal(inbox + (2 * (s->id ^ 1) + step % 2) * slot, outbox, s->rows * s->columns,
                       arrived + (s->id ^ 1), s->neighbour);
        }
        for (side *s = sides; s < end; s++) {
            shmem_long_wait_until(arrived + s->id, SHMEM_CMP_GT, step);
            copy_rows(in + s->halo, stride, inbox + (2 * s->id + step % 2) * slot, s->columns, s);
        }
        for (long i = i0; i < i1; i++) apply_star(in + at(i, 0), stride, out + i * width, j0, j1);
        for (long i = 0; i < height; i++) add_one(in + at(i, 0), width);
    }
    shmem_barrier_all();
    double micros = (nanos() - start) / 1e3;

    for (long i = i0; i < i1; i++) for (long j = j0; j < j1; j++) require(out[i * width + j] == 2.0 * steps, "stencil");
    shmem_barrier_all();
    double flops = 11.0 * (size - 2 * RADIUS) * (size - 2 * RADIUS) * timed;
    if (me == 0 && argc > 3) printf("%s\t%.2f\tns/op\n", argv[3], micros * 1e3 / timed);
    else if (me == 0) printf("stencil: %ld x %ld grid, %ld steps on %d PEs, correct, %.1f MFlop/s\n", size, size, steps, pes, flops / micros);
    shmem_finalize();
    return 0;
}
